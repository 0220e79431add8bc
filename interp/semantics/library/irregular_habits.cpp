// Shapes for which a card gathers, sorts, generates, quantises or rearranges something else.
#include "interp/semantics/library/habits.h"
#include "isa/module/rules/vector_rules.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

void judgeIndexWidth(Execution &execution) {
  if (execution.instruction.form != 0 || execution.tile(0).valid.empty())
    return;
  const unsigned data = bitsOf(execution.tile(0).type.element);
  const unsigned index = bitsOf(execution.tile(2).type.element);
  if ((data == 32 && index == 16) || (data == 8 && index == 32))
    execution.breaks(DeviceRule::IndexWidth,
                     formatText("a card reads the bytes of {} as {}-bit indices",
                                execution.nameOf(execution.tile(2)), index == 16 ? 32 : 16));
}

void judgeUnsignedShortsOnlyEqual(Execution &execution) {
  if (execution.tile(1).type.element == ElementType::U16 &&
      execution.instruction.word<Attribute::Compare>() == Comparison::Gt)
    execution.breaks(DeviceRule::UnsignedShortsOnlyEqual,
                     formatText("a card tests {} for equality here, not for order",
                                execution.nameOf(execution.tile(1))));
}

void judgeComparesWholeRegisters(Execution &execution) {
  const TileValue &a = execution.tile(1);
  const unsigned bits = bitsOf(a.type.element);
  const int64_t lanes = bits == 8 ? 128 : 64;
  if (execution.instruction.form == 2 && bits < 32 && a.valid.rows > 0 && a.valid.cols % lanes != 0)
    execution.breaks(DeviceRule::ComparesWholeRegisters,
                     formatText("a card also compares the {} elements after each valid row of {}",
                                lanes - a.valid.cols % lanes, execution.nameOf(a)));
}

void judgePatternRowOffset(Execution &execution) {
  if (!takesAlongColumns(execution.libraryCall()))
    return;
  const MaskPattern pattern = *execution.instruction.word<Attribute::Pattern>();
  const bool gathers = execution.instruction.opcode == Opcode::TGather;
  const int64_t period = periodOf(pattern);
  const int64_t rows = execution.tile(1).valid.rows / (gathers ? period : 1);
  if (rows > 0 && (gathers || period > 1))
    execution.requireWithin(DeviceRule::PatternRowOffset,
                            ((rows - 1) * period + phaseOf(pattern)) *
                                rowStrideOf(execution.tile(gathers ? 1 : 0)),
                            "a card cuts the offset to 16 bits; work on smaller tiles");
}

void judgeScattersBytesInPairs(Execution &execution) {
  const TileValue &d = execution.tile(0);
  if (takesAlongColumns(execution.libraryCall()) && bitsOf(d.type.element) == 8 &&
      execution.instruction.word<Attribute::Pattern>() != MaskPattern::P1111 &&
      2 * execution.tile(1).valid.cols > rowStrideOf(d))
    execution.breaks(
        DeviceRule::ScattersBytesInPairs,
        formatText("a card runs on into the rows of {} that should be zero", execution.nameOf(d)));
}

void judgeOffsetsOfShortRows(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &offsets = execution.tile(2);
  if (d.valid.rows > 1 && d.valid.cols % elementsIn(vectorRepeatBytes, d) != 0 &&
      offsets.type.layout == Layout::ND && rowStrideOf(offsets) != 8)
    execution.breaks(DeviceRule::OffsetsOfShortRows,
                     formatText("for the end of each row, a card takes the rows of {} to be 8 "
                                "elements apart, not {}",
                                execution.nameOf(offsets), rowStrideOf(offsets)));
}

void judgeSortRuns(Execution &execution) {
  const TileValue &a = execution.tile(1);
  const int64_t runs = llvm::divideCeilSigned(a.valid.cols, 32);
  const bool hasShortRun = a.valid.cols % 32 != 0;
  if (runs % maxRepeatField == 0 &&
      (runs > maxRepeatField || (hasShortRun && execution.profile.isA5())))
    execution.breaks(DeviceRule::SortRuns,
                     formatText("a row of {} has {} runs, of which a card does not sort the last "
                                "255 properly",
                                execution.nameOf(a), runs));
}

void judgeMergesWholeGroups(Execution &execution) {
  if (execution.instruction.form != 0)
    return;
  const TileValue &a = execution.tile(1);
  const int64_t length = execution.integer(2);
  if (length % 64 != 0)
    execution.breaks(
        DeviceRule::MergesWholeGroups,
        formatText("tmrgsort needs a block length that is a multiple of 64, not {}", length),
        "the length counts elements of the tile, not records");
  else if (const int64_t rest = a.valid.cols % (4 * length); rest != 0)
    execution.breaks(DeviceRule::MergesWholeGroups,
                     formatText("a card leaves out the last {} valid columns of {}, which are no "
                                "group of four blocks of {}",
                                rest, execution.nameOf(a), length));
}

void judgeDescendsByNegation(Execution &execution) {
  if (execution.has(2) && execution.instruction.has(Attribute::Descending) &&
      execution.integer(1) != 0 && !execution.tile(0).valid.empty())
    execution.breaks(
        DeviceRule::DescendsByNegation,
        formatText("a card negates the start of this sequence, which is {}", execution.integer(1)));
}

void judgeScalesInOneRun(Execution &execution) {
  const TileValue &scale = execution.tile(2);
  if (scale.type.layout == Layout::ND && scale.type.shape.rows > 1 &&
      execution.tile(1).valid.rows > 1 &&
      quantFormatOf(execution.instruction, execution.tile(0).type.element, scale.type.element) <
          QuantFormat::MxFp8)
    execution.breaks(DeviceRule::ScalesInOneRun,
                     formatText("{} is row-major, but a card takes its first {} elements for the "
                                "scales of the rows",
                                execution.nameOf(scale), execution.tile(1).valid.rows));
}

void judgeEmptyRunsAway(Execution &execution) {
  const Opcode opcode = execution.instruction.opcode;
  const TileValue &tile = execution.tile(opcode == Opcode::TTrans ? 1 : 0);
  auto [outer, inner] = tile.valid;
  if (opcode == Opcode::TTrans && tile.type.pitch.rows >= tile.type.pitch.cols)
    std::swap(outer, inner);
  if (inner == 0 && (opcode == Opcode::TCi ? execution.has(2) : outer > 0))
    execution.breaks(DeviceRule::EmptyRunsAway,
                     formatText("{} has the valid shape {}x{}, for which a card repeats {} 65535 "
                                "times",
                                execution.nameOf(tile), tile.valid.rows, tile.valid.cols,
                                execution.mnemonic()));
}

void judgeConcatOffset(Execution &execution) {
  if (const TileValue &d = execution.tile(0); bitsOf(d.type.element) <= 16)
    execution.requireWithin(DeviceRule::ConcatOffset, lastOffsetIn(d, d.valid),
                            "a card cuts the offset to 16 bits; work on smaller tiles");
}

void judgePaddedRows(Execution &execution) {
  const TileValue &a = execution.tile(1);
  if (a.type.space == Space::Vec && bitsOf(a.type.element) > 8 &&
      a.valid.cols % elementsIn(vectorBlockBytes, a) != 0 &&
      a.type.pad != execution.tile(0).type.pad)
    execution.requireWithin(DeviceRule::PaddedRows, a.valid.rows,
                            "a card leaves that block of some rows unpadded; pad 510 at a time");
}

void judgePadsNoFewerRows(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  if (d.type.space == Space::Vec && d.valid.rows < a.valid.rows)
    execution.breaks(DeviceRule::PadsNoFewerRows,
                     formatText("{} has {} valid rows and {} has {}, so a card's count of rows to "
                                "pad wraps round",
                                execution.nameOf(d), d.valid.rows, execution.nameOf(a),
                                a.valid.rows));
}

} // namespace

llvm::ArrayRef<LibraryHabit> irregularHabits() {
  static constexpr LibraryHabit habits[] = {
      {DeviceRule::IndexWidth, judgeIndexWidth},
      {DeviceRule::UnsignedShortsOnlyEqual, judgeUnsignedShortsOnlyEqual},
      {DeviceRule::ComparesWholeRegisters, judgeComparesWholeRegisters},
      {DeviceRule::PatternRowOffset, judgePatternRowOffset},
      {DeviceRule::ScattersBytesInPairs, judgeScattersBytesInPairs},
      {DeviceRule::OffsetsOfShortRows, judgeOffsetsOfShortRows},
      {DeviceRule::SortRuns, judgeSortRuns},
      {DeviceRule::MergesWholeGroups, judgeMergesWholeGroups},
      {DeviceRule::DescendsByNegation, judgeDescendsByNegation},
      {DeviceRule::ScalesInOneRun, judgeScalesInOneRun},
      {DeviceRule::EmptyRunsAway, judgeEmptyRunsAway},
      {DeviceRule::ConcatOffset, judgeConcatOffset},
      {DeviceRule::PaddedRows, judgePaddedRows},
      {DeviceRule::PadsNoFewerRows, judgePadsNoFewerRows},
  };
  return habits;
}

} // namespace ptovm
