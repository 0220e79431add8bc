// What a FIFO's entry must be like, and where its two ends must agree.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

/// The entry that the instruction makes of a tile, or takes one to be.
EntryForm entryFormOf(const Issue &issue, const TileValue &tile, bool isInRing);

/// Where one core's part of an entry lies in a slot in GM. The vendor's library packs the valid
/// elements row after row, so each end works this out from its own valid region.
struct RingPart {
  int64_t offset = 0; ///< In elements, as is the pitch.
  int64_t pitch = 0;
};
RingPart ringPartOf(const EntryForm &form, const Core &core);

/// Checks that the next entry fits its slot. Whichever end reaches it last compares the two.
void judgeEntry(const Issue &issue, uint8_t flag, int64_t slotBytes, const EntryForm &form);

} // namespace ptovm
