// Guesses where the lost half of a pair stood. Only a run can tell which guess is right.
#pragma once

#include "isa/module/phrasebook.h"

namespace ptovm {

struct Restoration {
  CodeIndex partner{};               ///< The half that is there.
  std::vector<Insertion> insertions; ///< At one place, and one for each id.
  LocationId line{};                 ///< That place in the main file.
  bool isAtEdge = false; ///< The first tokens of a loop, or the waits that take its last.
};

/// Whether two steps are halves of one flag or mutex, whatever their ids.
bool sharePipes(const SyncStep &a, const SyncStep &b);

/// The likeliest first. The races among `findings` show what the lost half guarded.
std::vector<Restoration> guessRestorations(const Module &module, const Phrasebook &phrases,
                                           const Unmatched &unmatched, const Diagnostics &findings);

} // namespace ptovm
