#include "tools/fix/block_draft.h"

#include "assembler/cxx/clang/tokens.h"
#include "isa/support/format.h"
#include "isa/support/saved_text.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {

using StatementRole = SourceStatement::Role;

BlockDraft::BlockDraft(llvm::ArrayRef<std::string> texts, const Spelling &spelling) {
  const auto original = std::make_shared<Original>();
  original_ = original;
  for (llvm::StringRef text : texts) {
    File &file = original->files.emplace_back(File{.offset = original->text.size()});
    original->text.append(text).append("\n");
    while (!text.empty()) {
      const auto [line, ending] = takeSavedLine(text);
      if (original->readable.size() == file.offset && !ending.empty())
        file.ending = ending;
      original->readable.append(line).append(ending == "\r" ? "\n" : ending);
    }
    original->readable += '\n';
  }
  for (const auto &[file, text] : llvm::zip(original->files, texts)) {
    const size_t earlier = original->statements.size();
    for (SourceStatement statement : spelling.statementsIn(
             llvm::StringRef(original->readable).substr(file.offset, text.size()))) {
      if (statement.loopEnd)
        *statement.loopEnd += earlier;
      original->statements.push_back(statement);
      if (file.indentUnit.empty())
        file.indentUnit = indentationAt(statement.text.begin());
    }
  }
  // The id after those of the statements stands for whatever lies outside them.
  nextId_ = static_cast<uint32_t>(original->statements.size() + 1);
}

const SourceStatement *BlockDraft::originalOf(LineId line) const {
  return indexOf(line) < originalLineCount() ? &original_->statements[indexOf(line)] : nullptr;
}

size_t BlockDraft::offsetOf(const char *place) const {
  return static_cast<size_t>(place - original_->readable.data());
}

const BlockDraft::File &BlockDraft::fileOf(const char *place) const {
  return *std::prev(std::ranges::upper_bound(original_->files, offsetOf(place), {}, &File::offset));
}

llvm::StringRef BlockDraft::lineBefore(const char *place) const {
  const llvm::StringRef before = llvm::StringRef(original_->readable).take_front(offsetOf(place));
  return before.drop_front(before.rfind('\n') + 1);
}

llvm::StringRef BlockDraft::lineAfter(const char *place) const {
  llvm::StringRef rest = llvm::StringRef(original_->readable).drop_front(offsetOf(place));
  return takeSavedLine(rest).text;
}

std::string BlockDraft::indentationAt(const char *place) const {
  // A `#pragma` need not be indented as its statement is.
  while (*place == '#' && *lineAfter(place).end() != '\0')
    place = llvm::StringRef(lineAfter(place).end()).ltrim().begin();
  return lineBefore(place).take_while([](char c) { return c == ' ' || c == '\t'; }).str();
}

bool BlockDraft::hasOwnLines(const SourceStatement &statement) const {
  const llvm::StringRef rest = lineAfter(statement.text.end()).trim();
  const bool endsLine = rest.empty() || (rest.starts_with("//") && !rest.ends_with("\\"));
  const auto startsLine = [&](const SourceStatement &each) {
    return lineBefore(each.text.begin()).ltrim().empty();
  };
  if (statement.role == StatementRole::BlockEnd)
    return startsLine(statement);
  // Statements that end together must be closed in one manner.
  return endsLine && llvm::all_of(added_, [&](const Added &added) {
           const SourceStatement &other = original_->statements[added.beside];
           return other.text.end() != statement.text.end() || startsLine(other);
         });
}

void BlockDraft::spliceAround(size_t index, std::vector<Splice> &splices) const {
  const SourceStatement &statement = original_->statements[index];
  const bool isApart = hasOwnLines(statement);
  const File &file = fileOf(statement.text.begin());
  const std::string &ending = file.ending;
  const std::string indentation =
      indentationAt(statement.text.begin()) +
      (statement.role == StatementRole::BlockEnd ? file.indentUnit : "");
  const size_t begin =
      offsetOf(isApart ? lineBefore(statement.text.begin()).begin() : statement.text.begin());
  const size_t end =
      offsetOf(isApart ? lineAfter(statement.text.end()).end() : statement.text.end());
  const auto opening = static_cast<ptrdiff_t>(index + 1);

  if (statement.headEnd)
    splices.push_back({offsetOf(statement.headEnd), 0, " {", {}, opening});
  // The `;` of an empty body has no more use.
  const bool isEmptyBody = statement.headEnd && statement.text == ";" && !isApart;
  if (isEmptyBody)
    splices.push_back(
        {offsetOf(statement.headEnd), end - offsetOf(statement.headEnd), "", {}, opening});
  for (const Added &added : added_) {
    if (added.beside != index)
      continue;
    if (added.place == Insertion::Place::After || isEmptyBody)
      splices.push_back(
          {end, 0,
           isApart ? formatText("{}{}{}", ending, indentation, added.text) : " " + added.text,
           added.id, -opening});
    else
      splices.push_back(
          {begin, 0,
           isApart ? formatText("{}{}{}", indentation, added.text, ending) : added.text + " ",
           added.id, opening});
  }
  if (statement.headEnd) {
    const auto head = llvm::find_if(
        llvm::reverse(llvm::ArrayRef(original_->statements).take_front(index)),
        [&](const SourceStatement &outer) { return outer.text.end() >= statement.text.end(); });
    const bool isGone = llvm::is_contained(removed_, index);
    std::string closing = isGone ? "}" : " }";
    if (isApart) {
      closing = indentationAt(head->text.begin()) + "}";
      const bool lineIsGone = isGone && lineAfter(statement.text.end()).trim().empty();
      closing = lineIsGone ? closing + ending : ending + closing;
    }
    splices.push_back({end, 0, closing, {}, -opening});
  }
}

BlockDraft::Splice BlockDraft::removalOf(size_t index, bool isReplaced) const {
  const SourceStatement &statement = original_->statements[index];
  const llvm::StringRef before = lineBefore(statement.text.begin());
  const llvm::StringRef after = lineAfter(statement.text.end());
  const auto between = [&](const char *begin, const char *end, const char *text = "") {
    return Splice{offsetOf(begin), static_cast<size_t>(end - begin), text, {}, PTRDIFF_MAX};
  };
  if (!isReplaced && (statement.headEnd || leavesLabelLast(index)))
    return between(statement.text.begin(), statement.text.end(), "{}");
  if (statement.headEnd && !hasOwnLines(statement))
    return between(statement.text.begin(), statement.text.end());
  if (!after.ltrim().empty())
    return between(statement.text.begin(), after.ltrim().begin());
  if (!before.ltrim().empty())
    return between(before.rtrim().end(), after.end());
  llvm::StringRef rest = llvm::StringRef(original_->readable).drop_front(offsetOf(after.end()));
  return between(before.begin(), takeSavedLine(rest).ending.end());
}

bool BlockDraft::leavesLabelLast(size_t index) const {
  const std::vector<SourceStatement> &statements = original_->statements;
  size_t next = index;
  while (llvm::is_contained(removed_, next))
    ++next;
  if (index == 0 || next == statements.size() || statements[next].role != StatementRole::BlockEnd)
    return false;
  const std::vector<cxx::CxxToken> before =
      cxx::tokensOf(llvm::StringRef(original_->readable)
                        .slice(offsetOf(statements[index - 1].text.begin()),
                               offsetOf(statements[index].text.begin())));
  return !before.empty() && before.back().text == ":";
}

BlockDraft::Rendering BlockDraft::render() const {
  Rendering result;
  std::set<size_t> anchors;
  for (const Added &added : added_)
    if (anchors.insert(added.beside).second)
      spliceAround(added.beside, result.splices);
  for (const size_t index : removed_)
    result.splices.push_back(removalOf(index, anchors.contains(index)));
  std::ranges::stable_sort(result.splices, {}, [](const Splice &splice) {
    return std::pair(splice.offset, splice.order);
  });
  size_t copied = 0;
  for (Splice &splice : result.splices) {
    // Two removals may both want the space between them.
    const size_t end = std::max(splice.offset + splice.erased, copied);
    splice.offset = std::max(splice.offset, copied);
    splice.erased = end - splice.offset;
    result.text.append(original_->text, copied, splice.offset - copied).append(splice.text);
    copied = end;
  }
  result.text.append(original_->text, copied);
  return result;
}

size_t BlockDraft::Rendering::startOf(const File &file) const {
  size_t start = file.offset;
  for (const Splice &splice : splices)
    if (splice.offset < file.offset)
      start = start + splice.text.size() - splice.erased;
  return start;
}

std::vector<std::string> BlockDraft::texts() const {
  const Rendering rendering = render();
  std::vector<std::string> texts(original_->files.size());
  size_t end = rendering.text.size();
  for (size_t index = texts.size(); index-- > 0;) {
    const size_t start = rendering.startOf(original_->files[index]);
    texts[index] = rendering.text.substr(start, std::exchange(end, start) - start - 1);
  }
  return texts;
}

LineId BlockDraft::lineAt(const SourceLocation &location) const {
  const Rendering rendering = render();
  llvm::StringRef rest =
      llvm::StringRef(rendering.text)
          .drop_front(rendering.startOf(original_->files[indexOf(location.file)]));
  for (uint32_t line = 1; line < location.line; ++line)
    takeSavedLine(rest);
  size_t offset = rendering.text.size() - rest.size() + location.column - 1;
  for (const Splice &splice : rendering.splices) {
    if (offset < splice.offset)
      break;
    if (offset < splice.offset + splice.text.size() && splice.line)
      return *splice.line;
    // A new brace counts as the end of the statement that it closes.
    offset =
        offset < splice.offset + splice.text.size()
            ? offsetOf(
                  llvm::StringRef(original_->readable).take_front(splice.offset).rtrim().end()) -
                  1
            : offset - splice.text.size() + splice.erased;
  }
  size_t innermost = originalLineCount();
  for (const auto &[index, statement] : llvm::enumerate(original_->statements))
    if (offsetOf(statement.text.begin()) <= offset && offset < offsetOf(statement.text.end()))
      innermost = index;
  return static_cast<LineId>(innermost);
}

bool BlockDraft::canAddBeside(LineId anchor) const {
  const SourceStatement *statement = originalOf(anchor);
  return statement ? statement->role != StatementRole::Opaque
                   : indexOf(anchor) > originalLineCount();
}

std::optional<LineId> BlockDraft::endOfRound(LineId line) const {
  const SourceStatement *loop = originalOf(line);
  return loop && loop->loopEnd ? std::optional(static_cast<LineId>(*loop->loopEnd)) : std::nullopt;
}

LineId BlockDraft::add(LineId anchor, Insertion::Place place,
                       llvm::ArrayRef<std::string> statements) {
  Added added{.addition = nextLineId(), .beside = indexOf(anchor), .place = place};
  // The newest is the nearest to its anchor.
  auto position = place == Insertion::Place::Before ? added_.end() : added_.begin();
  if (const SourceStatement *statement = originalOf(anchor); !statement) {
    position = std::ranges::find(added_, anchor, &Added::id);
    added.beside = position->beside;
    added.place = position->place;
    position += place == Insertion::Place::After ? 1 : 0;
  } else if (statement->role == StatementRole::BlockEnd) {
    added.place = Insertion::Place::Before;
    position = added_.end();
  }
  for (const std::string &statement : statements) {
    added.id = LineId{nextId_++};
    added.text = statement;
    position = added_.insert(position, added) + 1;
  }
  return added.id;
}

bool BlockDraft::canRemove(LineId line) const {
  return canReplace(line) && !(originalOf(line) && originalOf(line)->headEnd);
}

bool BlockDraft::canReplace(LineId line) const {
  const SourceStatement *statement = originalOf(line);
  return statement ? statement->role == StatementRole::Call && statement->text[0] != '#'
                   : canAddBeside(line);
}

void BlockDraft::remove(LineId line) {
  std::erase_if(added_, [&](const Added &added) { return added.id == line; });
  if (!originalOf(line))
    return;
  removed_.push_back(indexOf(line));
  // Its line end goes with it, so nothing can hang on that.
  for (Added &added : added_)
    if (added.beside == indexOf(line))
      added.place = Insertion::Place::Before;
}

std::vector<AddedLines> BlockDraft::additions() const {
  llvm::MapVector<LineId, AddedLines> found;
  for (const Splice &splice : render().splices)
    if (splice.line)
      found[std::ranges::find(added_, *splice.line, &Added::id)->addition].push_back(*splice.line);
  const auto additions = llvm::make_second_range(found);
  return {additions.begin(), additions.end()};
}

} // namespace ptovm
