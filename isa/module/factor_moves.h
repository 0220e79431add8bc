// The ways in which the vendor's library moves a matmul's factor out of a mat tile.
#pragma once

#include "isa/module/tile_type.h"
#include "isa/table/opcode.h"

namespace ptovm {

/// Whether each box is transposed on its way.
inline bool flipsBoxes(const TileType &to, const TileType &from) {
  return from.layout == (to.space == Space::Left ? Layout::ZN : Layout::NZ);
}

/// Whether a left factor is moved as one run, for a `tgemv`.
inline bool movesOneRun(const TileType &to, const TileType &from) {
  return to.space == Space::Left && from.shape.rows == 1 && from.layout != Layout::NZ;
}

/// Bytes are flipped only compactly, but for a2a3's `textract` to the left.
inline bool movesCompactly(const Profile &profile, Opcode opcode, const TileType &to,
                           const TileType &from) {
  return to.compaction == Compaction::Normal ||
         (flipsBoxes(to, from) && bitsOf(from.element) <= 8 &&
          (profile.isA5() || to.space != Space::Left || opcode == Opcode::TMov));
}

} // namespace ptovm
