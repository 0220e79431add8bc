#include "tools/support/line_diff.h"

#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace ptovm {
namespace {

using DiffLines = llvm::ArrayRef<llvm::StringRef>;

struct DiffStep {
  char sign; ///< ` `, `-` or `+`.
  llvm::StringRef line;
};

std::vector<llvm::StringRef> splitForDiff(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(text.split('\n').first.size() + 1));
  return lines;
}

void appendDiffSteps(std::vector<DiffStep> &steps, char sign, DiffLines lines) {
  for (const llvm::StringRef line : lines)
    steps.push_back({sign, line});
}

/// Keeps a longest common subsequence, or nothing if its table would be too large.
void alignDiffLines(DiffLines before, DiffLines after, std::vector<DiffStep> &steps) {
  constexpr size_t largestTable = size_t{1} << 24;
  const size_t width = after.size() + 1;
  size_t i = 0;
  size_t j = 0;
  if ((before.size() + 1) * width <= largestTable) {
    std::vector<uint32_t> table((before.size() + 1) * width);
    const auto common = [&](size_t row, size_t column) -> uint32_t & {
      return table[row * width + column];
    };
    for (size_t row = before.size(); row-- > 0;)
      for (size_t column = after.size(); column-- > 0;)
        common(row, column) = before[row] == after[column]
                                  ? common(row + 1, column + 1) + 1
                                  : std::max(common(row + 1, column), common(row, column + 1));
    while (i < before.size() && j < after.size()) {
      if (before[i] == after[j]) {
        steps.push_back({' ', before[i++]});
        ++j;
      } else if (common(i + 1, j) >= common(i, j + 1)) {
        steps.push_back({'-', before[i++]});
      } else {
        steps.push_back({'+', after[j++]});
      }
    }
  }
  appendDiffSteps(steps, '-', before.drop_front(i));
  appendDiffSteps(steps, '+', after.drop_front(j));
}

std::vector<DiffStep> diffStepsBetween(DiffLines before, DiffLines after) {
  std::vector<DiffStep> steps;
  for (; !before.empty() && !after.empty() && before[0] == after[0]; after = after.drop_front()) {
    steps.push_back({' ', before[0]});
    before = before.drop_front();
  }
  const auto tail = static_cast<size_t>(
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin());
  alignDiffLines(before.drop_back(tail), after.drop_back(tail), steps);
  appendDiffSteps(steps, ' ', before.take_back(tail));
  return steps;
}

/// As in git: a tab ends a path that holds a space, and C's quotes serve where that is not enough.
std::string spellPathForDiff(llvm::StringRef path) {
  const auto needsEscape = [](char c) {
    return c == '"' || (llvm::isASCII(c) && !llvm::isPrint(c));
  };
  if (path == path.trim() && llvm::none_of(path, needsEscape))
    return path.str() + (path.contains(' ') ? "\t" : "");
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(path);
  return '"' + escaped + '"';
}

/// `patch` takes no path that leaves its folder, and none through a symbolic link that does.
std::string pathForPatch(const std::string &path, const std::string &folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path base = fs::canonical(folder.empty() ? "." : folder, error);
  const fs::path file = fs::weakly_canonical(base / path, error);
  if (error || path == "-")
    return path;
  const fs::path inside = file.lexically_relative(base);
  return inside.empty() || *inside.begin() == ".." ? file.string() : inside.string();
}

} // namespace

std::string diffHeader(llvm::StringRef pathBefore, llvm::StringRef pathAfter) {
  return formatText("--- {}\n+++ {}\n", spellPathForDiff(pathBefore), spellPathForDiff(pathAfter));
}

std::string unifiedDiff(llvm::StringRef hunks, const std::string &pathBefore,
                        const std::string &pathAfter, const std::string &folder) {
  if (hunks.empty())
    return {};
  return diffHeader(pathForPatch(pathBefore, folder), pathForPatch(pathAfter, folder)) +
         hunks.str();
}

std::string diffLines(llvm::StringRef before, llvm::StringRef after) {
  constexpr size_t context = 3;
  const std::vector<DiffStep> steps = diffStepsBetween(splitForDiff(before), splitForDiff(after));
  const auto isShown = [&](size_t at) {
    const size_t end = std::min(at + context + 1, steps.size());
    for (size_t near = at - std::min(at, context); near < end; ++near)
      if (steps[near].sign != ' ')
        return true;
    return false;
  };

  std::string diff;
  size_t linesBefore = 0;
  size_t linesAfter = 0;
  for (size_t at = 0; at < steps.size(); ++at, ++linesBefore, ++linesAfter) {
    std::string hunk;
    size_t removed = 0;
    size_t added = 0;
    for (; at < steps.size() && isShown(at); ++at) {
      hunk += steps[at].sign + steps[at].line.str();
      if (!steps[at].line.ends_with("\n"))
        hunk += "\n\\ No newline at end of file\n";
      removed += steps[at].sign != '+';
      added += steps[at].sign != '-';
    }
    if (!hunk.empty())
      diff += formatText("@@ -{},{} +{},{} @@\n{}", linesBefore + (removed > 0), removed,
                         linesAfter + (added > 0), added, hunk);
    linesBefore += removed;
    linesAfter += added;
  }
  return diff;
}

} // namespace ptovm
