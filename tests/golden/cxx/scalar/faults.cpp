// What C++ leaves undefined stops the run at its line, even where a compiler would delete it.
// ;; run: --entry constantIndex
// ;; expect-findings: out-of-bounds
// ;; run: --entry indexThroughStruct
// ;; expect-findings: out-of-bounds
// ;; run: --entry computedIndex --arg n=4
// ;; expect-findings: out-of-bounds
// ;; run: --entry pastTable
// ;; expect-findings: out-of-bounds
// ;; run: --entry unsetPointer
// ;; expect-findings: out-of-bounds
// ;; run: --entry nullPointer --core cube
// ;; expect-findings: bad-operand
// ;; run: --entry hostPointer
// ;; expect-findings: out-of-bounds
// ;; run: --entry storeToLiteral
// ;; expect-findings: bad-operand
// ;; run: --entry constantZero
// ;; expect-findings: bad-operand
// ;; run: --entry computedZero --arg n=0
// ;; expect-findings: bad-operand
// ;; run: --entry nullFunction --arg n=0
// ;; expect-findings: assert
// ;; run: --entry noResult
// ;; expect-findings: assert
// ;; run: --entry checkedIndex --arg n=2
// ;; expect-findings: assert
// ;; run: --entry failedAssertion --arg n=2
// ;; expect-findings: assert
#include <array>
#include <cassert>

struct Span {
  int *data;
};
constexpr int table[] = {1, 2, 3};

void put(int *numbers, int at) { numbers[at] = 1; }
int entry(int at) { return table[at]; }
int quotient(int a, int b) { return a / b; }
int positive(int n) {
  if (n > 0)
    return n;
}

__global__ void constantIndex() {
  int numbers[4];
  put(numbers, 4);
}
__global__ void indexThroughStruct() {
  int numbers[4];
  const Span span{numbers};
  span.data[-1] = 1;
}
__global__ void computedIndex(int n) {
  int numbers[4] = {};
  printf("%d", numbers[n]);
}
__global__ void pastTable() { printf("%d", entry(3)); }
__global__ void unsetPointer() {
  Span span;
  *span.data = 1;
}
__global__ void nullPointer() { put(nullptr, 0); }
__global__ void hostPointer() { put(reinterpret_cast<int *>(0x7FFC12345670), 0); }
__global__ void storeToLiteral() { *const_cast<char *>("text") = 'n'; }
__global__ void constantZero() { printf("%d", quotient(6, 0)); }
__global__ void computedZero(unsigned n) { printf("%u", 6 % n); }
__global__ void nullFunction(int n) { printf("%d", (n ? entry : nullptr)(1)); }
__global__ void noResult() { printf("%d", positive(0)); }
__global__ void checkedIndex(int n) { printf("%d", std::array{1, 2}.at(n)); }
__global__ void failedAssertion(int n) { assert(n > 0 && n % 2 == 1); }

// ;; output:
// ;; faults.cpp:38:46: error: the access covers bytes 16 to 19 of numbers, which has 16 [out-of-bounds]
// ;; void put(int *numbers, int at) { numbers[at] = 1; }
// ;;                                              ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:48:3: note: in 'put', called from here
// ;;   put(numbers, 4);
// ;;   ^~~
// ;; faults.cpp:53:17: error: the access covers bytes -4 to -1 of numbers, which has 16 [out-of-bounds]
// ;;   span.data[-1] = 1;
// ;;                 ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:57:16: error: the access covers bytes 16 to 19 of numbers, which has 16 [out-of-bounds]
// ;;   printf("%d", numbers[n]);
// ;;                ^~~~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:39:28: error: the access covers bytes 12 to 15 of table, which has 12 [out-of-bounds]
// ;; int entry(int at) { return table[at]; }
// ;;                            ^~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:59:44: note: in 'entry', called from here
// ;; __global__ void pastTable() { printf("%d", entry(3)); }
// ;;                                            ^~~~~
// ;; faults.cpp:62:14: error: address 3735879680 lies in no tensor and no private object, and UB has 196608 bytes [out-of-bounds]
// ;;   *span.data = 1;
// ;;              ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:38:46: error: address 0 lies in UB, which a cube core does not have [bad-operand]
// ;; void put(int *numbers, int at) { numbers[at] = 1; }
// ;;                                              ^
// ;; note: on rank 0, cube0, pipe s
// ;; faults.cpp:64:33: note: in 'put', called from here
// ;; __global__ void nullPointer() { put(nullptr, 0); }
// ;;                                 ^~~
// ;; help: a null pointer is address 0 of UB
// ;; faults.cpp:38:46: error: the address lies in no tensor [out-of-bounds]
// ;; void put(int *numbers, int at) { numbers[at] = 1; }
// ;;                                              ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:65:33: note: in 'put', called from here
// ;; __global__ void hostPointer() { put(reinterpret_cast<int *>(0x7FFC12345670), 0); }
// ;;                                 ^~~
// ;; faults.cpp:66:64: error: the store goes to byte 0 of str, which is constant [bad-operand]
// ;; __global__ void storeToLiteral() { *const_cast<char *>("text") = 'n'; }
// ;;                                                                ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:40:39: error: division by zero [bad-operand]
// ;; int quotient(int a, int b) { return a / b; }
// ;;                                       ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:67:47: note: in 'quotient', called from here
// ;; __global__ void constantZero() { printf("%d", quotient(6, 0)); }
// ;;                                               ^~~~~~~~
// ;; faults.cpp:68:59: error: division by zero [bad-operand]
// ;; __global__ void computedZero(unsigned n) { printf("%u", 6 % n); }
// ;;                                                           ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:69:52: error: assertion failed: a call through a pointer must reach a function of its type, and not recurse [assert]
// ;; __global__ void nullFunction(int n) { printf("%d", (n ? entry : nullptr)(1)); }
// ;;                                                    ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:42:11: error: assertion failed: the kernel must not get here [assert]
// ;;   if (n > 0)
// ;;           ^
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:70:43: note: in 'positive', called from here
// ;; __global__ void noResult() { printf("%d", positive(0)); }
// ;;                                           ^~~~~~~~
// ;; faults.cpp:71:69: error: assertion failed: std::__throw_out_of_range_fmt was called [assert]
// ;; __global__ void checkedIndex(int n) { printf("%d", std::array{1, 2}.at(n)); }
// ;;                                                                     ^~
// ;; note: on rank 0, vector0, pipe s
// ;; faults.cpp:72:42: error: assertion failed: n > 0 && n % 2 == 1 [assert]
// ;; __global__ void failedAssertion(int n) { assert(n > 0 && n % 2 == 1); }
// ;;                                          ^~~~~~
// ;; note: on rank 0, vector0, pipe s
