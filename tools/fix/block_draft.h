// A draft of a language whose statements nest, and need not have lines of their own.
#pragma once

#include "tools/fix/line_draft.h"

#include <memory>

namespace ptovm {

/// Its members mean what those of `LineDraft` do, but a `LineId` names a statement. A new statement
/// gets a line of its own if its anchor has one, and a body without braces gets them.
class BlockDraft {
public:
  /// Each text has the position of its file in the source map.
  BlockDraft(llvm::ArrayRef<std::string> texts, const Spelling &spelling);

  std::vector<std::string> texts() const;
  /// The innermost statement at a place of `texts()`.
  LineId lineAt(const SourceLocation &location) const;
  size_t originalLineCount() const { return original_->statements.size(); }
  LineId nextLineId() const { return LineId{nextId_}; }

  bool canAddBeside(LineId anchor) const;
  /// What ends each round of a loop, if `line` is one.
  std::optional<LineId> endOfRound(LineId line) const;
  LineId add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements);
  /// Whether it is a call and nothing more.
  bool canRemove(LineId line) const;
  /// The same, even if it is a body without braces. `remove` then leaves `{}`.
  bool canReplace(LineId line) const;
  void remove(LineId line);

  std::vector<AddedLines> additions() const;
  size_t addedLineCount() const { return added_.size(); }
  size_t removedCount() const { return removed_.size(); }

private:
  struct File {
    size_t offset = 0;
    std::string ending = "\n";
    std::string indentUnit;
  };
  struct Original {
    std::string text;     ///< Of all files, with one more LF after each.
    std::string readable; ///< The same bytes, with LF in place of a lone CR.
    std::vector<File> files;
    std::vector<SourceStatement> statements; ///< In `readable`.
  };
  struct Added {
    LineId id{};
    LineId addition{}; ///< The first of those that were added with it.
    size_t beside = 0; ///< An original statement.
    Insertion::Place place{};
    std::string text;
  };
  /// Text in place of some bytes of the original, or of none.
  struct Splice {
    size_t offset = 0;
    size_t erased = 0;
    std::string text;
    std::optional<LineId> line;
    /// Among those at one offset: what closes statements, from the inside out, and then the others.
    ptrdiff_t order = 0;
  };
  struct Rendering {
    std::string text;
    std::vector<Splice> splices;

    size_t startOf(const File &file) const;
  };

  const SourceStatement *originalOf(LineId line) const;
  size_t offsetOf(const char *place) const;
  const File &fileOf(const char *place) const;
  llvm::StringRef lineBefore(const char *place) const;
  llvm::StringRef lineAfter(const char *place) const;
  std::string indentationAt(const char *place) const;
  bool hasOwnLines(const SourceStatement &statement) const;
  void spliceAround(size_t statement, std::vector<Splice> &splices) const;
  Splice removalOf(size_t index, bool isReplaced) const;
  /// Whether the removal of a statement would leave its label before a `}`, where none may stand.
  bool leavesLabelLast(size_t index) const;
  Rendering render() const;

  std::shared_ptr<const Original> original_;
  std::vector<Added> added_;
  std::vector<size_t> removed_;
  uint32_t nextId_ = 0;
};

} // namespace ptovm
