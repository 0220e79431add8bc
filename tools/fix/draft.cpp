#include "tools/fix/draft.h"

#include "isa/support/saved_text.h"
#include "isa/support/spaces.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// Also of a name in another script, and of one that a macro's argument is pasted into.
bool isLabelCharacter(char c) {
  return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef("_.$\\@()").contains(c);
}

size_t countLabelBytes(llvm::StringRef line) {
  llvm::StringRef rest = line;
  while (true) {
    const llvm::StringRef name = withoutLeadingSpace(rest);
    llvm::StringRef after = withoutLeadingSpace(name.drop_while(isLabelCharacter));
    if (after.size() == name.size() || !after.consume_front(":"))
      return line.size() - rest.size();
    rest = withoutLeadingSpace(after);
  }
}

/// Whether a line of MLIR goes on with the operation above it.
bool continuesOperation(llvm::StringRef line) {
  line = withoutLeadingSpace(line).rtrim();
  if (line.empty() || line.starts_with("//") || llvm::StringRef("}^\"").contains(line[0]))
    return false;
  if (line[0] == '%')
    return !line.take_until([](char c) { return c == '(' || c == '[' || c == '<' || c == '{'; })
                .contains('=');
  const llvm::StringRef word =
      line.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  return !word.contains('.') && word != "return" && word != "call";
}

} // namespace

Draft::Draft(llvm::StringRef text, Dialect dialect) : dialect_(dialect) {
  while (!text.empty()) {
    const auto [line, ending] = takeSavedLine(text);
    lines_.push_back({LineId{nextId_++}, std::nullopt, line.str(), ending.str(),
                      dialect == Dialect::Assembly ? countLabelBytes(line) : 0});
  }
  originalLines_ = lines_.size();
  if (!lines_.empty() && !lines_.front().ending.empty())
    usualEnding_ = lines_.front().ending;
}

void Draft::forEachOutputLine(
    llvm::function_ref<void(const Line &, llvm::StringRef, llvm::StringRef)> visit) const {
  const bool endsOpen = llvm::any_of(lines_, [](const Line &line) { return line.ending.empty(); });
  for (size_t position = 0; position < lines_.size(); ++position) {
    const Line &line = lines_[position];
    const bool isLast = position + 1 == lines_.size();
    const llvm::StringRef ending = isLast && endsOpen    ? llvm::StringRef()
                                   : line.ending.empty() ? usualEnding_
                                                         : line.ending;
    const bool labelsAreOut = position > 0 && lines_[position - 1].followsLabels;
    if (line.followsLabels && !labelsAreOut) {
      const Line &labelled = *std::find_if(&line, lines_.data() + lines_.size(),
                                           [](const Line &later) { return !later.patch; });
      visit(labelled, llvm::StringRef(labelled.text).take_front(labelled.labelBytes).rtrim(),
            ending);
    }
    if (labelsAreOut && !line.patch)
      visit(line, indentationAt(position) + line.text.substr(line.labelBytes), ending);
    else
      visit(line, line.text, ending);
  }
}

std::string Draft::text() const {
  std::string whole;
  forEachOutputLine([&](const Line &, llvm::StringRef text, llvm::StringRef ending) {
    whole += text;
    whole += ending;
  });
  return whole;
}

LineId Draft::lineAt(uint32_t number) const {
  LineId found{};
  uint32_t seen = 0;
  forEachOutputLine([&](const Line &line, llvm::StringRef, llvm::StringRef) {
    if (seen++ < number)
      found = line.id;
  });
  return found;
}

// A labelled line or a directive says little about it, so the next instruction decides.
std::string Draft::indentationAt(size_t position) const {
  const auto showsIt = [](const Line &line) {
    const llvm::StringRef statement = withoutLeadingSpace(line.text);
    return line.labelBytes == 0 && !statement.empty() &&
           !llvm::StringRef(".;/").contains(statement[0]);
  };
  const llvm::ArrayRef<Line> lines = lines_;
  const Line *model = llvm::find_if(lines.drop_front(position), showsIt);
  if (model == lines.end())
    model = llvm::find_if(lines, showsIt);
  if (model == lines.end())
    return "    ";
  return model->text.substr(0, model->text.size() - withoutLeadingSpace(model->text).size());
}

size_t Draft::endOfStatement(size_t position) const {
  do
    ++position;
  while (dialect_ == Dialect::PtoIr && position < lines_.size() &&
         continuesOperation(lines_[position].text));
  return position;
}

LineId Draft::add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements) {
  const auto found = llvm::find_if(lines_, [&](const Line &line) { return line.id == anchor; });
  const auto position = static_cast<size_t>(found - lines_.begin());
  const bool isBefore = place == Insertion::Place::Before;

  Line added;
  added.patch = PatchId{nextId_};
  added.ending = found->ending.empty() ? usualEnding_ : found->ending;
  added.followsLabels = found->followsLabels || (isBefore && found->labelBytes > 0);
  const std::string indentation = indentationAt(position);
  size_t target = isBefore ? position : endOfStatement(position);
  for (const std::string &statement : statements) {
    added.id = LineId{nextId_++};
    added.text = indentation + statement;
    lines_.insert(lines_.begin() + static_cast<ptrdiff_t>(target++), added);
  }
  return added.id;
}

void Draft::remove(PatchId patch) {
  llvm::erase_if(lines_, [&](const Line &line) { return line.patch == patch; });
}

std::vector<PatchId> Draft::patches() const {
  std::vector<PatchId> found;
  for (const Line &line : lines_)
    if (line.patch && !llvm::is_contained(found, *line.patch))
      found.push_back(*line.patch);
  return found;
}

} // namespace ptovm
