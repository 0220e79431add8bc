#include "interp/semantics/library/habits.h"

#include "isa/table/rows_by_opcode.h"
#include "isa/vendor/tile_layouts.h"

namespace ptovm {
namespace {

std::vector<LibraryHabit> allLibraryHabits() {
  std::vector<LibraryHabit> all;
  for (const auto family :
       {layoutHabits(), elementwiseHabits(), broadcastHabits(), irregularHabits(), spillHabits()})
    all.insert(all.end(), family.begin(), family.end());
  return all;
}

} // namespace

void applyLibraryHabits(Execution &execution) {
  static const std::vector<LibraryHabit> all = allLibraryHabits();
  static const RowsByOpcode<LibraryHabit> habits(
      all, [](const LibraryHabit &habit) { return infoOf(habit.rule).opcodes; });
  for (const LibraryHabit *habit : habits[execution.instruction.opcode])
    if (const DeviceRuleInfo &rule = infoOf(habit->rule);
        (execution.isObserved() || !rule.verdict) && rule.holdsOn(execution.profile))
      habit->apply(execution);
}

int64_t rowStrideOf(const TileValue &tile) {
  return countsAsRowMajor(tile.type.layout) ? tile.type.pitch.cols : 1;
}

std::string describeWrongPitch(const Execution &execution, const TileValue &read,
                               const TileValue &like) {
  return formatText("a card reads {} with the pitch of {}: {} elements, not {}",
                    execution.nameOf(read), execution.nameOf(like), rowStrideOf(like),
                    rowStrideOf(read));
}

bool hasStaticWholeRows(const Execution &execution, const TileValue &tile) {
  return tile.valid.cols == tile.type.pitch.cols && execution.libraryCall().knowsColumns();
}

} // namespace ptovm
