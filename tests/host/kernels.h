// The kernels are defined in one file, and launched from another.
#pragma once

#include <cstdint>
#include <pto/pto-inst.hpp>

inline constexpr int width = 64;

struct Span {
  float *values;
  int32_t count;
  float step;
};

/// Each block adds a row. `IsOrdered` says whether the store waits for the sum.
template <bool IsOrdered>
__global__ AICORE void addRows(__gm__ float *sum, __gm__ float *left, __gm__ float *right);

/// Loads `loaded` elements, and stores the first `stored` of them.
__global__ AICORE void copyStart(__gm__ float *to, __gm__ float *from, int loaded, int stored);

/// Stores `first`, and goes on by `span.step`.
__global__ AICORE void ramp(Span span, int8_t first);

/// Stores the sum of what the table's pointers point to; `bias` may be null.
__global__ AICORE void follow(__gm__ int32_t *total, __gm__ int32_t *__gm__ *table, int count,
                              __gm__ int32_t *bias);

__global__ AICORE void greet(uint64_t number, double real);
__global__ AICORE void countForEver(__gm__ int64_t *counter);
