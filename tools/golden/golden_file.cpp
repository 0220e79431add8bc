#include "tools/golden/golden_file.h"

#include "isa/support/format.h"
#include "isa/support/text.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// What follows the line's `;;`, if it has one outside a string.
std::optional<llvm::StringRef> markerOfLine(llvm::StringRef line) {
  bool inString = false;
  bool inComment = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const llvm::StringRef rest = line.substr(at);
    if (inString && rest[0] == '\\')
      ++at;
    else if (!inComment && rest[0] == '"')
      inString = !inString;
    else if (!inString && rest.starts_with(";;"))
      return rest.drop_front(2);
    else if (!inString && (rest[0] == ';' || rest.starts_with("//")))
      inComment = true;
  }
  // A test of a string that never ends has its marker inside that string.
  const size_t last = line.rfind(";; error:");
  if (inString && last != llvm::StringRef::npos)
    return line.substr(last + 2);
  return std::nullopt;
}

/// What follows the `;;` of a line that holds nothing else. PTO IR needs `//` before it.
std::optional<llvm::StringRef> wholeLineMarker(llvm::StringRef line) {
  line.consume_front(utf8ByteOrderMark);
  line = line.ltrim();
  line.consume_front("//");
  line = line.ltrim();
  return line.consume_front(";;") ? std::optional(line) : std::nullopt;
}

} // namespace

GoldenFile::GoldenFile(llvm::StringRef contents) : saved_(contents) {
  uint32_t number = 0;
  for (llvm::StringRef rest = saved_.text(); !rest.empty();) {
    const auto [line, after] = rest.split('\n');
    const std::optional<llvm::StringRef> marker = wholeLineMarker(line);
    if (marker && marker->trim() == "output:") {
      blockPrefix_ = line.contains("//") ? "// " : "";
      readOutputBlock(static_cast<size_t>(line.rtrim('\r').end() - saved_.text().data()));
      return;
    }
    readMarker(line, ++number);
    rest = after;
  }
}

void GoldenFile::readMarker(llvm::StringRef line, uint32_t number) {
  const std::optional<llvm::StringRef> marker = markerOfLine(line);
  if (!marker || !marker->contains(':'))
    return;
  const llvm::StringRef key = marker->split(':').first.trim();
  const llvm::StringRef text = marker->split(':').second.trim();
  if (key == "error") {
    errors_.push_back({number, text.str()});
  } else if (!wholeLineMarker(line) && line.ltrim().starts_with(";")) {
    return; // Prose that mentions a marker.
  } else if (key == "run" || key == "explore" || key == "fix") {
    invocations_.push_back({key.str()});
    appendShellWords(text, invocations_.back().options);
  } else if (key == "repl") {
    script().input += text.str() + "\n";
  } else if (key == "repl-options") {
    appendShellWords(text, script().options);
  } else if (key == "output") {
    defect_ =
        formatText("line {}: ';; output:' must stand alone, with the output below it", number);
  }
}

GoldenFile::Invocation &GoldenFile::script() {
  const auto found = std::ranges::find(invocations_, "repl", &Invocation::command);
  return found != invocations_.end() ? *found : invocations_.emplace_back(Invocation{"repl"});
}

void GoldenFile::readOutputBlock(size_t offset) {
  blockHeaderEnd_ = offset;
  std::string output;
  llvm::StringRef rest = llvm::StringRef(saved_.text()).substr(offset).split('\n').second;
  while (std::optional<llvm::StringRef> marker = wholeLineMarker(rest.split('\n').first)) {
    marker->consume_front(" ");
    output += marker->str() + "\n";
    rest = rest.split('\n').second;
  }
  blockEnd_ = saved_.text().size() - rest.size();
  output_ = normalizeOutput(output);
  if (!rest.trim().empty())
    defect_ = formatText("the ';; output:' block must close the file, but '{}' follows it",
                         rest.ltrim().split('\n').first.rtrim());
}

std::string GoldenFile::withOutput(llvm::StringRef output) const {
  const std::string lineEnd = llvm::StringRef(saved_.text()).contains("\r\n") ? "\r\n" : "\n";
  std::string text = saved_.text().substr(0, blockHeaderEnd_) + lineEnd;
  while (!output.empty()) {
    const auto [line, after] = output.split('\n');
    text += formatText("{};;{}{}{}", blockPrefix_, line.empty() ? "" : " ", line, lineEnd);
    output = after;
  }
  text += saved_.text().substr(blockEnd_);
  return saved_.encode(text);
}

std::string normalizeOutput(llvm::StringRef output) {
  std::string lines;
  while (!output.empty()) {
    const auto [line, after] = output.split('\n');
    lines += line.rtrim(" \t\r");
    lines += '\n';
    output = after;
  }
  return lines;
}

} // namespace ptovm
