// What depends on all of a kernel's code.
// A function that is called through a pointer shares the kernel's variables: 100 + 1.
// ;; run: --entry throughPointer --arg n=1
// Halves that differ only in which value they use both run.
// ;; run: --entry halves --arg a=1 --arg b=2
// Any number but 0 is true.
// ;; run: --entry truth --arg flag=2
static int count;
void addOne() { count += 1; }
void addTen() { count += 10; }

__global__ void throughPointer(int n) {
  count = 100;
  (n ? addOne : addTen)();
  printf("count %d\n", count);
}
__global__ void halves(int a, int b) {
  const int x = a + 1, y = b + 1;
  printf("both %d\n", x + y);
#ifdef __DAV_CUBE__
  printf("own %d\n", x);
#else
  printf("own %d\n", y);
#endif
}
__global__ void truth(bool flag) { printf("flag %d\n", flag); }

// ;; output:
// ;; count 101
// ;; both 5
// ;; both 5
// ;; both 5
// ;; own 3
// ;; own 3
// ;; own 2
// ;; flag 1
