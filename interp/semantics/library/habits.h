// What the vendor's library does in a vector instruction besides, or instead of, what the
// instruction says. Each function here applies rows of vector_rules.def or irregular_rules.def.
#pragma once

#include "interp/semantics/execution.h"
#include "interp/semantics/library_call.h"
#include "isa/table/device_rules.h"

namespace ptovm {

/// Runs once an instruction that its rule names is complete, on the profiles that have the rule.
struct LibraryHabit {
  DeviceRule rule;
  void (*apply)(Execution &execution);
};

llvm::ArrayRef<LibraryHabit> layoutHabits();
llvm::ArrayRef<LibraryHabit> elementwiseHabits();
llvm::ArrayRef<LibraryHabit> broadcastHabits();
llvm::ArrayRef<LibraryHabit> irregularHabits();
llvm::ArrayRef<LibraryHabit> spillHabits();

void applyLibraryHabits(Execution &execution);

inline int64_t elementsIn(int64_t bytes, const TileValue &tile) {
  return bytes * 8 / bitsOf(tile.type.element);
}

/// Of an instruction with one source tile, which may stand after its scalar.
inline const TileValue &soleSourceOf(const Execution &execution) {
  return execution.tile(execution.isTile(1) ? 1 : 2);
}

/// In elements. The library steps by one through any tile that is not row-major.
int64_t rowStrideOf(const TileValue &tile);

inline int64_t rowStrideBytesOf(const TileValue &tile) {
  return bytesOf(tile.type.element, rowStrideOf(tile));
}

/// From the first element of a tile to the last of its top-left `extent`.
inline int64_t lastOffsetIn(const TileValue &tile, Extent extent) {
  return extent.empty() ? 0 : (extent.rows - 1) * rowStrideOf(tile) + extent.cols - 1;
}

/// Whether the library knows, as it is compiled, that the tile's valid rows have no gaps.
bool hasStaticWholeRows(const Execution &execution, const TileValue &tile);

std::string describeWrongPitch(const Execution &execution, const TileValue &read,
                               const TileValue &like);

/// The position of the source that a broadcast of two sources spreads.
inline size_t spreadOperandOf(const Execution &execution) {
  return spreadsSecondSource(execution.libraryCall()) ? 2 : 1;
}

} // namespace ptovm
