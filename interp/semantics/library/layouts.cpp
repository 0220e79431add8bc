// Column-major tiles in instructions whose library does not refuse them.
#include "interp/semantics/library/habits.h"
#include "isa/vendor/tile_layouts.h"

namespace ptovm {
namespace {

void reportWalkedAsRows(Execution &execution, DeviceRule rule, const TileValue &tile) {
  execution.breaks(rule,
                   formatText("{} walks {} as if it were row-major, so a card reaches other "
                              "elements than those of its {} layout",
                              execution.mnemonic(), execution.nameOf(tile),
                              nameOf(tile.type.layout)),
                   "declare the tile row-major, or view a column as a row with treshape");
}

bool hasFlatLoop(const Execution &execution, ElementType from) {
  const Opcode opcode = execution.instruction.opcode;
  const bool isA5 = execution.profile.isA5();
  if (opcode == Opcode::TCvt)
    return isA5;
  if (opcode == Opcode::TAxpy)
    return !isA5 && from == execution.tile(0).type.element;
  return bitsOf(from) < 64;
}

void judgeFlatLoop(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = soleSourceOf(execution);
  const TileValue &odd = countsAsRowMajor(d.type.layout) ? a : d;
  if (countsAsRowMajor(odd.type.layout) || d.valid.rows * d.valid.cols <= 1)
    return;
  const Opcode opcode = execution.instruction.opcode;
  // a2a3's library refuses these.
  if (!execution.profile.isA5() && (opcode == Opcode::TRems || opcode == Opcode::TFmods))
    return;
  const bool hasNoGaps = odd.type.pitch.cols == 1 || d.valid == odd.type.pitch;
  const bool isScalarLoop =
      (opcode == Opcode::TDivs || opcode == Opcode::TRecip) && types::ints.contains(a.type.element);
  const bool isOneRun = a.type.layout == d.type.layout && hasStaticWholeRows(execution, d) &&
                        hasFlatLoop(execution, a.type.element);
  if (!hasNoGaps || !(isScalarLoop || isOneRun))
    reportWalkedAsRows(execution, DeviceRule::FlatLoop, odd);
}

/// The names of the operands that the library walks row by row, whatever their layout.
llvm::StringRef operandsWalkedByRows(const Execution &execution) {
  const Instruction &instruction = execution.instruction;
  const bool isA5 = execution.profile.isA5();
  switch (instruction.opcode) {
  case Opcode::TCmp:
    return isA5 ? "" : "mask a b";
  case Opcode::TCmps:
  case Opcode::TColArgMax:
  case Opcode::TColArgMin:
    return "a";
  case Opcode::TSel:
  case Opcode::TSels:
    return "mask";
  case Opcode::TPartAdd:
  case Opcode::TPartMul:
  case Opcode::TPartMax:
  case Opcode::TPartMin: {
    auto isLikeResult = [&](size_t position) {
      return execution.tile(position).valid == execution.tile(0).valid &&
             execution.tile(position).type.layout == execution.tile(0).type.layout;
    };
    return isA5 && !(isLikeResult(1) && isLikeResult(2)) ? "d a b" : "";
  }
  case Opcode::TPartArgMax:
  case Opcode::TPartArgMin:
    return "d a b didx aidx bidx";
  case Opcode::TGather:
    return instruction.form == 0 ? "d idx" : instruction.form == 2 ? "d a" : "";
  case Opcode::TGatherB:
    return isA5 ? "d offsets" : "offsets";
  case Opcode::TScatter:
    if (instruction.form == 0)
      return isA5 ? "a idx" : "";
    return isA5 || instruction.word<Attribute::Along>() == PatternAxis::Col ? "d a" : "";
  case Opcode::TTri:
    return isA5 ? "d" : "";
  case Opcode::TQuant:
    return "d a";
  default:
    return spreadOperandOf(execution) == 1 ? "b" : "a";
  }
}

void judgeColumnAsRows(Execution &execution) {
  for (size_t position = 0; position < execution.operands().size(); ++position) {
    if (!execution.isTile(position))
      continue;
    const TileValue &tile = execution.tile(position);
    if (tile.type.layout != Layout::DN || tile.valid.rows <= 1 ||
        !findWord(operandsWalkedByRows(execution),
                  execution.instruction.operandForm().at(position).name))
      continue;
    // Of two sources that have the valid shape of the result, a2a3 spreads the narrower.
    if (execution.instruction.has(Trait::RowBroadcast) && !execution.profile.isA5() &&
        !execution.has(3) && rowStrideOf(execution.tile(2)) > 1 &&
        execution.tile(2).valid == tile.valid)
      return;
    return reportWalkedAsRows(execution, DeviceRule::ColumnAsRows, tile);
  }
}

void judgeWideColumnTile(Execution &execution) {
  const TileValue &thin =
      execution.tile(execution.instruction.opcode == Opcode::TRowExpand ? 1 : 0);
  if (bitsOf(thin.type.element) == 64 && thin.type.layout == Layout::DN && thin.valid.rows > 1)
    reportWalkedAsRows(execution, DeviceRule::WideColumnTile, thin);
}

} // namespace

llvm::ArrayRef<LibraryHabit> layoutHabits() {
  static constexpr LibraryHabit habits[] = {
      {DeviceRule::FlatLoop, judgeFlatLoop},
      {DeviceRule::ColumnAsRows, judgeColumnAsRows},
      {DeviceRule::WideColumnTile, judgeWideColumnTile},
  };
  return habits;
}

} // namespace ptovm
