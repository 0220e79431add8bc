// The statements of a draft that hold the synchronisation of one build of it.
#pragma once

#include "tools/fix/draft.h"
#include "tools/trim/proof/module_proof.h"

namespace ptovm::trim {

class Statements {
public:
  struct Statement {
    LocationId location{};
    std::vector<CodeIndex> steps;
    /// It does something else too, or the draft cannot take it out.
    bool isPinned = false;
    bool isShared = false; ///< With code that this build leaves out.
  };

  /// `paths` are those of the draft's files.
  Statements(const ModuleProof &proof, const Draft &draft, llvm::ArrayRef<std::string> paths);

  const std::map<LineId, Statement> &all() const { return statements_; }
  /// Empty if this build lacks the statement.
  llvm::ArrayRef<CodeIndex> stepsOf(LineId line) const;
  /// The statement that spells the step, and then the uses of macros and functions around that.
  llvm::ArrayRef<LineId> around(CodeIndex step) const;

private:
  std::map<LineId, Statement> statements_;
  std::map<CodeIndex, std::vector<LineId>> around_;
};

} // namespace ptovm::trim
