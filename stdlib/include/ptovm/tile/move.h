// Moves between tiles. `Choices` are an AccToVecMode and then a ReluPreMode, for an accumulator.
#pragma once

#include "routes.h"

namespace pto {

template <typename Dst, typename Src, auto... Choices, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, Events &...events) {
  TSYNC(events...);
  ptovm_kit::moveTile<ptovm_kit::Move::Whole, Choices...>(dst, src, 0, 0);
  return {};
}

template <typename Dst, typename Src, auto... Choices, typename... Events>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, uint64_t preQuantScalar, Events &...events) {
  TSYNC(events...);
  ptovm_kit::moveTile<ptovm_kit::Move::Whole, Choices...>(dst, src, 0, 0, preQuantScalar);
  return {};
}

template <typename Dst, typename Src, typename Table, auto... Choices, typename... Events>
PTOVM_INLINE RecordEvent TMOV_FP(Dst &dst, Src &src, Table &fp, Events &...events) {
  TSYNC(events...);
  ptovm_kit::moveTile<ptovm_kit::Move::Whole, Choices...>(dst, src, 0, 0, fp);
  return {};
}

/// Repacks MX scales whose groups lie along the columns (axis 1) or the rows (axis 0).
template <int Axis, typename Dst, typename Src, typename Tmp, typename... Events,
          ptovm_kit::IfTile<Tmp> = 0>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  if constexpr (Axis == 0)
    ptovm_kit::issue("tmov", dst, src, tmp, ptovm_kit::word("groups", "rows", 0));
  else
    ptovm_kit::repackRowScales(dst, src, tmp);
  return {};
}

/// The third tile is a quantisation table, or room for repacking MX scales.
template <typename Dst, typename Src, typename Third, auto... Choices, typename... Events,
          ptovm_kit::IfTile<Third> = 0>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, Third &third, Events &...events) {
  if constexpr (Third::Loc == TileType::Scaling)
    return TMOV_FP<Dst, Src, Third, Choices...>(dst, src, third, events...);
  else
    return TMOV<1>(dst, src, third, events...);
}

template <STPhase Phase, typename Dst, typename Src, auto... Choices, typename... Rest,
          std::enable_if_t<!(is_tile_data_v<std::remove_reference_t<Rest>> || ...), int> = 0>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, Rest &&...rest) {
  return TMOV<Dst, Src, Choices..., Phase>(dst, src, rest...);
}

template <STPhase Phase, typename Dst, typename Src, typename Table, auto... Choices,
          typename... Events>
PTOVM_INLINE RecordEvent TMOV_FP(Dst &dst, Src &src, Table &fp, Events &...events) {
  return TMOV_FP<Dst, Src, Table, Choices..., Phase>(dst, src, fp, events...);
}

template <STPhase Phase, typename Dst, typename Src, typename Table, auto... Choices,
          typename... Events, ptovm_kit::IfTile<Table> = 0>
PTOVM_INLINE RecordEvent TMOV(Dst &dst, Src &src, Table &fp, Events &...events) {
  return TMOV_FP<Dst, Src, Table, Choices..., Phase>(dst, src, fp, events...);
}

#define PTOVM_PART_MOVE(NAME, kind)                                                                \
  template <typename Dst, typename Src, auto... Choices, typename... Events,                       \
            ptovm_kit::IfEvents<Events...> = 0>                                                    \
  PTOVM_INLINE RecordEvent NAME(Dst &dst, Src &src, uint16_t row = 0, uint16_t col = 0,            \
                                Events & ...events) {                                              \
    TSYNC(events...);                                                                              \
    ptovm_kit::moveTile<kind, Choices...>(dst, src, row, col);                                     \
    return {};                                                                                     \
  }                                                                                                \
  template <typename Dst, typename Src, auto... Choices, typename... Events>                       \
  PTOVM_INLINE RecordEvent NAME(Dst &dst, Src &src, uint64_t preQuantScalar, uint16_t row,         \
                                uint16_t col, Events &...events) {                                 \
    TSYNC(events...);                                                                              \
    ptovm_kit::moveTile<kind, Choices...>(dst, src, row, col, preQuantScalar);                     \
    return {};                                                                                     \
  }                                                                                                \
  template <typename Dst, typename Src, typename Table, auto... Choices, typename... Events>       \
  PTOVM_INLINE RecordEvent NAME##_FP(Dst &dst, Src &src, Table &fp, uint16_t row, uint16_t col,    \
                                     Events &...events) {                                          \
    TSYNC(events...);                                                                              \
    ptovm_kit::moveTile<kind, Choices...>(dst, src, row, col, fp);                                 \
    return {};                                                                                     \
  }                                                                                                \
  template <typename Dst, typename Src, typename Table, auto... Choices, typename... Events,       \
            std::enable_if_t<Table::Loc == TileType::Scaling, int> = 0>                            \
  PTOVM_INLINE RecordEvent NAME(Dst &dst, Src &src, Table &fp, uint16_t row, uint16_t col,         \
                                Events &...events) {                                               \
    return NAME##_FP<Dst, Src, Table, Choices...>(dst, src, fp, row, col, events...);              \
  }
PTOVM_PART_MOVE(TEXTRACT, ptovm_kit::Move::Extract)
PTOVM_PART_MOVE(TINSERT, ptovm_kit::Move::Insert)
#undef PTOVM_PART_MOVE

/// Two parts of an ND tile, each into an NZ one.
template <typename First, typename Second, typename Src, typename... Events,
          std::enable_if_t<Src::Loc == TileType::Vec, int> = 0>
PTOVM_INLINE RecordEvent TEXTRACT(First &first, Second &second, Src &src, uint16_t firstRow = 0,
                                  uint16_t firstCol = 0, uint16_t secondRow = 0,
                                  uint16_t secondCol = 0, Events &...events) {
  TSYNC(events...);
  ptovm_kit::extractIntoBoxes(first, src, firstRow, firstCol);
  ptovm_kit::extractIntoBoxes(second, src, secondRow, secondCol);
  return {};
}

/// Whole boxes from UB to L1. The mode says only into how many transfers the card cuts them.
template <TInsertMode, typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TINSERT(Dst &dst, Src &src, uint16_t row = 0, uint16_t col = 0,
                                 Events &...events) {
  TSYNC(events...);
  ptovm_kit::insertBoxes(dst, Dst::Rows, row, col, src, Src::Rows,
                         ptovm_kit::wholeUnits(src.validRows(), 16), src.validCols());
  return {};
}

/// TMOV from ND to NZ, given the addresses.
template <typename Element, typename Dst, typename Src>
PTOVM_INLINE void TMovToVecNd2Nz(typename Dst::TileDType dst, typename Src::TileDType src,
                                 uint32_t dstRows, uint32_t cols, uint32_t rows) {
  using namespace ptovm_kit;
  using Moved = VectorElement<Src>;
  using To = Tile<TileType::Vec, Moved, Dst::Rows, Dst::Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC,
                  SLayout::RowMajor, 512, PadValue::Null, Dst::Compact>;
  using From = Tile<TileType::Vec, Moved, Src::Rows, Src::Cols>;
  issue("tmov", To::handle(dst, (long)dst, greater(dstRows, rows), cols),
        From::handle(src, (long)src, rows, cols));
}

} // namespace pto
