// The expected lines are those of the C library.
// ;; run: --arg n=2 --blocks 1
#include <cstdio>

constexpr const char *names[] = {"zero", "one", "two"};

__global__ __aicore__ void print(int n) {
  printf("%d %i %u %ld %lld %hhd %zu\n", -n, n, -n, -1L - n, 1LL << (40 + n), 127 + n, sizeof n);
  printf("%5d|%-5d|%05d|%+d|% d|%.3d|%*d|%-*d|\n", n, n, -n, n, n, n, 4, n, n + 1, n);
  printf("%x %#X %#o %c %% %p\n", 253 + n, 253 + n, 6 + n, 'a' + n, reinterpret_cast<void *>(n));
  printf("%f %.1f %8.3f %e %g %a\n", n / 3.0, n / 8.0f, -n / 7.0, n * 1e10, n * 1e-7, n / 4.0);
  printf("%.17g %g %g\n", n > 1 ? 0.1 : 0.2, half(n) / half(8), float(bfloat16_t(n)));
  cce::printf("block %d of %ld, ", block_idx, block_num);
  cce::printf("%s %s\n", "100%", n > 1 ? "many" : "few");
  printf("%s|%6s|%-6s|%.2s|%*.*s|\n", names[n], names[n], names[n - 1], names[n - 2], -4, n, "abc");
  printf(n > 1 ? "%d things\n" : "%d thing\n", n);
  char text[] = "a?c";
  text[n - 1] = 'b';
  std::puts(text);
  std::putchar('0' + n);
}

// ;; output:
// ;; -2 2 4294967294 -3 4398046511104 -127 4
// ;;     2|2    |-0002|+2| 2|002|   2|2  |
// ;; ff 0XFF 010 c % 0x2
// ;; 0.666667 0.2   -0.286 2.000000e+10 2e-07 0x1p-1
// ;; 0.10000000000000001 0.25 2
// ;; block 0 of 1, 100% many
// ;; two|   two|one   |ze|ab  |
// ;; 2 things
// ;; abc
// ;; 2
