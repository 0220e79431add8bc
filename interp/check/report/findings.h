// The checker's findings, once for each code and pair of source lines.
#pragma once

#include "interp/check/clock/party.h"
#include "interp/engine/machine.h"
#include "isa/analysis/free_flags.h"

#include <map>
#include <tuple>

namespace ptovm {

Site siteOf(const Machine &machine, Party party, std::string label);

enum class FindingId : uint32_t {};

/// The pairs of lines in a generated program can be far more than anyone reads, or memory holds.
inline constexpr size_t maxFindingsOfCode = 1000;

class Findings {
public:
  const Diagnostics &all() const { return state_->diagnostics; }

  /// Counts a meeting of two instructions, in either order. Returns the finding if it is the first
  /// on these lines, and only then calls `make`. A code that has `maxFindingsOfCode` gets no more.
  std::optional<FindingId> report(const Module &module, Code code, CodeIndex first,
                                  CodeIndex second, llvm::function_ref<Diagnostic()> make);
  /// For a finding about one instruction.
  void report(const Module &module, Code code, CodeIndex instruction,
              llvm::function_ref<Diagnostic()> make) {
    report(module, code, instruction, instruction, make);
  }
  Diagnostic &edit(FindingId finding) { return state_.edit().diagnostics[indexOf(finding)]; }
  /// For the advice of a finding that is being made.
  FreeFlags &freeFlags() { return state_.edit().freeFlags; }

private:
  struct State {
    Diagnostics diagnostics;
    std::map<std::tuple<Code, CodeIndex, CodeIndex>, FindingId> byInstructions;
    std::map<std::tuple<Code, std::string, std::string>, FindingId> byLines;
    std::map<Code, size_t> countOfCode;
    FreeFlags freeFlags;
  };

  Shared<State> state_;
};

} // namespace ptovm
