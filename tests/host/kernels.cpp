#include "kernels.h"

#include <stdio.h>

template <bool IsOrdered>
__global__ AICORE void addRows(__gm__ float *sum, __gm__ float *left, __gm__ float *right) {
  using namespace pto;
  using Row = GlobalTensor<float, Shape<1, 1, 1, 1, width>, Stride<1, 1, 1, width, 1>>;
  const int64_t start = get_block_idx() * width;
  Row sumRow(sum + start), leftRow(left + start), rightRow(right + start);
  Tile<TileType::Vec, float, 1, width> a, b;
  TASSIGN(a, 0);
  TASSIGN(b, 1024);
  TLOAD(a, leftRow);
  TLOAD(b, rightRow);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TADD(a, a, b);
  if constexpr (IsOrdered) {
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  }
  TSTORE(sumRow, a);
}

template __global__ void addRows<true>(float *, float *, float *);
template __global__ void addRows<false>(float *, float *, float *);

__global__ AICORE void copyStart(__gm__ float *to, __gm__ float *from, int loaded, int stored) {
  using namespace pto;
  using Row = GlobalTensor<float, Shape<1, 1, 1, 1, DYNAMIC>, Stride<1, 1, 1, 1, 1>>;
  Row source(from, {loaded}), target(to, {stored});
  Tile<TileType::Vec, float, 1, 2048, BLayout::RowMajor, 1, DYNAMIC> row(loaded);
  TASSIGN(row, 0);
  TLOAD(row, source);
  pipe_barrier(PIPE_ALL);
  row.SetValidCol(stored);
  TSTORE(target, row);
}

__global__ AICORE void ramp(Span span, int8_t first) {
  for (int i = 0; i < span.count; ++i)
    span.values[i] = first + i * span.step;
}

__global__ AICORE void follow(__gm__ int32_t *total, __gm__ int32_t *__gm__ *table, int count,
                              __gm__ int32_t *bias) {
  int32_t sum = bias ? *bias : 0;
  for (int i = 0; i < count; ++i)
    sum += *table[i];
  *total = sum;
}

#ifdef __CCE_AICORE__
constexpr int onlyOnTheDevice = 4;
#endif

__global__ AICORE void greet(uint64_t number, double real) {
#pragma unroll
  for (int once = 0; once < 1; ++once)
    printf("kernel %lu %d\n", number, static_cast<int>(real * onlyOnTheDevice));
}

__global__ AICORE void countForEver(__gm__ int64_t *counter) {
  for (volatile int64_t *word = counter; *word >= 0;)
    *word = *word + 1;
}

/// For Python.
extern "C" void launchRamp(float *values, int count) {
  ramp<<<1, nullptr, nullptr>>>({values, count, 0.5F}, 1);
}
