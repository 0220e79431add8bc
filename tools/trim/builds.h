// The proofs for all builds of one version of a text, asked about its statements.
#pragma once

#include "tools/trim/statements.h"
#include "tools/trim/trials.h"

namespace ptovm::trim {

/// Statements that go together, as the sets and the waits of a flag do.
using Unit = std::set<LineId>;

/// Which statement stands for a step that lies in a macro or a function.
enum class Level : uint8_t { Use, Body };

/// A copy has changes of its own.
class Builds {
public:
  Builds(const Version &version, llvm::ArrayRef<std::string> paths);

  /// Of the build that was asked for.
  const ModuleProof &given() const { return proofs_.front(); }
  const Statements &statements() const { return statements_->front(); }

  /// The statement for a step of the given build, unless it has none that could go.
  std::optional<LineId> lineOf(CodeIndex step, Level level) const { return lineOf(0, step, level); }
  /// With all that must go if the statement does. Empty if one of those cannot.
  std::optional<Unit> unitOf(LineId line, Level level) const;

  struct Objection {
    /// For the user. Empty if the given run plainly needs the statements.
    std::string reason;
    /// The flags and barriers that would answer it. Empty if none would.
    std::set<Handover> remedies;
  };
  /// Against putting `replacement` in place of each statement. Only with `wantsRemedies` does it
  /// look for all of those.
  std::optional<Objection> objectionTo(const Unit &unit, const Handovers &replacement = {},
                                       bool wantsRemedies = false) const;
  void apply(const Unit &unit, const Handovers &replacement = {});
  /// An id for a new flag in place of a statement.
  std::optional<uint8_t> freeIdAt(LineId line, Handover pipes) const;

private:
  std::optional<LineId> lineOf(size_t build, CodeIndex step, Level level) const;
  Change changeOf(size_t build, const Unit &unit, const Handovers &replacement) const;
  std::optional<std::string> whyUnprovable(const Unit &unit) const;

  const Version *version_;
  std::vector<ModuleProof> proofs_;
  std::shared_ptr<const std::vector<Statements>> statements_;
};

} // namespace ptovm::trim
