// What the instructions that move tiles share.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// A part of a tile. It is an `out-of-bounds` fault if it leaves the tile's allocated shape.
Window windowInside(const Execution &execution, const TileValue &tile, Rect rect);

/// The part of its source that a `textract` takes for the destination at position `target`.
Rect extractedPart(const Instruction &instruction, llvm::ArrayRef<OperandValue> operands,
                   size_t target);

/// Copies between parts of two tiles of any layout. It is a `tile-overlap` if they share bytes
/// without being the same elements.
void copyBetweenTiles(Execution &execution, const Window &to, const Window &from);

/// Copies elements to a window of another type. `kind` is how the source counts as read.
void copyConverted(Execution &execution, const Window &to, const Window &from, AccessKind kind);

/// Copies to GM, or combines with it if the instruction says so.
void storeToGm(Execution &execution, const Window &to, const Window &from);

/// A host array that is reused from one instruction to the next, aligned for any vector.
class WorkArray {
public:
  /// What it held is lost.
  std::byte *bytes(int64_t size);
  template <typename T>
  T *of(int64_t count) {
    return reinterpret_cast<T *>(bytes(count * static_cast<int64_t>(sizeof(T))));
  }

private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  std::vector<Line> lines_;
};

} // namespace ptovm
