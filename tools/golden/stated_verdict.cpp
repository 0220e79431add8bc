#include "tools/golden/stated_verdict.h"

#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"
#include "isa/support/spaces.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

using Claims = llvm::ArrayRef<StatedVerdict::Claim>;
using OutputLines = llvm::ArrayRef<llvm::StringRef>;

constexpr llvm::StringLiteral haltedEnd = "halted";

/// With one space between words, and none around them.
std::string evenlySpaced(llvm::StringRef text) {
  const std::string plain = plainSpaces(text);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(plain, words);
  return llvm::join(words, " ");
}

std::string findMissingLine(Claims claims, OutputLines lines) {
  for (const StatedVerdict::Claim &claim : claims) {
    const std::string wanted = evenlySpaced(claim.text);
    lines = lines.drop_until([&](llvm::StringRef line) { return evenlySpaced(line) == wanted; });
    if (lines.empty())
      return formatText("line {}: the command does not print '{}'{}\n", claim.line, claim.text,
                        &claim == claims.begin() ? "" : " after the lines expected before it");
    lines = lines.drop_front();
  }
  return "";
}

/// A row of `ptovm explore` starts with how the run ended.
bool isOutcomeRow(llvm::StringRef line) {
  const llvm::StringRef end = line.split("  ").first;
  return end == haltedEnd || findCode(end);
}

/// Without spaces, and without the `halted` that a claim may leave out.
std::string comparableOutcome(llvm::StringRef row) {
  const std::string spaced = evenlySpaced(row);
  const auto [end, values] = llvm::StringRef(spaced).split(' ');
  std::string outcome = end == haltedEnd && !values.starts_with("=") ? values.str() : spaced;
  std::erase(outcome, ' ');
  return outcome;
}

/// A search that a limit cut short has failed the test already, by its exit status.
std::string compareOutcomes(Claims claims, OutputLines lines) {
  if (claims.empty())
    return "";
  const OutputLines rows = lines.drop_until(isOutcomeRow).take_while(isOutcomeRow);
  const auto agree = [](const StatedVerdict::Claim &claim, llvm::StringRef row) {
    return comparableOutcome(claim.text) == comparableOutcome(row);
  };
  std::string failure;
  for (const StatedVerdict::Claim &claim : claims)
    if (llvm::none_of(rows, [&](llvm::StringRef row) { return agree(claim, row); }))
      failure += formatText("line {}: no run ends in '{}'\n", claim.line, claim.text);
  for (const llvm::StringRef row : rows)
    if (llvm::none_of(claims, [&](const StatedVerdict::Claim &claim) { return agree(claim, row); }))
      failure += formatText("line {}: a run ends in '{}', which is not among these outcomes\n",
                            claims.front().line, row);
  return failure;
}

bool isHeadline(llvm::StringRef line, llvm::StringRef severity) {
  return line.starts_with(severity) || line.contains(": " + severity.str());
}

std::string compareFindings(Claims claims, OutputLines lines) {
  if (claims.empty())
    return "";
  const auto codeOf = [](llvm::StringRef line) {
    return line.consume_back("]") ? line.rsplit(" [").second : "";
  };
  std::string failure;
  llvm::SmallVector<llvm::StringRef> codes;
  for (const StatedVerdict::Claim &claim : claims) {
    const size_t known = codes.size();
    llvm::SplitString(claim.text, codes, " \t,");
    for (const llvm::StringRef code : llvm::drop_begin(codes, known))
      if (llvm::none_of(lines, [&](llvm::StringRef line) { return codeOf(line) == code; }))
        failure += formatText("line {}: the command reports no {}\n", claim.line, code);
  }
  for (const llvm::StringRef line : lines)
    if (isHeadline(line, "error: ") && !llvm::is_contained(codes, codeOf(line)))
      failure +=
          formatText("line {}: this is not among these findings: {}\n", claims.front().line, line);
  return failure;
}

} // namespace

std::string findContradictions(const StatedVerdict &verdict, llvm::StringRef output) {
  if (verdict.empty())
    return "";
  llvm::SmallVector<llvm::StringRef> lines;
  output.split(lines, '\n');
  if (lines.back().empty())
    lines.pop_back();
  return findMissingLine(verdict.lines, lines) + compareOutcomes(verdict.outcomes, lines) +
         compareFindings(verdict.findings, lines);
}

} // namespace ptovm
