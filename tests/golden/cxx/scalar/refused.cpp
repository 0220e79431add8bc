// What a kernel cannot have is refused at its line.
// ;; run:
#include <cstdlib>
#include <iostream>
#include <vector>

extern int elsewhere;
int hostOnly = std::rand();
int declared(int);

int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
bool isOdd(int n);
bool isEven(int n) { return n == 0 || isOdd(n - 1); }
bool isOdd(int n) { return n != 0 && isEven(n - 1); }

int inner(int n) {
  int second[5000]; // ;; error: stack overflow: second takes 20000 bytes
  second[n] = n;
  return second[0];
}

__global__ __aicore__ void refused(__gm__ long *out, int n) {
  int first[5000];
  first[n] = n;
  out[0] = inner(first[1]);
  int varying[n]; // ;; error: the size of a kernel's local array must be a constant
  varying[1] = n;
  out[1] = factorial(n);               // ;; error: factorial is recursive
  out[2] = isEven(n);                  // ;; error: isEven is recursive
  out[3] = *new int(n);                // ;; error: a kernel has no heap
  out[4] = (long)std::malloc(n);       // ;; error: a kernel has no heap
  out[5] = std::vector<int>(n)[0];     // ;; error: a kernel has no heap
  std::cout << n << '\n';              // ;; error: a kernel has no streams
  out[6] = elsewhere;                  // ;; error: elsewhere is not defined in this file
  out[7] = hostOnly;                   // ;; error: code that only the host runs
  out[8] = declared(n);                // ;; error: declared(int) has no body
  out[9] = (__int128)out[0] * n >> 64; // ;; error: __int128
  __atomic_fetch_add(out, 1, 0);       // ;; error: C++'s own atomics
  asm("cpuid");                        // ;; error: inline assembly
  printf("%d %d", n);                  // ;; error: printf has no value for '%d'
  printf("%f", n);                     // ;; error: '%f' of printf takes a float
  printf("%n", out);                   // ;; error: printf has no conversion '%n'
  printf((const char *)out);           // ;; error: the format of printf must be known
  throw n;                             // ;; error: a kernel cannot throw
}
