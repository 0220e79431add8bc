#include "tools/fix/draft.h"

#include "isa/diag/own_file.h"

namespace ptovm {

namespace {

std::vector<std::string> filesOf(llvm::StringRef text, llvm::ArrayRef<std::string> headers) {
  std::vector<std::string> texts = headers.vec();
  texts.insert(texts.begin(), text.str());
  return texts;
}

} // namespace

Draft::Draft(llvm::StringRef text, const Spelling &spelling, llvm::ArrayRef<std::string> headers)
    : spelling_(&spelling), fileCount_(1 + headers.size()),
      draft_(spelling.hasBlocks() ? Either(BlockDraft(filesOf(text, headers), spelling))
                                  : Either(LineDraft(text, spelling))) {}

std::vector<std::string> Draft::texts() const {
  if (const auto *blocks = std::get_if<BlockDraft>(&draft_))
    return blocks->texts();
  return {std::get<LineDraft>(draft_).text()};
}

// The places that `.loc` gives are in a file whose text is not at hand.
bool Draft::holds(const SourceMap &sources, LocationId location) const {
  const FileId file = sources.locations[location].file;
  return indexOf(file) < fileCount_ && isInOwnFile(sources, location) &&
         !sources.files[file].text.empty();
}

LineId Draft::lineAt(const SourceLocation &location) const {
  return std::visit([&](const auto &draft) { return draft.lineAt(location); }, draft_);
}

size_t Draft::originalLineCount() const {
  return std::visit([](const auto &draft) { return draft.originalLineCount(); }, draft_);
}

LineId Draft::nextLineId() const {
  return std::visit([](const auto &draft) { return draft.nextLineId(); }, draft_);
}

bool Draft::canAddBeside(LineId anchor) const {
  const auto *blocks = std::get_if<BlockDraft>(&draft_);
  return !blocks || blocks->canAddBeside(anchor);
}

std::optional<LineId> Draft::endOfRound(LineId line) const {
  return std::visit([&](const auto &draft) { return draft.endOfRound(line); }, draft_);
}

LineId Draft::add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements) {
  return std::visit([&](auto &draft) { return draft.add(anchor, place, statements); }, draft_);
}

bool Draft::canRemove(LineId line) const {
  return std::visit([&](const auto &draft) { return draft.canRemove(line); }, draft_);
}

bool Draft::canReplace(LineId line) const {
  const auto *blocks = std::get_if<BlockDraft>(&draft_);
  return blocks ? blocks->canReplace(line) : canRemove(line);
}

void Draft::remove(LineId line) {
  std::visit([&](auto &draft) { draft.remove(line); }, draft_);
}

std::vector<AddedLines> Draft::additions() const {
  return std::visit([](const auto &draft) { return draft.additions(); }, draft_);
}

size_t Draft::addedLineCount() const {
  return std::visit([](const auto &draft) { return draft.addedLineCount(); }, draft_);
}

size_t Draft::removedCount() const {
  return std::visit([](const auto &draft) { return draft.removedCount(); }, draft_);
}

} // namespace ptovm
