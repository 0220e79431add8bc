// Transposing, joining, interleaving, padding and printing tiles.
#pragma once

#include "conv_order.h"

namespace ptovm_kit {

PTOVM_INLINE Operand printOption(pto::PrintFormat format) {
  return word("format", "- w8p2 w10p6", format);
}

} // namespace ptovm_kit

namespace pto {

template <typename Dst, typename Src, typename Tmp, typename... Events>
PTOVM_INLINE RecordEvent TTRANS(Dst &dst, Src &src, Tmp &tmp, Events &...events) {
  TSYNC(events...);
  if constexpr (is_conv_tile_v<Src>)
    ptovm_kit::ConvReorder<Dst, Src, Tmp>(dst, src, tmp).run();
  else
    ptovm_kit::issue("ttrans", dst, ptovm_kit::withElementsOf<Dst>(src), ptovm_kit::scratch(tmp));
  return {};
}

template <typename Dst, typename A, typename B, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCONCAT(Dst &dst, A &a, B &b, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tconcat", dst, a, b);
  return {};
}

template <typename Dst, typename A, typename B, typename ALengths, typename BLengths,
          typename... Events, ptovm_kit::IfTile<BLengths> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCONCAT(Dst &dst, A &a, B &b, ALengths &aLengths, BLengths &bLengths,
                                 Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tconcat", dst, a, b, aLengths, bLengths);
  return {};
}

template <typename Dst, typename A, typename B, typename Lengths, typename ALengths,
          typename BLengths, typename... Events, ptovm_kit::IfTile<BLengths> = 0>
PTOVM_INLINE RecordEvent TCONCAT(Dst &dst, A &a, B &b, Lengths &lengths, ALengths &aLengths,
                                 BLengths &bLengths, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tconcat", dst, a, b, lengths, aLengths, bLengths);
  return {};
}

template <typename... Tiles>
PTOVM_INLINE void TCONCAT_IMPL(Tiles &...tiles) {
  TCONCAT(tiles...);
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TINTERLEAVE(Dst &dst1, Dst &dst0, Src &src1, Src &src0,
                                     Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tinterleave", dst1, dst0, src1, src0);
  return {};
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TDEINTERLEAVE(Dst &dst1, Dst &dst0, Src &src1, Src &src0,
                                       Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdeinterleave", dst1, dst0, src1, src0);
  return {};
}

template <typename Dst, typename Src, typename... Events, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TDEINTERLEAVE(Dst &dst1, Dst &dst0, Src &src, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdeinterleave", dst1, dst0, src);
  return {};
}

/// Zeroes the margins of `dst` in place: all, or those that complete a box. Only on the cube core.
template <typename T, PadValue = PadValue::Zero, typename... Events,
          std::enable_if_t<T::Loc == TileType::Mat, int> = 0>
PTOVM_INLINE RecordEvent TFILLPAD(T &dst, T &, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  if (!__ptovm_on_cube())
    return {};
  const long rows = dst.validRows();
  if constexpr (T::Compact == CompactMode::RowAlignedPadding)
    issue("fill_bursts", byteOf(dst, 32 * rows), 0,
          unitsIn(dst.validCols(), perBlock<typename T::DType>), 32 * (wholeUnits(rows, 16) - rows),
          32 * T::Rows);
  else
    issue("tfillpad", dst, dst);
  return {};
}

template <TFillPadMode Mode = TFillPadMode::Normal, typename Dst, typename Src, typename... Events,
          std::enable_if_t<Dst::Loc == TileType::Vec, int> = 0>
PTOVM_INLINE RecordEvent TFILLPAD(Dst &dst, Src &src, Events &...events) {
  TSYNC(events...);
  if constexpr (Mode == TFillPadMode::InPlace)
    ptovm_kit::issue("tfillpad_inplace", dst, ptovm_kit::withElementsOf<Dst>(src, dst.address()));
  else
    ptovm_kit::issue(Mode == TFillPadMode::Expand ? "tfillpad_expand" : "tfillpad", dst,
                     ptovm_kit::withElementsOf<Dst>(src));
  return {};
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TFILLPAD_INPLACE(Dst &dst, Src &src, Events &...events) {
  return TFILLPAD<TFillPadMode::InPlace>(dst, src, events...);
}

template <typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TFILLPAD_EXPAND(Dst &dst, Src &src, Events &...events) {
  return TFILLPAD<TFillPadMode::Expand>(dst, src, events...);
}

/// Prints a tile or a global tensor.
template <PrintFormat Format = PrintFormat::Width8_Precision4, typename T>
PTOVM_INLINE void TPRINT(T &shown) {
  ptovm_kit::issue("tprint", shown, ptovm_kit::printOption(Format));
}

/// A tile outside UB passes through `scratch`.
template <PrintFormat Format = PrintFormat::Width8_Precision4, typename T, typename Scratch>
PTOVM_INLINE void TPRINT(T &shown, Scratch &scratch) {
  ptovm_kit::issue("tprint", shown, scratch, ptovm_kit::printOption(Format));
}

} // namespace pto
