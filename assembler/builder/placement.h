#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Gives each of `tiles` the lowest address that is clear of all other tiles and of reserved bytes.
/// One that finds no room is reported, and stays a handle.
void placeTiles(Module &module, llvm::ArrayRef<TileId> tiles, Diagnostics &diagnostics);

} // namespace ptovm
