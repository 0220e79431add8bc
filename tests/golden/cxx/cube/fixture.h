// Lets a kernel write its own inputs and check its own results, with the scalar unit.
#pragma once

#include <cassert>
#include <cstdio>
#include <pto/pto-inst.hpp>

using namespace pto;

/// Orders everything before it with everything after it, through the data cache too.
inline void settle() {
  pipe_barrier(PIPE_ALL);
  dcci(nullptr, ENTIRE_DATA_CACHE);
  dsb(DSB_ALL);
  pipe_barrier(PIPE_ALL);
}

template <typename T, typename Formula>
void fill(T *data, int count, Formula formula) {
  for (int index = 0; index < count; ++index)
    data[index] = T(formula(index));
  settle();
}

template <typename T, typename Formula>
void check(const T *data, int count, Formula formula) {
  settle();
  for (int index = 0; index < count; ++index)
    assert(data[index] == T(formula(index)));
  pipe_barrier(PIPE_ALL);
}

template <typename T, int Rows, int Cols, int Pitch = Cols>
using Matrix = GlobalTensor<T, Shape<1, 1, 1, Rows, Cols>, Stride<1, 1, 1, Pitch, 1>>;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>
using Boxed =
    Tile<TileType::Mat, T, Rows, Cols, BLayout::ColMajor, ValidRows, ValidCols, SLayout::RowMajor>;

template <typename T>
T placed(long address) {
  T tile;
  TASSIGN(tile, address);
  return tile;
}
