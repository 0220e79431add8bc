// For instructions that the vendor's library addresses otherwise than their tiles' types say.
#pragma once

#include "toolkit.h"

namespace ptovm_kit {

/// The bytes of a Vec tile as a row-major tile of another type and shape.
template <typename Element, long Rows, long Cols, long Pitch = Cols, typename T>
PTOVM_INLINE Operand recast(const T &tile, long validRows = Rows, long validCols = Cols) {
  constexpr const char *buffer = bufferWord(T::Loc);
  return __ptovm_tile(__ptovm_name(&tile), buffer, elementWord<Element>, "nd", Rows, Cols, Rows,
                      Pitch, 512, "null", 0, tile.address(), validRows, validCols);
}

/// `tile` with the element type of `Like`, for instructions that only move bits.
template <typename Like, typename T>
PTOVM_INLINE Operand withElementsOf(const T &tile, long address) {
  using Element = typename Like::DType;
  static_assert(sizeof(Element) == sizeof(typename T::DType), "the elements must have one size");
  return pto::Tile<T::Loc, Element, T::Rows, T::Cols, T::BFractal, T::Rows, T::Cols, T::SFractal,
                   T::SFractalSize, T::PadVal>::handle(&tile, address, tile.validRows(),
                                                       tile.validCols());
}

template <typename Like, typename T>
PTOVM_INLINE Operand withElementsOf(const T &tile) {
  return withElementsOf<Like>(tile, tile.address());
}

/// A ConvTile has no valid columns.
template <typename T, typename = void>
constexpr bool hasDynamicColumns = false;
template <typename T>
constexpr bool hasDynamicColumns<T, decltype(void(T::ValidCol))> = T::ValidCol < 0;

/// Whether the types of all these tiles state their valid columns.
template <typename... Tiles>
PTOVM_INLINE Operand columnsOf() {
  return word("cols", "static dynamic", (hasDynamicColumns<Tiles> || ...));
}

/// The same, where the valid rows of the source must be stated too.
template <typename D, typename A>
PTOVM_INLINE Operand columnsAndRowsOf() {
  return word("cols", "static dynamic", (D::ValidCol | A::ValidCol | A::ValidRow) < 0);
}

/// As columnsOf, where it makes no difference between row-major tiles of one shape.
template <typename First, typename... Others>
PTOVM_INLINE Operand columnsIfUnlike() {
  constexpr bool areAlike = ((First::isRowMajor && Others::isRowMajor &&
                              First::Rows == Others::Rows && First::Cols == Others::Cols) &&
                             ...);
  return word("cols", "- dynamic",
              !areAlike && (First::ValidCol < 0 || ((Others::ValidCol < 0) || ...)));
}

/// A tmp tile, of which the library takes only the address. Its valid region may be anything.
/// Most instructions use it only on a2a3, and elsewhere it needs no address.
template <bool IsUsed = onA2A3, typename T>
PTOVM_INLINE Operand scratch(const T &tile) {
  return T::handle(&tile, IsUsed ? tile.address() : 0, T::Rows, T::Cols);
}

} // namespace ptovm_kit
