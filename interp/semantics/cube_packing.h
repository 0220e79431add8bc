// Where the boxes of the cube's operands lie. The hardware knows no tiles: each instruction works
// the pitch out anew, from m, k and n, from a valid region or from a shape.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// Gives a compact accumulator or factor the pitch of its valid region.
void applyCompaction(TileValue &tile);

/// Gives each operand in a cube buffer the layout and pitch with which a card runs this work.
void packCubeOperands(const Profile &profile, Work &work);

enum class PackingUse : uint8_t { Reads, Writes };

/// Tells the checker with which pitch a part of such a tile is accessed.
void recordPacking(Execution &execution, const TileValue &tile, Rect part, PackingUse use);

} // namespace ptovm
