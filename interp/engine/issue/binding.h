// Moves the tile or view at a position of the instruction's form, and says what it overhangs there.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

void bindTile(const Issue &issue, size_t position, int64_t address,
              llvm::ArrayRef<Overhang> overhangs = {});
void bindView(const Issue &issue, size_t position, GmAddress address,
              llvm::ArrayRef<Overhang> overhangs = {});

} // namespace ptovm
