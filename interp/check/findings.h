// The checker's findings, once for each code and pair of source lines.
#pragma once

#include "interp/engine/machine.h"

#include <map>
#include <tuple>

namespace ptovm {

/// One execution of an instruction, as a finding shows it.
struct Party {
  CoreId core{};
  Pipe pipe = Pipe::S;
  CodeIndex instruction{};
};

Site siteOf(const Machine &machine, Party party, std::string label);

class Findings {
public:
  const Diagnostics &all() const { return state_->diagnostics; }

  /// Counts a meeting of two instructions, in either order; a finding about one names it twice.
  /// Returns the finding's position if it is the first on these lines, and only then calls `make`.
  std::optional<size_t> report(const Module &module, Code code, CodeIndex first, CodeIndex second,
                               llvm::function_ref<Diagnostic()> make);
  void addSite(size_t position, Site site);

private:
  struct State {
    Diagnostics diagnostics;
    std::map<std::tuple<Code, CodeIndex, CodeIndex>, size_t> byInstructions;
    std::map<std::tuple<Code, std::string, std::string>, size_t> byLines;
  };

  Shared<State> state_;
};

} // namespace ptovm
