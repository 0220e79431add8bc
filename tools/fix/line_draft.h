// A source file with statements added to it and taken out of it. Every other byte of the original
// is kept as it was saved.
#pragma once

#include "isa/module/spelling.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>
#include <vector>

namespace ptovm {

/// Names a line of a draft however many are added or removed around it.
enum class LineId : uint32_t {};
/// Added lines that stand or fall together, as the set and the wait of a flag do.
using AddedLines = std::vector<LineId>;

class LineDraft {
public:
  /// `text` comes from a `SavedText`, and `spelling` is that of its language.
  LineDraft(llvm::StringRef text, const Spelling &spelling);

  std::string text() const;
  /// `location` is in `text()`.
  LineId lineAt(const SourceLocation &location) const;
  size_t originalLineCount() const { return originalLines_; }
  /// Every line that is added from now on has this id or a higher one.
  LineId nextLineId() const { return LineId{nextId_}; }

  /// What ends each round of a loop, if `line` starts one whose end the language lists.
  std::optional<LineId> endOfRound(LineId line) const;
  /// Adds statements next to the one that starts on a line, and indented like it. Returns the last.
  LineId add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements);
  /// Whether a statement starts on the line, and no other on any line of that statement.
  bool canRemove(LineId line) const;
  /// Takes out such a statement. Its labels and the comment after it stay, and an empty line goes.
  void remove(LineId line);

  /// From the top of the file down.
  std::vector<AddedLines> additions() const;
  size_t addedLineCount() const;
  /// Of the original's statements.
  size_t removedCount() const { return removed_; }

private:
  /// The statements that start on one line.
  struct Statements {
    size_t count = 0;
    size_t begin = 0;    ///< Of the first, in bytes.
    size_t lastLine = 0; ///< How many original lines further down the last one ends.
    size_t end = 0;      ///< On that line.
    bool isDirective = false;
    bool endsBlock = false; ///< What is added beside it goes inside the block.
    std::optional<LineId> endOfRound;
  };
  struct Line {
    LineId id{};
    /// The first of the lines that were added with it. Empty for an original line.
    std::optional<LineId> addition;
    std::string text;
    std::string ending;
    Statements statements;
    /// The labels that stand before an original line's statement, and the blanks after them.
    size_t labelBytes = 0;
    /// An added line that lies between those labels and their statement.
    bool followsLabels = false;
  };

  void findStatements();
  void forEachOutputLine(
      llvm::function_ref<void(const Line &, llvm::StringRef text, llvm::StringRef ending)> visit)
      const;
  size_t positionOf(LineId line) const;
  std::string indentationAt(size_t position) const;

  const Spelling *spelling_;
  std::string usualEnding_ = "\n";
  bool endsOpen_ = false; ///< The last line has no ending.
  std::vector<Line> lines_;
  mutable std::vector<LineId> outputLines_; ///< One for each line of `text`, once it is asked for.
  size_t originalLines_ = 0;
  size_t removed_ = 0;
  uint32_t nextId_ = 0;
};

} // namespace ptovm
