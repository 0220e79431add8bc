// The bytes that the vendor's library uses for itself: parts of a tmp, or the reserved end of vec.
// ptovm computes without them, so they matter only to the checker.
#pragma once

#include "interp/semantics/execution.h"
#include "interp/semantics/library_call.h"

namespace ptovm {

/// Rows of scratch bytes, from `offset` bytes into the tmp.
struct ScratchRows {
  int64_t rowBytes = 0;
  int64_t rows = 1;
  int64_t pitch = 0;
  int64_t offset = 0;

  int64_t end() const { return offset + (rows - 1) * pitch + rowBytes; }
};

struct ScratchUse {
  llvm::SmallVector<ScratchRows, 2> parts;
  /// The library returns at once if the rows of the tmp are shorter than these.
  bool givesUpIfNarrow = false;
  /// The library goes past the end of the tmp by design, however large that is.
  bool passesEnd = false;
  /// A source that may lie in these bytes, since it is read before they are written.
  std::optional<TileId> spared;
};

/// The bytes from one row of the tmp to the next. Zero without a tmp.
int64_t tmpPitchOf(const LibraryCall &call);

#define SCRATCH(id, ...) ScratchUse scratch##id(const LibraryCall &call);
#include "isa/table/device_rules.def"

/// After the work: checks the size of its tmp, and that no operand lies in the scratch bytes, and
/// records that they hold garbage.
void useScratch(Execution &execution, const LibraryCall &call, const Footprint &footprint);

/// Records what a pass touches.
void recordPass(const Execution &execution, const LibraryCall &call, const InnerStep &pass,
                Footprint &footprint);

} // namespace ptovm
