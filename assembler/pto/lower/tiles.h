// The ops that make tiles and handles, and those that reach one element.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

/// The valid rows and columns of the type, or all of them where it says `?`.
ValidRegion validRegionOf(const Type &type);

/// A tile whose memory the IR does not describe, such as a parameter, so any shape will do.
TileId declareUnplacedTile(Lowering &lowering, const Type &type, llvm::StringRef name);

/// Defines the op's result as a tile that the caller binds. `valid` overrides the type's region.
TileId defineHandle(Lowering &lowering, const Op &op, llvm::ArrayRef<Use> valid = {});

/// An accumulator as a5's `tmov` and `tpush` read it when they leave its boxes behind: compact if
/// its type leaves the valid rows open, whatever else it says.
TileId accumulatorForRows(Lowering &lowering, const Use &use);

/// An index or an extent of the IR along `axis`, in elements: a 4-bit tile counts pairs.
Value inElements(Lowering &lowering, const TileType &tile, size_t axis, Value count);

} // namespace ptovm::ir
