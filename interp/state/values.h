// Operands as they stand at issue: every register read, every address known.
#pragma once

#include "interp/state/overhang.h"
#include "isa/module/module.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <variant>

namespace ptovm {

/// The address of a handle that no instruction has bound yet.
inline constexpr int64_t unboundAddress = INT64_MIN / 2;

/// Keeps later arithmetic from overflowing. Such an address is out of bounds when it is used.
inline int64_t clampTileAddress(int64_t address) {
  return std::clamp(address, -maxTensorBytes, maxTensorBytes);
}

struct TileValue {
  TileId id{}; ///< For its name.
  TileType type;
  CoreId owner{}; ///< Whose scratchpad; a5's fixpipe can write another core's.
  int64_t address = 0;
  Extent valid;
  int64_t row = 0; ///< With `col`, the element that a `cell` operand names.
  int64_t col = 0;
  Overhangs overhangs;
  bool isShaped = false; ///< The shape in `type` was given at run time.

  Buffer buffer() const { return {owner, type.space}; }
  ByteRange span() const { return {address, address + type.spanBytes()}; }
  /// The byte in which an element starts.
  int64_t addressOf(int64_t atRow, int64_t atCol) const {
    return address + (type.matrixLayout().offset(atRow, atCol) * bitsOf(type.element) >> 3);
  }
};

struct Dimension {
  int64_t extent = 1;
  int64_t stride = 0; ///< In elements.

  bool operator==(const Dimension &) const = default;
};

struct TensorValue {
  GmAddress address;
  ElementType type = ElementType::U8;
  Layout layout = Layout::ND;
  /// Outermost first. A single index leaves a dimension of extent 1.
  llvm::SmallVector<Dimension, maxDimensions> dimensions;
  /// An element stands for an origin: `dimensions` then holds what lies from it to the far corner,
  /// without the dimensions that have extent 1 in the whole tensor.
  bool isOrigin = false;
  /// A 4-bit tensor that starts in the high half of the byte at `address`.
  bool startsAtOddNibble = false;
  Overhangs overhangs;

  int64_t elementCount() const;
  /// How many elements from `address` one lies, counted in row-major order.
  int64_t offsetOf(int64_t flatIndex) const;
  GmAddress addressOf(int64_t flatIndex) const {
    return address + (offsetOf(flatIndex) * bitsOf(type) >> 3);
  }
  /// Moves the start.
  void advance(int64_t elements);
  /// Keeps `length` indices of one dimension from `start`, all of which it has.
  void narrow(size_t axis, int64_t start, int64_t length);
  /// How many elements, in row-major order, share each index of a dimension.
  int64_t elementsPerIndex(size_t axis) const;
  /// Such as `4 x 64`.
  std::string shapeText() const;
};

using ScalarList = llvm::SmallVector<Scalar, 4>;

/// Empty for an operand that is absent, written, or fixed in the instruction itself.
using OperandValue = std::variant<std::monostate, Scalar, TileValue, TensorValue, ScalarList>;

/// Configuration registers, which a pipe instruction sees as they were at its issue.
enum class Latch : uint8_t {
  QuantTable, ///< One more than the table's address in the fixpipe buffer; 0 if none is named.
  QuantScalar,
  FmatrixA,
  FmatrixB,
  Img2colRepeatA,
  Img2colRepeatB,
  Img2colStrideA, ///< One more than `dstride=`; 0 if none was given.
  Img2colStrideB,
  Img2colPaddingA,
  Img2colPaddingB,
  Tf32Mode, ///< The operand of the last `settf32mode`.
};
using Latches = std::array<int64_t, 11>;

} // namespace ptovm
