// The way that each core took in the REPL, where typed instructions send it aside and the user may
// leave before the end.
#pragma once

#include "interp/state/core.h"

namespace ptovm {

struct CoreItinerary {
  struct Jump {
    uint64_t after = 0; ///< In instructions of the core, with each `halt`, as is `length`.
    CodeIndex pc{};
    Core::Status status{};
  };

  std::vector<Jump> jumps;
  uint64_t length = 0;
};

using Itinerary = IdVector<CoreId, CoreItinerary>;

} // namespace ptovm
