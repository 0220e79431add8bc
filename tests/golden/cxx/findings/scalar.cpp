// Faults of scalar code.
#include <cassert>
#include <pto/pto-inst.hpp>

__global__ AICORE void scalar(__gm__ int32_t *y, int fault, int zero) {
  int32_t table[4] = {1, 2, 3, 4};
  assert(fault != 0 && "mte2 and tload are the user's own words");
  if (fault == 1)
    *y = 7 / zero;
  if (fault == 2)
    *y = table[zero + 4];
  if (fault == 3)
    y[zero - 1] = 1;
  if (fault == 4)
    *reinterpret_cast<__gm__ int32_t *>(reinterpret_cast<__gm__ char *>(y) + 1) = 1;
  while (fault == 5) // NOLINT(bugprone-infinite-loop)
    ++*y;
}

// ;; run: --arg zero=0 --arg fault=0
// ;; expect-findings: assert
// ;; run: --arg zero=0 --arg fault=1
// ;; expect-findings: bad-operand
// ;; run: --arg zero=0 --arg fault=2
// ;; expect-findings: out-of-bounds
// ;; run: --arg zero=0 --arg fault=3
// ;; expect-findings: out-of-bounds
// ;; run: --arg zero=0 --arg fault=4
// ;; expect-findings: misaligned
// ;; output:
// ;; scalar.cpp:7:3: error: assertion failed: fault != 0 && "mte2 and tload are the user's own words" [assert]
// ;;   assert(fault != 0 && "mte2 and tload are the user's own words");
// ;;   ^~~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; scalar.cpp:9:12: error: division by zero [bad-operand]
// ;;     *y = 7 / zero;
// ;;            ^
// ;; note: on rank 0, vector0, pipe s
// ;; scalar.cpp:11:10: error: the access covers bytes 16 to 19 of table, which has 16 [out-of-bounds]
// ;;     *y = table[zero + 4];
// ;;          ^~~~~
// ;; note: on rank 0, vector0, pipe s
// ;; scalar.cpp:13:17: error: the access covers elements -1 to -1 of y, which has 0 [out-of-bounds]
// ;;     y[zero - 1] = 1;
// ;;                 ^
// ;; note: on rank 0, vector0, pipe s
// ;; scalar.cpp:15:81: error: byte 1 of y is not aligned to 4 bytes, as int32_t needs [misaligned]
// ;;     *reinterpret_cast<__gm__ int32_t *>(reinterpret_cast<__gm__ char *>(y) + 1) = 1;
// ;;                                                                                 ^
// ;; note: on rank 0, vector0, pipe s
