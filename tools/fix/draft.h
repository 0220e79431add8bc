// A source file that is being edited, in the way that suits its language.
#pragma once

#include "tools/fix/block_draft.h"

#include <variant>

namespace ptovm {

/// `LineDraft` and `BlockDraft` say what its members mean.
class Draft {
public:
  /// `text` comes from a `SavedText`, and `spelling` is that of its language.
  Draft(llvm::StringRef text, const Spelling &spelling);

  const Spelling &spelling() const { return *spelling_; }
  std::string text() const;
  LineId lineAt(const SourceLocation &location) const;
  size_t originalLineCount() const;
  LineId nextLineId() const;

  bool canAddBeside(LineId anchor) const;
  std::optional<LineId> endOfRound(LineId line) const;
  LineId add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements);
  bool canRemove(LineId line) const;
  void remove(LineId line);

  std::vector<AddedLines> additions() const;
  size_t addedLineCount() const;
  size_t removedCount() const;

private:
  using Either = std::variant<LineDraft, BlockDraft>;

  const Spelling *spelling_;
  Either draft_;
};

} // namespace ptovm
