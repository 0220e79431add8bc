// What a2a3's library does with the vector mask in each instruction.
#pragma once

#include "interp/semantics/library_call.h"

namespace ptovm {

/// How much of the mask the library writes before it first computes. It restores that afterwards.
enum class OwnMask : uint8_t { Nothing, Lanes, LanesAndMode };

/// Empty if the instruction neither reads nor writes the mask.
std::optional<OwnMask> ownMaskOf(const LibraryCall &call);

/// Whether a mask that counts `count` elements has the instruction compute just its result.
bool isCountedExactly(const LibraryCall &call, uint64_t count);

/// The first `elements` lanes, or a count of so many.
struct LeftMask {
  bool counts;
  int64_t elements;
};

/// Empty unless the library returns without restoring the mask.
std::optional<LeftMask> maskLeftBy(const LibraryCall &call);

} // namespace ptovm
