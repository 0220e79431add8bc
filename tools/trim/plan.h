// Chooses the edits to one version of a text that the proofs allow.
#pragma once

#include "tools/trim/builds.h"
#include "tools/trim/trim_file.h"

namespace ptovm::trim {

struct Edit {
  using Name = std::pair<Unit, bool>;

  Unit removed;
  std::vector<std::string> replacement; ///< Of a barrier that is narrowed.

  bool narrows() const { return !replacement.empty(); }
  Name name() const { return {removed, narrows()}; }
  void applyTo(Draft &draft) const;
};

struct Plan {
  /// All narrow, or none does. Any of them may be left out.
  std::vector<Edit> edits;
  std::vector<KeptStatement> kept;
};

Plan planEdits(const Version &version, llvm::ArrayRef<std::string> paths,
               const std::set<Edit::Name> &failed);

} // namespace ptovm::trim
