// Where a line can be added to a stretch of code, seen from one of its instructions.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// A section or a function.
struct CodeRange {
  CodeIndex begin{};
  CodeIndex end{};

  bool contains(CodeIndex index) const { return begin <= index && index < end; }
  bool operator==(const CodeRange &) const = default;
};

/// Every section, and then every function.
std::vector<CodeRange> codeRangesOf(const Module &module);

/// Empty in a function.
std::optional<CoreKind> coreThatRuns(const Module &module, CodeIndex instruction);

/// From the first instruction of each loop to its last, the smallest loop first.
std::vector<CodeRange> loopsIn(const Module &module, CodeRange range);
/// Whether it can run again before its section or function ends.
bool isInLoop(const Module &module, CodeIndex instruction);
std::optional<CodeRange> innermost(llvm::ArrayRef<CodeRange> loops, CodeIndex index);

struct Place {
  /// After a section's `halt` means after its last line, and so before the halt.
  Insertion::Place side{};
  CodeIndex anchor{};
};

/// The outermost inlined call that does nothing on the machine but what is written at `own`, as a
/// user's `WaitFlag<PIPE_V, PIPE_S>(id)` does. Without one, `own` itself.
LocationId outermostWrapperOf(const Module &module, LocationId own);

/// The line of the main file that a lost half goes beside. It stays out of a macro that begins or
/// ends at its anchor, unless its `partner` is in there too and it is no mere wrapper.
LocationId lineBeside(const Module &module, const Insertion &half, LocationId partner);
/// Its anchor, and the like of that in each copy that a macro or `.rept` makes of that line.
std::vector<CodeIndex> anchorsBeside(const Module &module, const Insertion &half, LocationId line);

enum class Direction : uint8_t { Forward, Backward };

class Places {
public:
  Places(const Module &module, CodeIndex origin);

  CodeRange range() const { return range_; }
  /// The innermost loop around the origin.
  std::optional<CodeRange> loop() const { return loop_; }
  /// What follows or precedes the origin, nearest first. A loop is gone round, back to the origin.
  std::vector<CodeIndex> walk(Direction direction) const;

  /// The nearest place on one side of an instruction that runs exactly when the origin does.
  std::optional<Place> beside(CodeIndex instruction, Direction side) const;
  /// The nearest place outside each loop and branch around the origin, the outermost first.
  std::vector<Place> outside(Direction side) const;
  /// The first or the last place of the range.
  std::optional<Place> edge(Direction side) const;

private:
  /// Each instruction has two gaps ahead of it: one before its labels, and one after them.
  using Gap = size_t;
  /// The gaps that a branch skips or repeats.
  struct Span {
    Gap first = 0;
    Gap last = 0;

    bool covers(Gap gap) const { return first <= gap && gap <= last; }
  };

  Gap gapBefore(CodeIndex index) const { return 2 * (indexOf(index) - indexOf(range_.begin)) + 1; }
  void findStatements(const Module &module);
  void addBranch(CodeIndex branch, CodeIndex target);
  std::optional<Place> nearest(Gap start, Direction direction, Span within) const;

  CodeIndex origin_;
  CodeRange range_;
  std::optional<CodeRange> loop_;
  /// Empty inside a statement, and under a branch that the origin is not under.
  std::vector<std::optional<Place>> gaps_;
  std::vector<Span> around_; ///< The longest first.
};

} // namespace ptovm
