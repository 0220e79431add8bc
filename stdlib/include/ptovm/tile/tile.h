// A tile: an address in one of a core's buffers, and a valid region.
#pragma once

#include "constants.h"
#include "elements.h"

namespace ptovm_kit {

/// A tile's address until it is given one. The machine reports its use.
inline constexpr long noAddress = INT64_MIN / 2;

/// Assigning a tile that has no address keeps the old one. The vendor's tile leaves its address
/// uninitialised, so its compiler drops that copy, and its kernels rely on this.
template <typename Pointer>
struct TileAddress {
  Pointer value = (Pointer)noAddress;

  TileAddress() = default;
  TileAddress(const TileAddress &) = default;
  PTOVM_INLINE TileAddress &operator=(const TileAddress &other) {
    value = (long)other.value == noAddress ? value : other.value;
    return *this;
  }
};

constexpr const char *bufferWord(pto::TileType buffer) {
  constexpr const char *words[] = {"vec",  "mat",     "left",      "right",      "acc",
                                   "bias", "scaling", "scaleleft", "scaleright", "ctrl"};
  return words[static_cast<int>(buffer)];
}

constexpr const char *layoutWord(pto::BLayout boxes, pto::SLayout inBox) {
  constexpr const char *words[2][3] = {{"nd", "zz", "zn"}, {"dn", "nz", "nn"}};
  return words[static_cast<int>(boxes)][static_cast<int>(inBox)];
}

constexpr const char *padWord(pto::PadValue pad) {
  constexpr const char *words[] = {"null", "zero", "max", "min"};
  return pto::isCustomPadValue(pad) ? "bits" : words[static_cast<int>(pad)];
}

constexpr const char *compactWord(pto::CompactMode mode) {
  constexpr const char *words[] = {"null", "normal", "row_plus_one", "null"};
  return words[static_cast<int>(mode)];
}

/// The extent of a box along the direction in which its elements are adjacent, or across it.
constexpr int boxExtent(bool boxed, bool along, int fractalBytes, int elementBytes) {
  if (fractalBytes == pto::TileConfig::fractalCSize)
    return 16;
  if (fractalBytes == pto::TileConfig::fractalMxSize)
    return along ? 2 : 16;
  if (!boxed)
    return 1;
  return along ? pto::TileConfig::alignedSize / elementBytes : 16;
}

} // namespace ptovm_kit

namespace pto {

template <TileType Buffer, typename Element>
struct MemoryQualifier {
  using type = std::conditional_t<Buffer == TileType::Ctrl ||
                                      (Buffer == TileType::Bias && !ptovm_kit::onA2A3),
                                  uint64_t, Element *>;
};

template <TileType Buffer, typename Element, int RowCount, int ColCount,
          BLayout Boxes = BLayout::RowMajor, int ValidRows = RowCount, int ValidCols = ColCount,
          SLayout InBox = SLayout::NoneBox, int FractalBytes = TileConfig::fractalABSize,
          auto Pad = PadValue::Null, CompactMode Compaction = CompactMode::Null>
struct Tile {
  using DType = Element;
  using TileDType = typename MemoryQualifier<Buffer, Element>::type;

  static constexpr TileType Loc = Buffer;
  static constexpr int Rows = RowCount, Cols = ColCount, Numel = Rows * Cols;
  static constexpr int ValidRow = ValidRows, ValidCol = ValidCols;
  static constexpr BLayout BFractal = Boxes;
  static constexpr SLayout SFractal = InBox;
  static constexpr int SFractalSize = FractalBytes;
  static constexpr auto PadVal = Pad;
  static constexpr CompactMode Compact = Compaction;

  static constexpr bool isRowMajor = Boxes == BLayout::RowMajor;
  static constexpr bool isBoxedLayout = InBox != SLayout::NoneBox;
  static constexpr bool isInnerRowMajor = InBox == SLayout::RowMajor;
  static constexpr bool isInnerColMajor = InBox == SLayout::ColMajor;
  static constexpr int RowStride = isRowMajor ? Cols : 1, ColStride = isRowMajor ? 1 : Rows;
  static constexpr int InnerRows =
      ptovm_kit::boxExtent(isBoxedLayout, !isInnerRowMajor, FractalBytes, sizeof(Element));
  static constexpr int InnerCols =
      ptovm_kit::boxExtent(isBoxedLayout, isInnerRowMajor, FractalBytes, sizeof(Element));
  static constexpr int InnerNumel = InnerRows * InnerCols;
  PTOVM_INLINE static constexpr int getInnerRow() { return InnerRows; }
  PTOVM_INLINE static constexpr int getInnerCol() { return InnerCols; }

  static_assert(Rows > 0 && Cols > 0 && ValidRow <= Rows && ValidCol <= Cols,
                "the valid region must lie in the tile");
  static_assert(isBoxedLayout || (isRowMajor ? Cols : Rows) * sizeof(Element) % 32 == 0,
                "a row of a row-major tile, or a column of a column-major one, must be a multiple "
                "of 32 bytes");
  static_assert(!isBoxedLayout || (Cols % InnerCols == 0 &&
                                   (Rows % InnerRows == 0 || Rows == 1 || Buffer == TileType::Vec ||
                                    FractalBytes == TileConfig::fractalMxSize)),
                "a boxed tile must be whole boxes");

  unsigned RowMaskInternal = Rows;
  unsigned ColMaskInternal = Cols;

  PTOVM_INLINE Tile() {}

  template <bool BothDynamic = ValidRow == DYNAMIC && ValidCol == DYNAMIC,
            std::enable_if_t<BothDynamic, int> = 0>
  PTOVM_INLINE Tile(unsigned rows, unsigned cols) : RowMaskInternal(rows), ColMaskInternal(cols) {}

  template <bool OneDynamic = (ValidRow == DYNAMIC) != (ValidCol == DYNAMIC),
            std::enable_if_t<OneDynamic, int> = 0>
  PTOVM_INLINE Tile(unsigned extent)
      : RowMaskInternal(ValidRow == DYNAMIC ? extent : Rows),
        ColMaskInternal(ValidCol == DYNAMIC ? extent : Cols) {}

  PTOVM_INLINE TileDType &data() { return data_.value; }
  PTOVM_INLINE const TileDType &data() const { return data_.value; }

  // A static extent can be read in a constant expression, and without an object.
  template <int Valid = ValidRow, std::enable_if_t<Valid != DYNAMIC, int> = 0>
  PTOVM_INLINE static constexpr unsigned GetValidRow() {
    return Valid;
  }
  template <int Valid = ValidCol, std::enable_if_t<Valid != DYNAMIC, int> = 0>
  PTOVM_INLINE static constexpr unsigned GetValidCol() {
    return Valid;
  }
  template <int Valid = ValidRow, std::enable_if_t<Valid == DYNAMIC, long> = 0>
  PTOVM_INLINE unsigned GetValidRow() const {
    return RowMaskInternal;
  }
  template <int Valid = ValidCol, std::enable_if_t<Valid == DYNAMIC, long> = 0>
  PTOVM_INLINE unsigned GetValidCol() const {
    return ColMaskInternal;
  }

  PTOVM_INLINE void SetValidRow(unsigned rows) {
    static_assert(ValidRow == DYNAMIC, "only DYNAMIC valid rows can be set");
    RowMaskInternal = rows;
  }

  PTOVM_INLINE void SetValidCol(unsigned cols) {
    static_assert(ValidCol == DYNAMIC, "only DYNAMIC valid columns can be set");
    ColMaskInternal = cols;
  }

  PTOVM_INLINE void SetValidShape(unsigned rows, unsigned cols) {
    SetValidRow(rows);
    SetValidCol(cols);
  }

  PTOVM_INLINE DType GetValue(uint32_t offset) const {
    static_assert(Buffer == TileType::Vec, "the scalar unit reaches only Vec tiles");
    return data_.value[offset];
  }

  PTOVM_INLINE void SetValue(uint32_t offset, DType value) {
    static_assert(Buffer == TileType::Vec, "the scalar unit reaches only Vec tiles");
    data_.value[offset] = value;
  }

  PTOVM_INLINE bool GetKAligned() const { return kAligned_; }
  PTOVM_INLINE void SetKAligned(bool aligned) { kAligned_ = aligned; }

  PTOVM_INLINE void SetMadTF32Mode(RoundMode ties = RoundMode::CAST_ROUND) {
    ptovm_kit::issue("settf32mode", ties);
  }
  PTOVM_INLINE void ResetMadMode() { ptovm_kit::issue("settf32mode", 0); }

  PTOVM_INLINE long address() const { return (long)data_.value; }
  PTOVM_INLINE long validRows() const {
    return ValidRow == DYNAMIC ? long{RowMaskInternal} : ValidRow;
  }
  PTOVM_INLINE long validCols() const {
    return ValidCol == DYNAMIC ? long{ColMaskInternal} : ValidCol;
  }

  /// A tile of this type under the name of `named`, with any address and valid region.
  PTOVM_INLINE static ptovm_kit::Operand handle(const volatile void *named, long address, long rows,
                                                long cols) {
    constexpr const char *buffer = ptovm_kit::bufferWord(Buffer);
    constexpr const char *layout = ptovm_kit::layoutWord(Boxes, InBox);
    constexpr const char *pad = ptovm_kit::padWord(static_cast<PadValue>(Pad));
    constexpr const char *compact = ptovm_kit::compactWord(Compaction);
    constexpr long padBits = static_cast<uint32_t>(Pad) & (~0UL >> (64 - 8 * sizeof(Element)));
    return __ptovm_tile(__ptovm_name(named), buffer, ptovm_kit::elementWord<Element>, layout, Rows,
                        Cols, Rows, Cols, FractalBytes, pad,
                        isCustomPadValue(static_cast<PadValue>(Pad)) ? padBits : 0, address, rows,
                        cols, compact);
  }

  PTOVM_INLINE ptovm_kit::Operand asOperand() const {
    return handle(this, address(), validRows(), validCols());
  }

private:
  ptovm_kit::TileAddress<TileDType> data_;
  bool kAligned_ = false;
};

} // namespace pto
