#include "tools/fix/draft.h"

namespace ptovm {

Draft::Draft(llvm::StringRef text, const Spelling &spelling)
    : spelling_(&spelling), draft_(spelling.hasBlocks() ? Either(BlockDraft(text, spelling))
                                                        : Either(LineDraft(text, spelling))) {}

std::string Draft::text() const {
  return std::visit([](const auto &draft) { return draft.text(); }, draft_);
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
  const auto *blocks = std::get_if<BlockDraft>(&draft_);
  return blocks ? blocks->endOfRound(line) : std::nullopt;
}

LineId Draft::add(LineId anchor, Insertion::Place place, llvm::ArrayRef<std::string> statements) {
  return std::visit([&](auto &draft) { return draft.add(anchor, place, statements); }, draft_);
}

bool Draft::canRemove(LineId line) const {
  return std::visit([&](const auto &draft) { return draft.canRemove(line); }, draft_);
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
