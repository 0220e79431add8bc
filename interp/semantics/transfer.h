// Moves elements between two windows, in the longest runs that both layouts allow.
#pragma once

#include "interp/state/global_memory.h"
#include "interp/state/window.h"

namespace ptovm {

/// The bytes behind a window.
struct Backing {
  std::byte *host = nullptr; ///< A scratchpad or a dense array, from its first byte.
  GmPages *gm = nullptr;     ///< Otherwise.
};

/// The windows have one extent and one element size, do not overlap, and are not both in GM.
void transfer(const Window &to, Backing toBytes, const Window &from, Backing fromBytes);

/// A packed row-major array with the extent and type of `like`.
Window denseWindowLike(const Window &like);

} // namespace ptovm
