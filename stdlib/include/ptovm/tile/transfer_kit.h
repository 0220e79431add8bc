// What the moves of tiles share: handles with other extents, and the options of the fixpipe.
#pragma once

#include "../units.h"
#include "toolkit.h"

namespace ptovm_kit {

PTOVM_INLINE constexpr long lesser(long a, long b) { return a < b ? a : b; }
PTOVM_INLINE constexpr long greater(long a, long b) { return a < b ? b : a; }

/// How many elements fill a block of 32 bytes.
template <typename Element>
inline constexpr long perBlock = 256 / elementBits<Element>;

template <typename T>
inline constexpr bool isNd = T::isRowMajor && !T::isBoxedLayout;
template <typename T>
inline constexpr bool isDn = !T::isRowMajor && !T::isBoxedLayout;
template <typename T>
inline constexpr bool isNz = pto::is_Nz_layout<T>::value;
template <typename T>
inline constexpr bool isZn = pto::is_Zn_layout<T>::value;
/// The cube keeps a single row in one run, whatever boxes its tile declares.
template <typename T>
inline constexpr bool isBoxedRow = T::Rows == 1 && pto::is_Zz_layout<T>::value;

/// The tile with another valid region, and if need be with other elements, extents or padding.
template <typename T, typename Element = typename T::DType, long Rows = T::Rows,
          long Cols = T::Cols, pto::PadValue Pad = pto::PadValue(T::PadVal),
          pto::CompactMode Compact = T::Compact>
PTOVM_INLINE Operand region(const T &tile, long rows, long cols) {
  constexpr const char *buffer = bufferWord(T::Loc);
  constexpr const char *layout = isBoxedRow<T> ? "nd" : layoutWord(T::BFractal, T::SFractal);
  constexpr const char *pad = padWord(Pad);
  constexpr const char *compact = compactWord(Compact);
  constexpr long padBits = pto::isCustomPadValue(Pad)
                               ? pto::getCustomPadBits(Pad) & (~0UL >> (64 - 8 * sizeof(Element)))
                               : 0;
  return __ptovm_tile(__ptovm_name(&tile), buffer, elementWord<Element>, layout, Rows, Cols, Rows,
                      Cols, T::SFractalSize, pad, padBits, tile.address(), rows, cols, compact);
}

/// An accumulator as a5's TMOV and TPUSH read it when they leave its boxes behind: compact if its
/// valid rows are DYNAMIC, whatever its type says.
template <typename T>
PTOVM_INLINE Operand accumulatorForRows(const T &tile, long rows, long cols) {
  return region < T, typename T::DType, T::Rows, T::Cols, pto::PadValue::Null,
         T::ValidRow == pto::DYNAMIC ? pto::CompactMode::Normal
                                     : pto::CompactMode::Null > (tile, rows, cols);
}

template <typename T>
PTOVM_INLINE Operand validRegion(const T &tile) {
  return region(tile, tile.validRows(), tile.validCols());
}

/// Where a burst starts: `offset` bytes into a tile of any kind.
template <typename T>
PTOVM_INLINE Operand byteOf(const T &tile, long offset = 0) {
  constexpr const char *buffer = bufferWord(T::Loc);
  return __ptovm_tile(__ptovm_name(&tile), buffer, "u8", "nd", 1, 32, 1, 32, 512, "null", 0,
                      tile.address() + offset, 1, 32);
}

/// A view under the name of `tensor`, from `offset` of its elements on.
template <typename Element, typename Global>
PTOVM_INLINE Operand viewOf(const Global &tensor, const char *layout, Operand shape,
                            Operand strides, long offset = 0) {
  return __ptovm_view(__ptovm_name(&tensor), elementWord<Element>, layout, tensor.data() + offset,
                      shape, strides);
}

/// The template argument of type `Choice` among `Choices`, or else that type's zero.
template <typename Choice, auto... Choices>
inline constexpr Choice chosen =
    Choice((0 + ... + (isOneOf<decltype(Choices), Choice> ? int(Choices) : 0)));

template <typename Phase>
PTOVM_INLINE Operand unitOption(Phase phase) {
  return word("unit", "- - partial final", phase);
}

/// a2a3's library drops the hint of a store.
template <auto... Choices>
inline constexpr bool bypassesL2 =
    chosen<pto::TLoadL2Hint, Choices...> >= pto::TLoadL2Hint::NotAllocKeep ||
    (onA5 && chosen<pto::TStoreL2Hint, Choices...> == pto::TStoreL2Hint::NotAllocClean);

struct NoScale {};

template <auto... Choices, typename... Operands>
PTOVM_INLINE void issueWithChoices(const char *mnemonic, const Operands &...operands) {
  constexpr auto cores = chosen<pto::AccToVecMode, Choices...>;
  constexpr bool namesCores = (... || isOneOf<decltype(Choices), pto::AccToVecMode>);
  if constexpr (namesCores && cores <= pto::AccToVecMode::SingleModeVec1)
    issue(mnemonic, operands..., word("relu", "- +", chosen<pto::ReluPreMode, Choices...>),
          unitOption(chosen<pto::STPhase, Choices...>), option("sub", int(cores)));
  else
    issue(mnemonic, operands..., word("relu", "- +", chosen<pto::ReluPreMode, Choices...>),
          unitOption(chosen<pto::STPhase, Choices...>), word("split", "- - rows cols", cores),
          word("add", "- +", chosen<pto::AtomicType, Choices...>),
          l2Option(bypassesL2<Choices...>));
}

/// A move out of an accumulator. `scale` is a quantisation word, a table of them or `NoScale`, and
/// `origin` is a row and a column, or nothing.
template <auto... Choices, typename Scale, typename... Origin>
PTOVM_INLINE void issueFixpipe(const char *mnemonic, const char *withTable, Operand to,
                               Operand from, const Scale &scale, Origin... origin) {
  if constexpr (isOneOf<Scale, NoScale>)
    issueWithChoices<Choices...>(mnemonic, to, from, origin...);
  else if constexpr (isOneOf<Scale, uint64_t>)
    issueWithChoices<Choices...>(mnemonic, to, from, origin..., scale, word("mode", "quant", 0));
  else
    issueWithChoices<Choices...>(withTable, to, from, scale, origin...);
}

} // namespace ptovm_kit
