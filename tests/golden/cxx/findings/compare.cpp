// letters.bin holds the codes of A to H.
#include "kit.h"

__global__ AICORE void letters(__gm__ int8_t *y, int slip) {
  for (int i = 0; i < 8; ++i)
    y[i] = 'A' + i + (i == slip);
}

// ;; run: --arg slip=-1 --compare y=letters.bin
// ;; run: --arg slip=5 --compare y=letters.bin
// ;; expect-findings: expect
// ;; expect-line: compare.cpp:6:10: error: y differs from 'letters.bin' in 1 of 8 elements; worst mismatch: y[5] is 71, not 70 (off by 1.0) [expect]
// ;; explore: --arg slip=5 --compare y=letters.bin
// ;; expect-findings: expect
