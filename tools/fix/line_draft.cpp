#include "tools/fix/line_draft.h"

#include "isa/support/saved_text.h"
#include "isa/support/spaces.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

namespace ptovm {

LineDraft::LineDraft(llvm::StringRef text, const Spelling &spelling) : spelling_(&spelling) {
  while (!text.empty()) {
    const auto [line, ending] = takeSavedLine(text);
    if (lines_.empty() && !ending.empty())
      usualEnding_ = ending;
    endsOpen_ = ending.empty();
    lines_.push_back(
        {LineId{nextId_++}, std::nullopt, line.str(), endsOpen_ ? usualEnding_ : ending.str()});
  }
  originalLines_ = lines_.size();
  findStatements();
}

void LineDraft::findStatements() {
  std::string whole;
  std::vector<size_t> starts;
  for (const Line &line : lines_) {
    starts.push_back(whole.size());
    whole.append(line.text).push_back('\n');
  }
  const auto lineAndColumnOf = [&](const char *place) {
    const auto offset = static_cast<size_t>(place - whole.data());
    const auto line = static_cast<size_t>(llvm::upper_bound(starts, offset) - starts.begin()) - 1;
    return std::pair(line, offset - starts[line]);
  };
  const std::vector<SourceStatement> statements = spelling_->statementsIn(whole);
  for (const SourceStatement &statement : statements) {
    const auto [first, begin] = lineAndColumnOf(statement.text.begin());
    const auto [last, end] = lineAndColumnOf(statement.text.end());
    Line &line = lines_[first];
    if (line.statements.count++ == 0) {
      line.statements.begin = begin;
      line.statements.isDirective = statement.isDirective;
      line.statements.endsBlock = statement.role == SourceStatement::Role::BlockEnd;
      if (statement.loopEnd)
        line.statements.endOfRound =
            lines_[lineAndColumnOf(statements[*statement.loopEnd].text.begin()).first].id;
      if (!withoutLeadingSpace(llvm::StringRef(line.text).take_front(begin)).empty())
        line.labelBytes = begin;
    }
    line.statements.lastLine = last - first;
    line.statements.end = end;
  }
}

void LineDraft::forEachOutputLine(
    llvm::function_ref<void(const Line &, llvm::StringRef, llvm::StringRef)> visit) const {
  for (size_t position = 0; position < lines_.size(); ++position) {
    const Line &line = lines_[position];
    const bool labelsAreOut = position > 0 && lines_[position - 1].followsLabels;
    if (line.followsLabels && !labelsAreOut) {
      const Line &labelled = *std::find_if(&line, lines_.data() + lines_.size(),
                                           [](const Line &later) { return !later.addition; });
      visit(labelled, llvm::StringRef(labelled.text).take_front(labelled.labelBytes).rtrim(),
            line.ending);
    }
    if (!labelsAreOut || line.addition)
      visit(line, line.text, line.ending);
    else if (line.text.size() > line.labelBytes)
      visit(line, indentationAt(position) + line.text.substr(line.labelBytes), line.ending);
  }
}

std::string LineDraft::text() const {
  std::string whole;
  size_t lastEnding = 0;
  forEachOutputLine([&](const Line &, llvm::StringRef text, llvm::StringRef ending) {
    whole += text;
    lastEnding = whole.size();
    whole += ending;
  });
  if (endsOpen_)
    whole.resize(lastEnding);
  return whole;
}

LineId LineDraft::lineAt(const SourceLocation &location) const {
  if (outputLines_.empty())
    forEachOutputLine([&](const Line &line, llvm::StringRef, llvm::StringRef) {
      outputLines_.push_back(line.id);
    });
  const size_t count = std::min<size_t>(location.line, outputLines_.size());
  return count == 0 ? LineId{} : outputLines_[count - 1];
}

size_t LineDraft::positionOf(LineId line) const {
  return static_cast<size_t>(std::ranges::find(lines_, line, &Line::id) - lines_.begin());
}

// A labelled line or a directive says little about it, so the next instruction decides.
std::string LineDraft::indentationAt(size_t position) const {
  const auto showsIt = [](const Line &line) {
    return line.labelBytes == 0 && line.statements.count > 0 && !line.statements.isDirective;
  };
  const llvm::ArrayRef<Line> lines = lines_;
  if (lines[position].statements.endsBlock) {
    const llvm::StringRef inside = lines[position - 1].text;
    return inside.drop_back(withoutLeadingSpace(inside).size()).str();
  }
  const Line *model = llvm::find_if(lines.drop_front(position), showsIt);
  if (model == lines.end())
    model = llvm::find_if(lines, showsIt);
  return model == lines.end() ? "    " : model->text.substr(0, model->statements.begin);
}

std::optional<LineId> LineDraft::endOfRound(LineId line) const {
  return lines_[positionOf(line)].statements.endOfRound;
}

LineId LineDraft::add(LineId anchor, Insertion::Place place,
                      llvm::ArrayRef<std::string> statements) {
  outputLines_.clear();
  const size_t position = positionOf(anchor);
  const Line &found = lines_[position];
  const bool isBefore = place == Insertion::Place::Before || found.statements.endsBlock;

  Line added;
  added.addition = nextLineId();
  added.ending = found.ending;
  added.followsLabels = found.followsLabels || (isBefore && found.labelBytes > 0);
  const std::string indentation = indentationAt(position);
  size_t target =
      isBefore ? position : std::min(position + found.statements.lastLine + 1, lines_.size());
  for (const std::string &statement : statements) {
    added.id = LineId{nextId_++};
    added.text = indentation + statement;
    added.statements = {.count = 1, .begin = indentation.size(), .end = added.text.size()};
    lines_.insert(lines_.begin() + static_cast<ptrdiff_t>(target++), added);
  }
  return added.id;
}

bool LineDraft::canRemove(LineId line) const {
  const llvm::ArrayRef<Line> rest = llvm::ArrayRef(lines_).drop_front(positionOf(line));
  return !rest.empty() && rest.front().statements.count == 1 &&
         llvm::all_of(rest.drop_front().take_front(rest.front().statements.lastLine),
                      [](const Line &later) { return later.statements.count == 0; });
}

void LineDraft::remove(LineId line) {
  outputLines_.clear();
  const auto first = lines_.begin() + static_cast<ptrdiff_t>(positionOf(line));
  const Statements statement = std::exchange(first->statements, {});
  const auto last = first + static_cast<ptrdiff_t>(statement.lastLine);
  const llvm::StringRef before = llvm::StringRef(first->text).take_front(statement.begin);
  const llvm::StringRef after =
      withoutLeadingSpace(llvm::StringRef(last->text).drop_front(statement.end));
  const bool isEmptied = after.empty() && first->labelBytes == 0;
  first->text = after.empty() ? before.rtrim().str() : before.str() + after.str();
  removed_ += first->addition ? 0U : 1U;
  lines_.erase(isEmptied ? first : first + 1, last + 1);
}

std::vector<AddedLines> LineDraft::additions() const {
  llvm::MapVector<LineId, AddedLines> found;
  for (const Line &line : lines_)
    if (line.addition)
      found[*line.addition].push_back(line.id);
  const auto additions = llvm::make_second_range(found);
  return {additions.begin(), additions.end()};
}

size_t LineDraft::addedLineCount() const {
  return static_cast<size_t>(
      llvm::count_if(lines_, [](const Line &line) { return line.addition.has_value(); }));
}

} // namespace ptovm
