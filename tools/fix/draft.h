// A source file with lines added to it. Every byte of the original is kept as it was saved.
#pragma once

#include "isa/module/sync_text.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace ptovm {

/// Names a line of a draft however many are added around it.
enum class LineId : uint32_t {};
/// Added lines that stand or fall together, as the set and the wait of a flag do.
enum class PatchId : uint32_t {};

class Draft {
public:
  /// `text` comes from a `SavedText`.
  Draft(llvm::StringRef text, Dialect dialect);

  Dialect dialect() const { return dialect_; }
  std::string text() const;
  /// By its number in `text()`, from 1.
  LineId lineAt(uint32_t number) const;
  size_t originalLineCount() const { return originalLines_; }
  /// Every line that is added from now on has this id or a higher one.
  LineId nextLineId() const { return LineId{nextId_}; }

  /// Adds statements next to the one that starts on a line, and indented like it. Returns the last.
  LineId add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements);
  void remove(PatchId patch);
  /// From the top of the file down.
  std::vector<PatchId> patches() const;
  size_t addedLineCount() const { return lines_.size() - originalLines_; }

private:
  struct Line {
    LineId id{};
    std::optional<PatchId> patch; ///< Empty for an original line.
    std::string text;
    std::string ending;
    /// The labels that stand before an original line's statement, and the blanks after them.
    size_t labelBytes = 0;
    /// An added line that lies between those labels and their statement.
    bool followsLabels = false;
  };

  void forEachOutputLine(
      llvm::function_ref<void(const Line &, llvm::StringRef text, llvm::StringRef ending)> visit)
      const;
  std::string indentationAt(size_t position) const;
  size_t endOfStatement(size_t position) const;

  Dialect dialect_;
  std::string usualEnding_ = "\n";
  std::vector<Line> lines_;
  size_t originalLines_ = 0;
  uint32_t nextId_ = 0;
};

} // namespace ptovm
