// Lets a kernel write and check its tiles with the scalar unit. Indices count a tile's storage.
#pragma once

#include <cassert>
#include <pto/pto-inst.hpp>

using namespace pto;

template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols,
          PadValue Pad = PadValue::Null>
using Vec = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, ValidRows, ValidCols,
                 SLayout::NoneBox, 512, Pad>;

template <typename T, int Rows, int ValidRows = Rows>
using Column = Tile<TileType::Vec, T, Rows, 1, BLayout::ColMajor, ValidRows, 1>;

/// Gives the tiles 16 KiB each.
template <typename... Tiles>
void place(Tiles &...tiles) {
  long address = 0;
  ((TASSIGN(tiles, address), address += 16384), ...);
}

template <typename T, typename Formula>
void fill(T &tile, int count, Formula formula) {
  pipe_barrier(PIPE_ALL);
  for (int index = 0; index < count; ++index)
    tile.data()[index] = typename T::DType(formula(index));
  pipe_barrier(PIPE_ALL);
}

template <typename T, typename Formula>
void check(T &tile, int count, Formula formula) {
  pipe_barrier(PIPE_ALL);
  for (int index = 0; index < count; ++index)
    assert(tile.data()[index] == typename T::DType(formula(index)));
  pipe_barrier(PIPE_ALL);
}
