// Names the bytes that a finding is about.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// Elements of a tensor or of a tile by name, or else bytes of a scratchpad.
std::string describeBytes(const Machine &machine, Buffer buffer, ByteRange bytes,
                          std::optional<TileId> tile);

} // namespace ptovm
