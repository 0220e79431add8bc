// Lets a kernel write and check its tiles with the scalar unit.
#pragma once

#include <cassert>
#include <pto/pto-inst.hpp>

using namespace pto;

/// Only `Rows` x `Cols` is valid.
template <typename T, int Rows = 3, int Cols = 5>
using Part = Tile<TileType::Vec, T, 8, 64, BLayout::RowMajor, Rows, Cols>;
template <typename T>
using Column = Tile<TileType::Vec, T, 16, 1, BLayout::ColMajor, 3, 1>;

template <typename... Tiles>
void place(Tiles &...tiles) {
  long address = 0;
  ((TASSIGN(tiles, address), address += 4096), ...);
}

template <typename T, typename Formula>
void fill(T &tile, Formula formula) {
  pipe_barrier(PIPE_ALL);
  for (int row = 0; row < T::ValidRow; ++row)
    for (int col = 0; col < T::ValidCol; ++col)
      tile.SetValue(GetTileOffset<T>(row, col), typename T::DType(formula(row, col)));
  pipe_barrier(PIPE_ALL);
}

/// The same tile with dynamic valid columns, which a2a3's TEXPANDS needs to skip the gaps.
template <typename T>
Part<T, 3, DYNAMIC> withGaps(Part<T> &tile) {
  Part<T, 3, DYNAMIC> view(5);
  TRESHAPE(view, tile);
  return view;
}

template <typename T, typename Formula>
bool holds(T &tile, Formula formula, float tolerance) {
  bool all = true;
  pipe_barrier(PIPE_ALL);
  for (int row = 0; row < T::ValidRow; ++row)
    for (int col = 0; col < T::ValidCol; ++col) {
      const float error =
          float(tile.GetValue(GetTileOffset<T>(row, col))) - float(formula(row, col));
      all &= -tolerance <= error && error <= tolerance;
    }
  pipe_barrier(PIPE_ALL);
  return all;
}

// A formula speaks of row `i` and column `j`.
#define FORMULA(value) [&]([[maybe_unused]] int i, [[maybe_unused]] int j) { return value; }
#define FILL(tile, value) fill(tile, FORMULA(value))
#define CHECK(tile, value) assert(holds(tile, FORMULA(value), 0))
#define CHECK_NEAR(tile, value) assert(holds(tile, FORMULA(value), 1e-5f))

template <typename T>
T larger(T a, T b) {
  return a > b ? a : b;
}

template <typename T>
T smaller(T a, T b) {
  return a < b ? a : b;
}
