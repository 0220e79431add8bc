// What a move between two tiles covers, for each pair of buffers.
#pragma once

#include "conv_tile.h"

namespace ptovm_kit {

enum class Move { Whole, Extract, Insert };

/// a5's vector unit moves pairs of nibbles as bytes, and counts their columns so.
template <typename T>
using VectorElement =
    std::conditional_t<elementBits<typename T::DType> == 4, int8_t, typename T::DType>;

/// How many of a tile's `declared` rows or columns a move from L1 fills: all, or for a compact tile
/// the boxes that hold valid ones. It need not read past the `available` ones of its source.
PTOVM_INLINE long filledExtent(bool isCompact, long declared, long valid, long box,
                               long available) {
  const long filled = isCompact ? wholeUnits(valid, box) : declared;
  return greater(valid, lesser(lesser(filled, declared), available));
}

template <Move Kind, typename Dst, typename Src>
PTOVM_INLINE Operand filledFromMat(const Dst &dst, long row, long col) {
  constexpr bool isLeft = Dst::Loc == pto::TileType::Left;
  constexpr bool flipsBytes = sizeof(typename Src::DType) == 1 && (isLeft ? isZn<Src> : isNz<Src>);
  constexpr bool isCompact = Dst::Compact == pto::CompactMode::Normal ||
                             (flipsBytes && (onA5 || !isLeft || Kind == Move::Whole));
  const long boxCols = isLeft && dst.GetKAligned() ? greater(16, Dst::InnerCols) : Dst::InnerCols;
  // A bias that is widened is computed with, so what was never loaded must stay out of it.
  if constexpr (sizeof(typename Dst::DType) != sizeof(typename Src::DType))
    return validRegion(dst);
  else
    return region(
        dst, filledExtent(isCompact, Dst::Rows, dst.validRows(), Dst::InnerRows, Src::Rows - row),
        filledExtent(isCompact, Dst::Cols, dst.validCols(), boxCols, Src::Cols - col));
}

/// A filter lies in L1 as a right tile does, with as many columns as it has output channels.
template <typename Dst, typename Src>
PTOVM_INLINE void extractFilter(const Dst &dst, const Src &src, long row, long col) {
  static_assert(Dst::Loc == pto::TileType::Right, "a filter moves only to a Right tile");
  constexpr long height = perBlock<typename Src::DType>;
  const long cols = Src::totalDimCount == 4 ? src.GetShape(1) * src.GetShape(2) : src.GetShape(3);
  issue("move_bursts", byteOf(dst), byteOf(src, 32 * (row / height * cols + col / 16 * 16)),
        unitsIn(dst.validRows(), height), 32 * wholeUnits(dst.validCols(), 16),
        32 * wholeUnits(dst.validCols(), 16), 32 * cols);
}

/// `Part` is the smaller tile. a5 moves whole blocks of an nz one.
template <Move Kind, typename Dst, typename Src, typename Part>
PTOVM_INLINE void moveVectorPart(Dst &dst, Src &src, const Part &part, long row, long col) {
  constexpr bool inserts = Kind == Move::Insert;
  // The scalar unit moves a single element, or one byte of 4-bit ones.
  constexpr bool isSingle =
      Part::ValidRow == 1 && Part::ValidCol == 1 && !(onA5 && inserts && isNz<Src>);
  using Element =
      std::conditional_t<isNz<Src> && !isSingle, typename Src::DType, VectorElement<Src>>;
  const long rows = part.validRows();
  const long cols =
      wholeUnits(part.validCols(), onA5 && isNz<Src> && !isSingle ? perBlock<Element> : 1);
  issue(
      inserts ? "tinsert" : "textract",
      region<Dst, Element>(dst, inserts ? dst.validRows() : rows, inserts ? dst.validCols() : cols),
      region<Src, Element>(src, inserts ? rows : src.validRows(), inserts ? cols : src.validCols()),
      row, col);
}

template <typename Dst, typename Src>
PTOVM_INLINE void extractIntoBoxes(Dst &dst, Src &src, long row, long col) {
  constexpr long packing = elementBits<typename Src::DType> == 4 ? 2 : 1;
  const long rows = dst.validRows(), cols = dst.validCols();
  // Only the form with two destinations makes boxes.
  const Operand to = region<Dst, VectorElement<Src>>(dst, rows, cols / packing);
  issue("textract", to, to, region<Src, VectorElement<Src>>(src, src.validRows(), src.validCols()),
        row, col / packing, row, col / packing);
}

template <typename Dst, typename Src>
PTOVM_INLINE void moveVector(const Dst &dst, const Src &src) {
  constexpr bool makesBoxes = isNd<Src> && Dst::isBoxedLayout;
  const long rows = makesBoxes && isNz<Dst> ? src.validRows()
                    : makesBoxes            ? dst.validRows()
                                            : lesser(dst.validRows(), src.validRows());
  const long cols = makesBoxes ? dst.validCols() : lesser(dst.validCols(), src.validCols());
  using Element = std::conditional_t<sizeof(typename Dst::DType) == sizeof(typename Src::DType),
                                     VectorElement<Src>, typename Dst::DType>;
  issue("tmov", region<Dst, Element>(dst, makesBoxes ? greater(rows, dst.validRows()) : rows, cols),
        region<Src, VectorElement<Src>>(src, rows, cols));
}

/// The way from UB to L1 changes no layout: bytes land in the order of the source.
template <typename Dst, typename Src>
PTOVM_INLINE void extractToMat(const Dst &dst, const Src &src, long row, long col) {
  constexpr long size = sizeof(typename Src::DType), width = 32 / size;
  static_assert(isNd<Src> || isNz<Src>, "a move from Vec to Mat takes an ND or an NZ tile");
  if constexpr (Src::BFractal != Dst::BFractal || Src::SFractal != Dst::SFractal) {
    issue("textract", validRegion(dst), validRegion(src), row, col);
  } else if constexpr (isNd<Src>) {
    issue("move_bursts", byteOf(dst), byteOf(src, (row * src.validCols() + col) * size), 1,
          dst.validRows() * dst.validCols() * size / 32 * 32, 0, 0);
  } else {
    const long length = 32 * wholeUnits(dst.validRows(), 16);
    issue("move_bursts", byteOf(dst),
          byteOf(src, 32 * (col / width * Src::Rows + row) + col % width * size),
          unitsIn(dst.validCols(), width), length, length, length + 32 * (Src::Rows - Dst::Rows));
  }
}

/// Moves `lines` rows or columns, each `across` elements long, in runs of whole boxes.
template <typename Dst, typename Src>
PTOVM_INLINE void insertBoxes(const Dst &dst, long dstLines, long line, long offset, const Src &src,
                              long srcLines, long lines, long across) {
  constexpr long width = perBlock<typename Src::DType>;
  issue("move_bursts",
        byteOf(dst, 32 * (offset / width * dstLines + line) + offset % width * 32 / width),
        byteOf(src), unitsIn(across, width), 32 * lines, 32 * dstLines, 32 * srcLines);
}

template <typename Dst, typename Src>
PTOVM_INLINE void insertToMat(const Dst &dst, const Src &src, long row, long col) {
  constexpr long size = sizeof(typename Src::DType);
  const long rows = src.validRows(), cols = src.validCols();
  if constexpr (isNd<Src> && Dst::isBoxedLayout) {
    issue("tinsert", validRegion(dst), validRegion(src), row, col);
  } else if constexpr (isZn<Src>) {
    const long pitch = Src::Compact == pto::CompactMode::Null
                           ? Src::Cols
                           : wholeUnits(cols, 16) + (Src::Compact == pto::CompactMode::RowPlusOne);
    insertBoxes(dst, Dst::Cols, col, row, src, pitch, cols, rows);
  } else if constexpr (isNz<Src>) {
    insertBoxes(dst, Dst::isRowMajor ? Dst::Cols : Dst::Rows, row, col, src, Src::Rows, rows, cols);
  } else {
    static_assert(Src::isRowMajor, "TINSERT from Vec to Mat takes an ND, NZ, ZN or ZZ tile");
    // NOLINTNEXTLINE(misc-redundant-expression): the two tiles may have one type.
    const bool isOneRun = cols * size < 32 || (cols == Src::Cols && cols == Dst::Cols);
    issue("move_bursts", byteOf(dst, (row * Dst::Cols + col) * size), byteOf(src),
          isOneRun ? 1 : rows,
          isOneRun ? wholeUnits(rows * cols * size, 32) : cols * size / 32 * 32, Dst::Cols * size,
          Src::Cols * size);
  }
}

/// `wanted` rows or columns, but no more than there is `room` for, unless they are `valid`.
PTOVM_INLINE long asFarAsFits(long wanted, long valid, long room) {
  return greater(valid, lesser(wanted, room));
}

/// What is valid in the source decides, unless a part of it is extracted for one core. Columns move
/// in whole blocks for an extraction and into boxes, and into boxes all rows of the source move.
template <Move Kind, auto... Choices, typename Dst, typename Src, typename Scale>
PTOVM_INLINE void moveAccumulator(const Dst &dst, const Src &src, const Scale &scale, long row,
                                  long col) {
  constexpr auto cores = chosen<pto::AccToVecMode, Choices...>;
  constexpr long rowParts = cores == pto::AccToVecMode::DualModeSplitM ? 2 : 1;
  constexpr long colParts = cores == pto::AccToVecMode::DualModeSplitN ? 2 : 1;
  constexpr bool splits = rowParts * colParts > 1;
  constexpr long block = splits      ? 16 * colParts
                         : isNz<Dst> ? Dst::InnerCols
                                     : perBlock<typename Dst::DType>;
  long rows = src.validRows(), cols = src.validCols();
  if constexpr (Kind == Move::Extract && !splits) {
    const long room = lesser(Dst::Cols, Src::Cols - col);
    const long width = asFarAsFits(wholeUnits(dst.validCols(), block), dst.validCols(), room);
    return issueFixpipe<Choices...>("textract", "textract_fp", region(dst, dst.validRows(), width),
                                    validRegion(src), scale, row, col);
  } else if constexpr (isNz<Dst>) {
    rows = asFarAsFits(Src::Rows, rows, lesser(Src::Rows, (Dst::Rows - row) * rowParts));
    cols =
        asFarAsFits(wholeUnits(cols, block), cols, lesser(Src::Cols, (Dst::Cols - col) * colParts));
  }
  const Operand from = Kind == Move::Whole && !Dst::isBoxedLayout
                           ? accumulatorForRows(src, rows, cols)
                           : region(src, rows, cols);
  const Operand to = Kind == Move::Insert ? validRegion(dst)
                                          : region(dst, lesser(Dst::Rows, unitsIn(rows, rowParts)),
                                                   lesser(Dst::Cols, unitsIn(cols, colParts)));
  if constexpr (Kind == Move::Whole)
    issueFixpipe<Choices...>("tmov", "tmov_fp", to, from, scale);
  else if constexpr (Kind == Move::Insert)
    issueFixpipe<Choices...>("tinsert", "tinsert_fp", to, from, scale, row, col);
  else
    issueFixpipe<Choices...>("textract", "textract_fp", to, from, scale, row, col);
}

/// The source is read as one run, and the rows that complete the last box become zeros.
template <typename Dst, typename Src, typename Tmp>
PTOVM_INLINE void repackRowScales(const Dst &dst, const Src &src, const Tmp &tmp) {
  const long rows = dst.validRows(), cols = dst.validCols();
  if (rows % 16 != 0)
    issue("fill_bursts", byteOf(dst, rows / 16 * 16 * cols), 0, 1, 16 * cols, 0);
  if (Src::Rows > 1 && src.validRows() >= rows && Src::Cols != cols)
    issue("tmov", dst, region(src, rows, cols), tmp);
  else
    issue("tmov", dst, region<Src, typename Src::DType, 1, Src::Numel>(src, 1, rows * cols), tmp);
}

template <Move Kind, auto... Choices, typename Dst, typename Src, typename Scale = NoScale>
PTOVM_INLINE void moveTile(Dst &dst, Src &src, long row, long col, const Scale &scale = {}) {
  using pto::TileType;
  constexpr bool fromVec = Src::Loc == TileType::Vec;
  static_assert(Src::Loc == TileType::Acc || (isOneOf<Scale, NoScale> && sizeof...(Choices) == 0),
                "only a move from an Acc tile can quantise, rectify or choose a core");
  if constexpr (Src::Loc == TileType::Acc)
    moveAccumulator<Kind, Choices...>(dst, src, scale, row, col);
  else if constexpr (pto::is_conv_tile_v<Src>)
    extractFilter(dst, src, row, col);
  else if constexpr (fromVec && Dst::Loc == TileType::Mat && Kind == Move::Insert)
    insertToMat(dst, src, row, col);
  else if constexpr (fromVec && Dst::Loc == TileType::Mat)
    extractToMat(dst, src, row, col);
  else if constexpr (fromVec && Kind == Move::Whole)
    moveVector(dst, src);
  else if constexpr (Kind == Move::Insert)
    moveVectorPart<Kind>(dst, src, src, row, col);
  else if constexpr (fromVec)
    moveVectorPart<Kind>(dst, src, dst, row, col);
  else if constexpr (Kind == Move::Whole)
    issue("tmov", filledFromMat<Kind, Dst, Src>(dst, 0, 0), validRegion(src));
  else
    issue("textract", filledFromMat<Kind, Dst, Src>(dst, row, col), validRegion(src), row, col);
}

} // namespace ptovm_kit
