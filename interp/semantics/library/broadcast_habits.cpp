// Shapes for which a card broadcasts something else.
#include "interp/semantics/library/habits.h"

namespace ptovm {
namespace {

const TileValue &fullSourceOf(const Execution &execution) {
  return execution.tile(3 - spreadOperandOf(execution));
}

/// The source that the library spreads along the rows.
const TileValue &thinSourceOf(const Execution &execution) {
  const TileValue &a = execution.tile(1);
  const TileValue &b = execution.tile(2);
  const bool prefersNarrower = !execution.profile.isA5() && !execution.has(3);
  if (prefersNarrower && a.valid == b.valid && rowStrideOf(a) < rowStrideOf(b))
    return a;
  return execution.tile(spreadOperandOf(execution));
}

void judgeFullSourceFirst(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  const bool spreads =
      (execution.instruction.has(Trait::RowBroadcast) ? d.valid.cols : d.valid.rows) > 1;
  if (a.valid != d.valid && spreads && !d.valid.empty() && spreadOperandOf(execution) == 2)
    execution.breaks(DeviceRule::FullSourceFirst,
                     formatText("a card broadcasts {} and not {}, because its valid shape is {}x{} "
                                "and that of {} is {}x{}",
                                execution.nameOf(a), execution.nameOf(execution.tile(2)),
                                a.valid.rows, a.valid.cols, execution.nameOf(d), d.valid.rows,
                                d.valid.cols),
                     "give the result and the full source one valid shape");
}

bool spreadsThroughTmp(const Execution &execution) {
  return execution.has(3) && execution.follows(DeviceRule::ThinWithTmp);
}

void judgeThinRowsAreBlocks(Execution &execution) {
  const Extent whole = execution.tile(0).valid;
  const TileValue &thin = thinSourceOf(execution);
  if (thin.type.layout != Layout::ND || whole.empty() || spreadsThroughTmp(execution) ||
      execution.instruction.has(Attribute::FirstOfRow))
    return;
  if (thin.valid.cols <= 1 && whole.cols > 1)
    execution.breaks(DeviceRule::ThinRowsAreBlocks,
                     formatText("{} is row-major with one valid column, but a card repeats 32 "
                                "bytes of it along each row",
                                execution.nameOf(thin)));
  else if (whole.rows > 1 && rowStrideBytesOf(thin) != vectorBlockBytes)
    execution.breaks(DeviceRule::ThinRowsAreBlocks,
                     formatText("a card takes the rows of {} to be 32 bytes apart, not {}",
                                execution.nameOf(thin), rowStrideBytesOf(thin)));
}

void judgeThinWithTmp(Execution &execution) {
  const Extent whole = execution.tile(0).valid;
  const TileValue &thin = thinSourceOf(execution);
  if (execution.has(3) && thin.type.layout == Layout::ND && !whole.empty() &&
      (whole.rows > 1 || thin.valid.cols > 1))
    execution.breaks(DeviceRule::ThinWithTmp,
                     formatText("{} is row-major, but a card takes its first {} for the values of "
                                "the rows",
                                execution.nameOf(thin),
                                countOf(static_cast<uint64_t>(whole.rows), "element")));
}

void judgeNarrowRowsShareAPitch(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &full = fullSourceOf(execution);
  if (d.valid.rows > 1 && rowStrideOf(full) != rowStrideOf(d) &&
      rowStrideBytesOf(d) < vectorRepeatBytes && hasStaticWholeRows(execution, d))
    execution.breaks(DeviceRule::NarrowRowsShareAPitch, describeWrongPitch(execution, full, d));
}

void judgeColumnBroadcastRows(Execution &execution) {
  if (const TileValue &d = execution.tile(0); hasStaticWholeRows(execution, d))
    execution.requireWithin(DeviceRule::ColumnBroadcastRows, d.valid.rows,
                            "a card cuts the count to 8 bits and leaves the other rows out; work "
                            "on 255 at a time, or make the valid columns dynamic");
}

void judgeColumnBroadcastPitch(Execution &execution) {
  if (const TileValue &d = execution.tile(0); d.valid.rows > 1 && hasStaticWholeRows(execution, d))
    execution.requireWithin(
        DeviceRule::ColumnBroadcastPitch,
        std::max(rowStrideBytesOf(d), rowStrideBytesOf(fullSourceOf(execution))),
        "a card cuts the pitch to 8 bits of 32-byte blocks; use narrower tiles, or make the valid "
        "columns dynamic");
}

} // namespace

llvm::ArrayRef<LibraryHabit> broadcastHabits() {
  static constexpr LibraryHabit habits[] = {
      {DeviceRule::FullSourceFirst, judgeFullSourceFirst},
      {DeviceRule::ThinRowsAreBlocks, judgeThinRowsAreBlocks},
      {DeviceRule::ThinWithTmp, judgeThinWithTmp},
      {DeviceRule::NarrowRowsShareAPitch, judgeNarrowRowsShareAPitch},
      {DeviceRule::ColumnBroadcastRows, judgeColumnBroadcastRows},
      {DeviceRule::ColumnBroadcastPitch, judgeColumnBroadcastPitch},
  };
  return habits;
}

} // namespace ptovm
