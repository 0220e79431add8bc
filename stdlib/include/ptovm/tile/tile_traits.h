// The usual tiles of the cube's buffers, and questions about the type of a tile.
#pragma once

#include "tile.h"

namespace ptovm_kit {
#if defined(PTO_NPU_ARCH_A2A3) || defined(PTO_NPU_ARCH_KIRINX90)
inline constexpr pto::BLayout leftBoxes = pto::BLayout::RowMajor;
#else
inline constexpr pto::BLayout leftBoxes = pto::BLayout::ColMajor;
#endif
} // namespace ptovm_kit

namespace pto {

#define PTOVM_TILE_ALIASES(Name, buffer, boxes, inBox, fractalBytes)                               \
  template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>            \
  using Name = Tile<TileType::buffer, T, Rows, Cols, boxes, ValidRows, ValidCols, SLayout::inBox,  \
                    fractalBytes>;                                                                 \
  template <typename T, int Rows, int Cols, int ValidRows = Rows, int ValidCols = Cols>            \
  using Name##Compact = Tile<TileType::buffer, T, Rows, Cols, boxes, ValidRows, ValidCols,         \
                             SLayout::inBox, fractalBytes, PadValue::Null, CompactMode::Normal>
PTOVM_TILE_ALIASES(TileLeft, Left, ptovm_kit::leftBoxes, RowMajor, 512);
PTOVM_TILE_ALIASES(TileRight, Right, BLayout::RowMajor, ColMajor, 512);
PTOVM_TILE_ALIASES(TileAcc, Acc, BLayout::ColMajor, RowMajor, 1024);
PTOVM_TILE_ALIASES(TileLeftScale, ScaleLeft, BLayout::RowMajor, RowMajor, 32);
PTOVM_TILE_ALIASES(TileRightScale, ScaleRight, BLayout::ColMajor, ColMajor, 32);
#undef PTOVM_TILE_ALIASES

template <typename T>
struct is_tile : std::false_type {
  static constexpr SLayout layout_enum = SLayout::NoneBox;
};
template <TileType Buffer, typename T, int Rows, int Cols, BLayout Boxes, int ValidRows,
          int ValidCols, SLayout InBox, int FractalBytes, auto Pad, CompactMode Compaction>
struct is_tile<
    Tile<Buffer, T, Rows, Cols, Boxes, ValidRows, ValidCols, InBox, FractalBytes, Pad, Compaction>>
    : std::true_type {
  static constexpr SLayout layout_enum = InBox;
};

template <typename T>
struct is_conv_tile : std::false_type {};

template <typename T>
inline constexpr bool is_tile_data_v = is_tile<T>::value;
template <typename T>
inline constexpr bool is_conv_tile_v = is_conv_tile<T>::value;
template <typename T>
inline constexpr bool is_boxed_tile = is_tile<T>::layout_enum != SLayout::NoneBox;
template <typename T>
inline constexpr bool is_boxed_data_v = is_boxed_tile<T>;

template <typename T>
using is_Nz_layout = std::bool_constant<!T::isRowMajor && T::isInnerRowMajor>;
template <typename T>
using is_Zn_layout = std::bool_constant<T::isRowMajor && T::isInnerColMajor>;
template <typename T>
using is_Zz_layout = std::bool_constant<T::isRowMajor && T::isInnerRowMajor>;

template <typename T>
PTOVM_INLINE constexpr TileLayoutCustom GetTileLayoutCustom() {
  if (!T::isBoxedLayout)
    return T::isRowMajor ? TileLayoutCustom::ND : TileLayoutCustom::DN;
  if (T::SFractalSize != TileConfig::fractalABSize)
    return TileLayoutCustom::NONE;
  if (T::isRowMajor)
    return T::isInnerRowMajor ? TileLayoutCustom::ZZ : TileLayoutCustom::ZN;
  return T::isInnerRowMajor ? TileLayoutCustom::NZ : TileLayoutCustom::NONE;
}

/// How many elements lie before this one.
template <typename T>
PTOVM_INLINE size_t GetTileOffset(int row, int col) {
  if constexpr (!T::isBoxedLayout)
    return row * T::RowStride + col * T::ColStride;
  const int boxRow = row / T::InnerRows, boxCol = col / T::InnerCols;
  const int inRow = row % T::InnerRows, inCol = col % T::InnerCols;
  const int box = T::isRowMajor ? boxRow * (T::Cols / T::InnerCols) + boxCol
                                : boxCol * (T::Rows / T::InnerRows) + boxRow;
  return box * T::InnerNumel +
         (T::isInnerRowMajor ? inRow * T::InnerCols + inCol : inCol * T::InnerRows + inRow);
}

} // namespace pto
