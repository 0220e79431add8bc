#include "interp/engine/issue/fifo_entries.h"

#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

int64_t alongSplit(Split split, Extent extent) {
  return split == Split::Rows ? extent.rows : extent.cols;
}

/// The row or column of the whole entry at which a vector core's part starts.
int64_t startOfPart(const EntryForm &form, uint32_t sub) {
  if (form.split == Split::None || sub == 0)
    return 0;
  return alongSplit(form.split, form.valid) + (form.isOdd ? 1 : 0);
}

/// The two ends of one entry, as the cube core and one of its vector cores see it.
class EntryEnds {
public:
  EntryEnds(const Module &module, const EntryForm &cube, const EntryForm &vector, const Core &owner)
      : cube_(cube), vector_(vector), vectorCore_(owner),
        fromCube_(module.tiles[cube.tile].type.space == Space::Acc) {}

  bool isFromCube() const { return fromCube_; }
  const EntryForm &pushed() const { return fromCube_ ? cube_ : vector_; }
  const EntryForm &popped() const { return fromCube_ ? vector_ : cube_; }

  /// Ends that differ in every way may mean to read the bytes anew, so they pass.
  std::optional<Complaint> findDisagreement() const {
    if (cube_.valid.empty() || vector_.valid.empty())
      return std::nullopt;
    if (!cube_.isInRing && layoutsDiffer())
      return complaintOf(
          DeviceRule::EntryLayout,
          formatText("a card leaves this entry in layout {}, but it is popped as {}, so its "
                     "elements land in the wrong places",
                     nameOf(pushed().layout), nameOf(popped().layout)),
          fromCube_ ? "pop it into a tile of the layout that is pushed"
                    : formatText("move it to a tile of layout {} first, and push that",
                                 nameOf(popped().layout)));
    const bool isOneShape = wholeOf(vector_.split, vector_.shape) == cube_.shape;
    if (isOneShape && bitsOf(cube_.type) != bitsOf(vector_.type))
      return complaintOf(
          DeviceRule::EntryLayout,
          formatText("this entry holds {}, but is popped as {}, and nothing converts "
                     "it",
                     nameOf(pushed().type), nameOf(popped().type)),
          "pop it into a tile of the type that is pushed");
    if (cube_.isInRing ? isOneShape && ringPitchesDiffer() : localPitchesDiffer())
      return complaintOf(
          DeviceRule::EntryPitch,
          formatText("the two ends differ in the {} of this entry, so a card reads its elements "
                     "from the wrong places",
                     cube_.isInRing ? "valid columns" : "declared shape"),
          cube_.isInRing
              ? "push and pop with the same valid columns, and narrow the tile afterwards"
              : "declare the popped tile with the shape of the pushed one");
    if (isOneShape && secondPartIsMisplaced())
      return complaintOf(
          DeviceRule::EntryPitch,
          formatText("a card takes vector core 1's part of this entry to start at {} {}, after as "
                     "many as are valid in that core's own tile",
                     vector_.split == Split::Rows ? "row" : "column", startOfPart(vector_, 1)),
          "push and pop whole halves, and narrow the tiles afterwards");
    return std::nullopt;
  }

private:
  bool layoutsDiffer() const {
    const Layout from = pushed().layout;
    const Layout to = popped().layout;
    const Extent shape = cube_.shape;
    if (from == to || (from == Layout::NZ && to == Layout::ZN))
      return false;
    if (!isBoxed(from) && !isBoxed(to))
      return wholeOf(vector_.split, vector_.shape) == shape && shape.rows > 1 && shape.cols > 1;
    // One column of boxes is plain rows.
    const bool isRowsOrColumnOfBoxes = std::minmax(from, to) == std::minmax(Layout::ND, Layout::NZ);
    return !isRowsOrColumnOfBoxes || bytesOf(cube_.type, shape.cols) != 32;
  }

  bool ringPitchesDiffer() const {
    const RingPart part = ringPartOf(vector_, vectorCore_);
    const bool passesFirstRow = vector_.valid.rows > 1 || part.offset >= part.pitch;
    return part.pitch != cube_.valid.cols && cube_.valid.rows > 1 && passesFirstRow;
  }

  bool localPitchesDiffer() const {
    const Extent shape = wholeOf(vector_.split, vector_.shape);
    if (wholeOf(vector_.split, vector_.valid) != cube_.valid || cube_.layout != vector_.layout)
      return false;
    if (cube_.layout == Layout::ND)
      return shape.cols != cube_.shape.cols && vector_.valid.rows > 1;
    return shape.rows != cube_.shape.rows && bytesOf(cube_.type, cube_.valid.cols) > 32;
  }

  /// The program may mean the second half of the declared or of the valid extent.
  bool secondPartIsMisplaced() const {
    const Split split = vector_.split;
    if (split == Split::None || vectorCore_.placement.sub == 0 || (fromCube_ && !cube_.isInRing))
      return false;
    const int64_t start = startOfPart(vector_, 1);
    return start != alongSplit(split, vector_.shape) &&
           start != (alongSplit(split, cube_.valid) + 1) / 2;
  }

  const EntryForm &cube_;
  const EntryForm &vector_;
  const Core &vectorCore_;
  bool fromCube_;
};

/// The finding stands at the push, whichever end comes last.
void compareEnds(const Issue &issue, const Core &cube, const Core &vector, uint8_t flag,
                 int64_t number) {
  const EntryForm *onCube = cube.frame.entries.find(flag, number);
  const EntryForm *onVector = vector.frame.entries.find(flag, number);
  if (!onCube || !onVector || cube.status == Core::Status::Idle ||
      vector.status == Core::Status::Idle)
    return;
  const EntryEnds ends(issue.module, *onCube, *onVector, vector);
  std::optional<Complaint> complaint = ends.findDisagreement();
  if (!complaint)
    return;
  complaint->help +=
      formatText("; the pop is at {}", issue.transition.machine.phrasebook().line(
                                           issue.module.code[ends.popped().instruction].location));
  issue.transition.emit(event::Complained{
      {ends.isFromCube() ? cube.id : vector.id, ends.pushed().instruction}, *complaint});
}

/// How far into its slot this core's part of the entry reaches.
int64_t entryBytesOf(const Issue &issue, const EntryForm &form) {
  if (form.valid.empty())
    return 0;
  if (form.isInRing) {
    const RingPart part = ringPartOf(form, issue.core);
    return bytesOf(form.type, part.offset + (form.valid.rows - 1) * part.pitch + form.valid.cols);
  }
  const int64_t rows = form.layout == Layout::ND ? form.valid.rows : form.shape.rows;
  const int64_t bytes = bytesOf(form.type, rows * form.shape.cols);
  const bool isHalved = form.split != Split::None;
  return isHalved && issue.module.tiles[form.tile].type.space == Space::Acc ? bytes / 2 : bytes;
}

} // namespace

EntryForm entryFormOf(const Issue &issue, const TileValue &tile, bool isInRing) {
  const Instruction &instruction = issue.instruction;
  return {issue.core.frame.pc,
          tile.id,
          tile.type.shape,
          tile.valid,
          instruction.word<Attribute::Type>().value_or(tile.type.element),
          tile.type.space == Space::Acc
              ? instruction.word<Attribute::ViewLayout>().value_or(Layout::ND)
              : tile.type.layout,
          instruction.word<Attribute::Split>().value_or(Split::None),
          instruction.has(Attribute::OddSplit),
          isInRing};
}

RingPart ringPartOf(const EntryForm &form, const Core &core) {
  const int64_t cols = form.valid.cols;
  if (core.kind == CoreKind::Cube || form.split == Split::None)
    return {0, cols};
  const int64_t start = startOfPart(form, core.placement.sub);
  if (form.split == Split::Rows)
    return {start * cols, cols};
  const int64_t otherCols = !form.isOdd ? cols : core.placement.sub == 0 ? cols - 1 : cols + 1;
  return {start, cols + otherCols};
}

void judgeEntry(const Issue &issue, uint8_t flag, int64_t slotBytes, const EntryForm &form) {
  if (const int64_t bytes = entryBytesOf(issue, form); bytes > slotBytes)
    issue.breaks(
        DeviceRule::EntrySize,
        formatText("an entry of {} bytes does not fit the FIFO's {}-byte slots", bytes, slotBytes),
        "make the slots larger");
  if (form.isInRing && form.layout == Layout::DN &&
      issue.module.tiles[form.tile].type.space == Space::Acc)
    issue.breaks(DeviceRule::RingPushStoresNothing,
                 "a card would signal this entry, but store nothing in its slot",
                 "push it as nd, and transpose it after the pop");
  Core &core = issue.core;
  const int64_t number = core.frame.entries.add(flag, form);
  const Machine &machine = issue.transition.machine;
  const uint32_t block = core.placement.block;
  if (core.kind == CoreKind::Vector) {
    if (const Core *cube = machine.findCore(core.rank, CoreKind::Cube, block))
      compareEnds(issue, *cube, core, flag, number);
    return;
  }
  const uint32_t subs = machine.kernel().subs;
  for (uint32_t sub = 0; sub < subs; ++sub)
    if (const Core *vector = machine.findCore(core.rank, CoreKind::Vector, subs * block + sub))
      compareEnds(issue, core, *vector, flag, number);
}

void issueTEntry(Issue &issue) {
  const uint8_t flag = requireId("cross-core", issue.integer(1), CrossFlag::idCount);
  judgeEntry(issue, flag, issue.integer(2),
             entryFormOf(issue, issue.tile(0), issue.instruction.has(Attribute::InRing)));
}

} // namespace ptovm
