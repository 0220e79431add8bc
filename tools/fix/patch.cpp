#include "tools/fix/patch.h"

#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ptovm {
namespace {

bool mayRemove(const Removal &removal, const Repair &repair, const Module &module) {
  const SourceMap &sources = module.sources;
  const Instruction &instruction = module.code[removal.instruction];
  const SourceLocation &statement = sources.locations[instruction.location];
  if (!isSyncStep(instruction) || (statement.parent && !isFromCxx(module)))
    return false;
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const SourceLocation &other = sources.locations[module.code[index].location];
    if (other.file == statement.file && other.line == statement.line &&
        other.column == statement.column && !llvm::is_contained(repair.removals, Removal{index}))
      return false;
  }
  return true;
}

} // namespace

void Patch::applyTo(Draft &draft) const {
  // Statements that go after one line keep the order in which they were advised.
  std::map<LineId, LineId> lastAfter;
  for (const auto &[anchor, place, statements] : added) {
    if (place == Insertion::Place::Before) {
      draft.add(anchor, place, statements);
      continue;
    }
    LineId &last = lastAfter.try_emplace(anchor, anchor).first->second;
    last = draft.add(last, place, statements);
  }
  // Only now, since new statements may stand beside those that they replace.
  for (const LineId line : removed)
    draft.remove(line);
}

std::optional<Patch> Patch::insideLoops(const Draft &draft) const {
  Patch moved = *this;
  for (NewLines &lines : moved.added)
    if (const std::optional<LineId> end = draft.endOfRound(lines.anchor);
        end && draft.canAddBeside(*end))
      lines = {*end, Insertion::Place::After, lines.statements};
  return moved == *this ? std::nullopt : std::optional(moved);
}

std::optional<Patch> patchFor(const Repair &repair, const Module &module, const Draft &draft,
                              LineChoice lineOf) {
  const SourceMap &sources = module.sources;
  Patch patch;
  for (const Insertion &insertion : repair.insertions) {
    const LocationId anchor = lineOf(insertion);
    auto statements = spell(insertion.step, module, draft.spelling());
    if (!statements || !draft.holds(sources, anchor))
      return std::nullopt;
    const LineId line = draft.lineAt(sources.locations[anchor]);
    if (!draft.canAddBeside(line))
      return std::nullopt;
    patch.added.push_back({line, insertion.place, std::move(*statements)});
  }
  for (const Removal &removal : repair.removals) {
    const LocationId statement = module.code[removal.instruction].location;
    if (!draft.holds(sources, statement) || !mayRemove(removal, repair, module))
      return std::nullopt;
    const LineId line = draft.lineAt(sources.locations[statement]);
    if (!draft.canRemove(line))
      return std::nullopt;
    if (!llvm::is_contained(patch.removed, line))
      patch.removed.push_back(line);
  }
  return patch;
}

} // namespace ptovm
