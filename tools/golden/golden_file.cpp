#include "tools/golden/golden_file.h"

#include "isa/support/format.h"
#include "isa/support/spaces.h"
#include "isa/support/words.h"
#include "tools/golden/marker.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

bool opensOutputBlock(llvm::StringRef line) {
  const std::optional<Marker> marker = parseMarker(wholeLineCommentOf(line).value_or(""));
  return marker && marker->key == MarkerKey::Output && marker->text.empty();
}

void appendMarkerOptions(const Marker &marker, std::vector<std::string> &options) {
  appendShellWords(plainSpaces(marker.text, "\"'"), options);
}

} // namespace

// What is not text has no markers. It is bytecode, or the assembler will say what is wrong with it.
GoldenFile::GoldenFile(llvm::StringRef contents, bool isCxx)
    : saved_(llvm::expectedToOptional(SavedText::decode(contents)).value_or(SavedText())) {
  uint32_t number = 0;
  for (llvm::StringRef rest = saved_.text(); !rest.empty();) {
    const SavedLine line = takeSavedLine(rest);
    if (!line.ending.empty())
      lineEnd_ = line.ending.str();
    if (opensOutputBlock(line.text)) {
      blockPrefix_ = line.text.contains("//") ? "// " : "";
      blockHeaderEnd_ = static_cast<size_t>(line.text.end() - saved_.text().data());
      readOutputBlock(rest);
      return;
    }
    readLine(isCxx ? cxxMarkerPartOf(line.text) : line.text, ++number);
  }
}

void GoldenFile::readLine(llvm::StringRef line, uint32_t number) {
  const std::optional<llvm::StringRef> comment = markerCommentOf(line);
  if (!comment)
    return;
  const std::optional<Marker> marker = parseMarker(*comment);
  const bool isInProse = !wholeLineCommentOf(line) && withoutLeadingSpace(line).starts_with(";");
  if (isInProse && (!marker || marker->key != MarkerKey::Error))
    return;
  if (marker)
    readMarker(*marker, number);
  else if (const std::optional<std::string> key = nearlyMarkerKey(*comment))
    noteDefect(formatText("line {}: ';;{}' is ignored; did you mean ';; {}:'? If it is a comment, "
                          "start it with one ';'",
                          number, comment->rtrim(), *key));
}

void GoldenFile::readMarker(const Marker &marker, uint32_t number) {
  switch (marker.key) {
  case MarkerKey::Run:
  case MarkerKey::Explore:
  case MarkerKey::Fix:
    lastNamed_ = invocations_.size();
    invocations_.push_back({wordAt(markerKeyWords, static_cast<size_t>(marker.key)).str()});
    appendMarkerOptions(marker, invocations_.back().options);
    break;
  case MarkerKey::Repl:
    script().input += marker.text.str() + "\n";
    break;
  case MarkerKey::ReplOptions:
    appendMarkerOptions(marker, script().options);
    break;
  case MarkerKey::Error:
  case MarkerKey::ExpectWarning:
    errors_.push_back({number, llvm::StringRef(plainSpaces(marker.text)).rtrim().str(),
                       marker.key == MarkerKey::Error ? Severity::Error : Severity::Warning});
    break;
  case MarkerKey::Output:
    noteDefect(
        formatText("line {}: ';; output:' must stand alone, with the output below it", number));
    break;
  case MarkerKey::ExpectLine:
  case MarkerKey::ExpectOutcomes:
  case MarkerKey::ExpectFindings:
    readVerdict(marker, number);
    break;
  }
}

void GoldenFile::readVerdict(const Marker &marker, uint32_t number) {
  Invocation *invocation = invocations_.empty() ? nullptr : &invocations_[lastNamed_];
  if (marker.key == MarkerKey::ExpectLine && invocation)
    invocation->verdict.lines.push_back({number, marker.text.str()});
  else if (marker.key == MarkerKey::ExpectFindings && invocation)
    invocation->verdict.findings.push_back({number, plainSpaces(marker.text)});
  else if (marker.key != MarkerKey::ExpectOutcomes)
    noteDefect(formatText("line {}: ';; {}:' must follow its command, such as ';; run:'", number,
                          wordAt(markerKeyWords, static_cast<size_t>(marker.key))));
  else if (!invocation || invocation->command != "explore")
    noteDefect(formatText("line {}: ';; expect-outcomes:' must follow its ';; explore:'", number));
  else
    for (const llvm::StringRef outcome : llvm::split(marker.text, '|'))
      invocation->verdict.outcomes.push_back({number, outcome.trim().str()});
}

bool GoldenFile::hasMarkers() const {
  return !invocations_.empty() || !errors_.empty() || output_ || !defect_.empty();
}

bool GoldenFile::statesVerdict() const {
  return llvm::any_of(invocations_, [](const Invocation &each) { return !each.verdict.empty(); });
}

void GoldenFile::noteDefect(std::string defect) {
  if (defect_.empty())
    defect_ = std::move(defect);
}

GoldenFile::Invocation &GoldenFile::script() {
  const auto found = std::ranges::find(invocations_, "repl", &Invocation::command);
  lastNamed_ = static_cast<size_t>(found - invocations_.begin());
  return found != invocations_.end() ? *found : invocations_.emplace_back(Invocation{"repl"});
}

void GoldenFile::readOutputBlock(llvm::StringRef rest) {
  std::string output;
  llvm::StringRef after = rest;
  while (const auto comment = wholeLineCommentOf(takeSavedLine(after).text)) {
    output += comment->drop_front(leadingSpaceBytes(*comment)).str() + "\n";
    rest = after;
  }
  blockEnd_ = saved_.text().size() - rest.size();
  output_ = comparableOutput(output);

  const std::string following = plainSpaces(rest);
  if (llvm::StringRef stray = llvm::StringRef(following).ltrim(); !stray.empty())
    noteDefect(formatText("the ';; output:' block must close the file, but '{}' follows it",
                          takeSavedLine(stray).text.rtrim()));
}

std::string GoldenFile::withOutput(llvm::StringRef output) const {
  std::string text = saved_.text().substr(0, blockHeaderEnd_) + lineEnd_;
  while (!output.empty()) {
    const llvm::StringRef line = takeSavedLine(output).text;
    text += formatText("{};;{}{}{}", blockPrefix_, line.empty() ? "" : " ", line, lineEnd_);
  }
  text += saved_.text().substr(blockEnd_);
  return saved_.encode(text);
}

std::string normalizeOutput(llvm::StringRef output) {
  std::string lines;
  while (!output.empty()) {
    lines += takeSavedLine(output).text.rtrim(" \t");
    lines += '\n';
  }
  return lines;
}

std::string comparableOutput(llvm::StringRef output) {
  return normalizeOutput(plainSpaces(output));
}

} // namespace ptovm
