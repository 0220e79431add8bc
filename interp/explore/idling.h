// What a core would do if it ran on alone. A poll that fails changes nothing that the next round
// does not overwrite, so the search over schedules can treat its loop as one wait.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

struct Idling {
  enum class Kind : uint8_t {
    Unknown, ///< It may be in a longer loop, which only the machine's own search finds.
    Leaving, ///< It soon writes, halts, has to wait, or comes into a loop as below.
    Polling, ///< Until GM changes, it reads one place again and again, and gets nowhere.
  };

  Kind kind = Kind::Unknown;
  size_t turnsToRead = 0; ///< Of a poll, up to and with its next read.
};

/// Of a core that can issue.
Idling idlingOf(const Machine &machine, CoreId core);

} // namespace ptovm
