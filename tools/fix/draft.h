// A source file that is being edited, in the way that suits its language.
#pragma once

#include "tools/fix/block_draft.h"

#include <variant>

namespace ptovm {

/// `LineDraft` and `BlockDraft` say what its members mean.
class Draft {
public:
  /// `text` comes from a `SavedText`, and `spelling` is that of its language.
  /// Only a language that has blocks takes `headers`: the source map's files from the second on.
  Draft(llvm::StringRef text, const Spelling &spelling, llvm::ArrayRef<std::string> headers = {});

  const Spelling &spelling() const { return *spelling_; }
  /// The program, and then its headers.
  std::vector<std::string> texts() const;
  std::string text() const { return texts().front(); }
  /// Whether the line is in one of its texts.
  bool holds(const SourceMap &sources, LocationId location) const;
  LineId lineAt(const SourceLocation &location) const;
  size_t originalLineCount() const;
  LineId nextLineId() const;

  bool canAddBeside(LineId anchor) const;
  std::optional<LineId> endOfRound(LineId line) const;
  LineId add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements);
  bool canRemove(LineId line) const;
  bool canReplace(LineId line) const;
  void remove(LineId line);

  std::vector<AddedLines> additions() const;
  size_t addedLineCount() const;
  size_t removedCount() const;

private:
  using Either = std::variant<LineDraft, BlockDraft>;

  const Spelling *spelling_;
  size_t fileCount_;
  Either draft_;
};

} // namespace ptovm
