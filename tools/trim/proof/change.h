// A change to a module's synchronisation, and what could be lost by it.
#pragma once

#include "isa/table/hardware.h"

#include <map>

namespace ptovm::trim {

/// A set and its wait from one pipe to another, or a barrier if both are the same.
using Handover = std::pair<Pipe, Pipe>;
using Handovers = std::vector<Handover>;

/// What takes the place of each of some instructions; mostly nothing.
using Change = std::map<CodeIndex, Handovers>;

/// Why something stays although no run may need it.
enum class Doubt : uint8_t { None, LeftOut, Unreached, Overlap, OtherCores };

/// An order that a change would take away.
struct Loss {
  CodeIndex earlier{};
  CodeIndex later{};
  /// What would restore it. Empty if no flag can.
  std::optional<Handover> remedy;
  Doubt doubt = Doubt::None;
};

using Losses = std::vector<Loss>;

} // namespace ptovm::trim
