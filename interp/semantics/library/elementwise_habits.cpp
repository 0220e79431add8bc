// Shapes for which a card computes something else in elementwise, comparing and partial-region
// instructions.
#include "interp/semantics/library/habits.h"
#include "isa/module/rules/vector_rules.h"

namespace ptovm {
namespace {

/// The tile whose valid region the library's loop covers.
const TileValue &loopTileOf(const Execution &execution) {
  const Instruction &instruction = execution.instruction;
  switch (instruction.opcode) {
  case Opcode::TCmp:
  case Opcode::TCmps:
  case Opcode::TRowSum:
  case Opcode::TRowMax:
  case Opcode::TRowMin:
  case Opcode::TColSum:
  case Opcode::TColMax:
  case Opcode::TColMin:
  case Opcode::TScatter:
    return execution.tile(1);
  default:
    return execution.tile(instruction.has(Attribute::Pattern) ? 1 : 0);
  }
}

/// False for the forms that have a loop of their own, rather than the one for elementwise work.
bool takesUsualLoops(const Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  switch (execution.instruction.opcode) {
  case Opcode::TCvt:
    return true;
  case Opcode::TAxpy:
    return execution.tile(1).type.element == type;
  case Opcode::TRsqrt:
    return execution.profile.isA5() || !execution.has(2);
  case Opcode::TDivs:
  case Opcode::TRecip:
  case Opcode::TPows:
    return isFloat(type);
  default:
    return bitsOf(type) < 64;
  }
}

void judgeWideColumns(Execution &execution) {
  const TileValue &tile = loopTileOf(execution);
  if (bitsOf(tile.type.element) != 64 || tile.valid.empty())
    return;
  const auto pattern = execution.instruction.word<Attribute::Pattern>();
  const bool gathers = execution.instruction.opcode == Opcode::TGather;
  if (pattern == MaskPattern::P1111 && !gathers)
    return;
  execution.requireWithin(DeviceRule::WideColumns,
                          tile.valid.cols / (pattern && gathers ? periodOf(*pattern) : 1),
                          "a card leaves the other columns out; work on 64 at a time");
}

void judgeScalarNeedsOneShape(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = soleSourceOf(execution);
  if (a.valid != d.valid && !d.valid.empty())
    execution.breaks(DeviceRule::ScalarNeedsOneShape,
                     formatText("a card skips this {}, because {} has the valid shape {}x{} and {} "
                                "has {}x{}",
                                execution.mnemonic(), execution.nameOf(d), d.valid.rows,
                                d.valid.cols, execution.nameOf(a), a.valid.rows, a.valid.cols),
                     "give both tiles one valid shape");
}

template <DeviceRule Rule>
void judgeWholeRowsAsOneRun(Execution &execution) {
  const TileValue &d = execution.tile(0);
  if (!execution.module.looseShapes || d.valid.rows <= 1 || d.valid.cols != rowStrideOf(d))
    return;
  const OperandForm &form = execution.instruction.operandForm();
  const TileValue *unlike = nullptr;
  for (size_t position = 1; position < execution.operands().size(); ++position) {
    if (!execution.isTile(position) || form.at(position).kind == OperandKind::Tmp)
      continue;
    const TileValue &source = execution.tile(position);
    if (source.valid.cols != rowStrideOf(source))
      return;
    if (source.valid.cols != d.valid.cols)
      unlike = &source;
  }
  if (unlike && execution.libraryCall().knowsColumns() && takesUsualLoops(execution))
    execution.breaks(Rule, describeWrongPitch(execution, *unlike, d));
}

void judgePairsCountedByResult(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  if (d.valid.rows < a.valid.rows || d.valid.cols / 2 < a.valid.cols / 2)
    execution.breaks(DeviceRule::PairsCountedByResult,
                     formatText("a card sums only {}x{} elements of {}", d.valid.rows, d.valid.cols,
                                execution.nameOf(a)));
}

/// The path for strides or row counts that do not fit their fields tests the wrong dimension before
/// it covers whole repeats.
void judgeFirstRepeatOnly(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = soleSourceOf(execution);
  if (a.type.pitch == d.type.pitch || d.valid.empty())
    return;
  const Opcode opcode = execution.instruction.opcode;
  const bool hasScalar =
      opcode >= Opcode::TExpands || opcode == Opcode::TNeg || opcode == Opcode::TRecip;
  // tnot works on 16-bit lanes, whatever the type.
  const int64_t lanes = opcode == Opcode::TNot ? 128 : elementsIn(vectorRepeatBytes, d);
  const int64_t rows = d.type.pitch.rows;
  const int64_t repeats = rowStrideBytesOf(d) / vectorRepeatBytes;
  const bool goesByRows = rows <= repeats && (!hasScalar || a.type.pitch.rows <= repeats);
  const bool overflows =
      std::max(rowStrideBytesOf(a), rowStrideBytesOf(d)) > maxRepeatField * vectorBlockBytes ||
      (!hasScalar && a.type.pitch.rows > maxRepeatField);
  const bool isOneRun = d.valid.cols == rowStrideOf(d) && d.valid.cols == rowStrideOf(a) &&
                        execution.libraryCall().knowsColumns();
  const int64_t rowBytes = bytesOf(d.type.element, d.valid.cols);
  if (!takesUsualLoops(execution) || goesByRows || !overflows || isOneRun || rows > lanes ||
      rowBytes < vectorRepeatBytes + (hasScalar ? 1 : 0))
    return;
  execution.breaks(DeviceRule::FirstRepeatOnly,
                   formatText("a card computes only a part of each row of {}, because {} is "
                              "declared {}x{}",
                              execution.nameOf(d), execution.nameOf(a), a.type.pitch.rows,
                              a.type.pitch.cols));
}

bool statesStaticColumns(const Execution &execution) {
  return execution.instruction.word<Attribute::Columns>() == ColumnsKnown::Static;
}

void judgeFillsOneRun(Execution &execution) {
  const TileValue &d = execution.tile(0);
  if (d.valid.rows > 1 && d.valid.cols > 0 && d.valid.cols < rowStrideOf(d) &&
      d.type.space == Space::Vec && statesStaticColumns(execution))
    execution.breaks(DeviceRule::FillsOneRun,
                     formatText("a card fills the first {} elements of {}, not {} of each row",
                                d.valid.rows * d.valid.cols, execution.nameOf(d), d.valid.cols));
}

void judgePairSumsOfWholeRows(Execution &execution) {
  const TileValue &d = execution.tile(0);
  // a2a3 has a wrong stride only for whole repeats.
  const bool isMisplaced =
      execution.profile.isA5() || d.valid.cols >= elementsIn(vectorRepeatBytes, d);
  if (d.valid.rows > 1 && isMisplaced && statesStaticColumns(execution) &&
      hasStaticWholeRows(execution, d) && hasStaticWholeRows(execution, execution.tile(1)))
    execution.breaks(
        DeviceRule::PairSumsOfWholeRows,
        formatText("a card does not put the sums of row 1 into row 1 of {}", execution.nameOf(d)));
}

bool fitsWithin(Extent part, Extent whole) { return commonExtent(part, whole) == part; }

void judgePartsInside(Execution &execution) {
  const Extent whole = execution.tile(0).valid;
  const Extent a = execution.tile(1).valid;
  const Extent b = execution.tile(2).valid;
  if (whole.empty())
    return;
  if (execution.profile.isA5()) {
    const TileValue &larger = execution.tile(a.empty() || !fitsWithin(b, a) ? 2 : 1);
    if (!b.empty() && !fitsWithin(whole, larger.valid) && bitsOf(larger.type.element) < 64)
      execution.breaks(DeviceRule::PartsInside,
                       formatText("a card takes {} for the larger source, and reads past its "
                                  "valid region",
                                  execution.nameOf(larger)));
    return;
  }
  bool fits = fitsWithin(a, whole) && fitsWithin(b, whole);
  for (size_t position = 3; execution.has(position); ++position)
    fits &= execution.tile(position).valid == execution.tile(position - 3).valid;
  if (!fits)
    execution.breaks(DeviceRule::PartsInside,
                     formatText("a card skips this {}, because the valid shapes of its tiles do "
                                "not fit together",
                                execution.mnemonic()));
}

void judgeHalvesWithLongIndices(Execution &execution) {
  const Extent both = commonExtent(execution.tile(1).valid, execution.tile(2).valid);
  if (!both.empty() &&
      bitsOf(execution.tile(0).type.element) != bitsOf(execution.tile(3).type.element))
    execution.requireWithin(DeviceRule::HalvesWithLongIndices, both.cols,
                            "a card chooses only 64 of each 128 indices; use 16-bit indices");
}

void judgePowerOffset(Execution &execution) {
  const TileValue &d = execution.tile(0);
  int64_t last = 0;
  for (size_t position = 0; position < 3 && isFloat(d.type.element); ++position)
    if (execution.isTile(position))
      last = std::max(last, lastOffsetIn(execution.tile(position), d.valid));
  execution.requireWithin(DeviceRule::PowerOffset, last,
                          "a card cuts the offset to 16 bits; work on smaller tiles");
}

void reportOverwrittenSource(Execution &execution, DeviceRule rule, const TileValue &source) {
  const std::string result = execution.nameOf(execution.tile(0));
  execution.breaks(rule,
                   formatText("{} lies on {}, and a card overwrites a part of that before {} has "
                              "read it",
                              result, execution.nameOf(source), execution.mnemonic()),
                   formatText("give {} bytes of its own", result));
}

void judgeWidensInPlace(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  if (d.address != a.address || lastOffsetIn(d, d.valid) < elementsIn(vectorRepeatBytes, d))
    return;
  if ((d.valid.rows > 1 && rowStrideBytesOf(d) > rowStrideBytesOf(a)) ||
      (bitsOf(d.type.element) > bitsOf(a.type.element) &&
       d.valid.cols > elementsIn(vectorRepeatBytes, d)))
    reportOverwrittenSource(execution, DeviceRule::WidensInPlace, a);
}

void judgeNarrowsInPlace(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  const int64_t pitch = rowStrideBytesOf(d);
  if (d.address != a.address || pitch >= rowStrideBytesOf(a))
    return;
  const int64_t head = d.valid.cols - d.valid.cols % elementsIn(vectorRepeatBytes, a);
  for (int64_t row = 0; head > 0 && head < d.valid.cols && row < d.valid.rows; ++row) {
    const int64_t first = row * rowStrideBytesOf(a) + bytesOf(a.type.element, head);
    const int64_t last = row * rowStrideBytesOf(a) + bytesOf(a.type.element, d.valid.cols) - 1;
    const int64_t writer = std::min(last / pitch, d.valid.rows - 1);
    if (writer * pitch + bytesOf(d.type.element, head) > first)
      return reportOverwrittenSource(execution, DeviceRule::NarrowsInPlace, a);
  }
}

void judgePartInPlace(Execution &execution) {
  const TileValue &d = execution.tile(0);
  for (size_t position : {1U, 2U})
    if (const TileValue &part = execution.tile(position);
        part.address == d.address && !part.valid.empty() && part.valid.cols < d.valid.cols &&
        execution.tile(3 - position).address != d.address)
      reportOverwrittenSource(execution, DeviceRule::PartInPlace, part);
}

void judgeOnlyEqualityOfI32(Execution &execution) {
  const TileValue &a = execution.tile(1);
  if (a.type.element == ElementType::I32 && !a.valid.empty() &&
      execution.instruction.word<Attribute::Compare>() > Comparison::Ne)
    execution.breaks(
        DeviceRule::OnlyEqualityOfI32,
        formatText("a card tests {} for equality here, not for order", execution.nameOf(a)));
}

void judgeComparesWithOnePitch(Execution &execution) {
  const TileValue &a = execution.tile(1);
  const TileValue &b = execution.tile(2);
  if (bitsOf(a.type.element) == 32 && a.valid.rows > 1 && rowStrideOf(a) != rowStrideOf(b))
    execution.breaks(DeviceRule::ComparesWithOnePitch, describeWrongPitch(execution, b, a));
}

void judgeWideComparesTiles(Execution &execution) {
  const TileValue &a = execution.tile(1);
  if (bitsOf(a.type.element) == 64 && execution.isTile(2) && a.valid.rows * a.valid.cols > 1)
    execution.breaks(DeviceRule::WideComparesTiles,
                     formatText("a card compares with all of {}, not with its first element",
                                execution.nameOf(execution.tile(2))));
}

void judgeMaskOfBytes(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const TileValue &mask = execution.tile(1);
  if (bitsOf(mask.type.element) > 8 && bitsOf(d.type.element) < 64 && d.valid.rows > 1)
    execution.breaks(DeviceRule::MaskOfBytes,
                     formatText("a card takes the rows of {} to be {} bytes apart, not {}",
                                execution.nameOf(mask), rowStrideOf(mask), rowStrideBytesOf(mask)));
}

void judgeSelectedBytes(Execution &execution) {
  if (const TileValue &d = execution.tile(0); bitsOf(d.type.element) == 8)
    execution.requireWithin(DeviceRule::SelectedBytes, d.valid.cols,
                            "a card takes the wrong bits of the mask for the other columns; "
                            "select 256 at a time");
}

} // namespace

llvm::ArrayRef<LibraryHabit> elementwiseHabits() {
  static constexpr LibraryHabit habits[] = {
      {DeviceRule::WideColumns, judgeWideColumns},
      {DeviceRule::ScalarNeedsOneShape, judgeScalarNeedsOneShape},
      {DeviceRule::WholeRowsAsOneRun, judgeWholeRowsAsOneRun<DeviceRule::WholeRowsAsOneRun>},
      {DeviceRule::WholeRowsAsOneRunOnA5,
       judgeWholeRowsAsOneRun<DeviceRule::WholeRowsAsOneRunOnA5>},
      {DeviceRule::PairsCountedByResult, judgePairsCountedByResult},
      {DeviceRule::FirstRepeatOnly, judgeFirstRepeatOnly},
      {DeviceRule::FillsOneRun, judgeFillsOneRun},
      {DeviceRule::PairSumsOfWholeRows, judgePairSumsOfWholeRows},
      {DeviceRule::PartsInside, judgePartsInside},
      {DeviceRule::HalvesWithLongIndices, judgeHalvesWithLongIndices},
      {DeviceRule::PowerOffset, judgePowerOffset},
      {DeviceRule::WidensInPlace, judgeWidensInPlace},
      {DeviceRule::NarrowsInPlace, judgeNarrowsInPlace},
      {DeviceRule::PartInPlace, judgePartInPlace},
      {DeviceRule::OnlyEqualityOfI32, judgeOnlyEqualityOfI32},
      {DeviceRule::ComparesWithOnePitch, judgeComparesWithOnePitch},
      {DeviceRule::WideComparesTiles, judgeWideComparesTiles},
      {DeviceRule::MaskOfBytes, judgeMaskOfBytes},
      {DeviceRule::SelectedBytes, judgeSelectedBytes},
  };
  return habits;
}

} // namespace ptovm
