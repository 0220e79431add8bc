// FIFOs between a cube core and its vector cores: copies into slots, and two cross-core flags.
// "Ready" is signalled for every entry, and "free" once for each batch.
#include "interp/engine/issue/binding.h"
#include "interp/engine/issue/fifo_entries.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

/// One core's end of a FIFO.
class FifoEnd {
public:
  FifoEnd(Issue &issue, FifoId id)
      : issue_(issue), decl_(issue.module.fifos[id]), state_(issue.core.frame.fifos[indexOf(id)]),
        isCube_(issue.core.kind == CoreKind::Cube) {}

  bool isProducer() const { return isCube_ == (decl_.direction == FifoDirection::CubeToVector); }
  bool hasRing() const { return state_.ring != GmAddress(); }

  /// Starts an instruction on this end.
  void open(bool asProducer) {
    if (asProducer != isProducer() || issue_.core.kind == CoreKind::Unified)
      fail(formatText("a {} core is not the {} of", nameOf(issue_.core.kind),
                      asProducer ? "producer" : "consumer"));
    if (!hasRing() && state_.localBase == unboundAddress)
      fail("no tbind has said where the slots are of");
    const auto split = issue_.instruction.word<Attribute::Split>();
    if (split || issue_.instruction.opcode != Opcode::TFree)
      state_.partners = split.value_or(Split::None) == Split::None && issue_.profile.isA5() ? 1 : 2;
    if (issue_.core.placement.sub >= state_.partners && state_.partners != 0)
      fail("on a5 only vector core 0 takes part in an unsplit entry of");
    issue_.beginInnerSteps();
  }

  /// Where the batch does not divide the slots, the first wait comes late, as on a card.
  void awaitFreeSlot() {
    if (state_.entries >= decl_.slots && state_.entries % batch() == 0)
      takeCredit(producerPipe());
  }

  bool takeLeftoverCredits() {
    const bool any = isProducer() && state_.credits < state_.entries / batch();
    while (any && state_.credits < state_.entries / batch())
      takeCredit(Pipe::S);
    return any;
  }

  void publish() const {
    forEachFlag(decl_.flag, [&](CrossFlag flag) { issue_.setCross(producerPipe(), flag); });
  }

  void awaitEntry() const {
    forEachFlag(decl_.flag, [&](CrossFlag flag) { issue_.waitCross(consumerPipe(), flag); });
  }

  void moveToNextSlot() { ++state_.entries; }

  void release() {
    if (state_.credits == state_.entries && !hasRing())
      fail("tfree has no popped entry to give back to");
    if (state_.credits == state_.entries)
      return;
    const bool endsBatch = ++state_.credits % batch() == 0;
    if (endsBatch != (state_.entries % batch() == 0))
      issue_.breaks(
          DeviceRule::FreeFollowsPop,
          formatText("{} entries of FIFO %{} are popped and not freed, so a card would {}",
                     state_.entries - state_.credits + 1, decl_.name,
                     endsBatch ? "not tell the producer of this free slot"
                               : "tell the producer of a slot that is not free yet"),
          "free each entry before the next is popped");
    if (endsBatch)
      forEachFlag(decl_.flag + 1, [&](CrossFlag flag) { issue_.setCross(consumerPipe(), flag); });
  }

  GmAddress ringSlot() const {
    if (!hasRing())
      fail("a view needs a ring in GM, which tbind did not give to");
    return state_.ring + state_.entries % decl_.slots * decl_.slotBytes;
  }

  /// Where a tile of this type goes in the consumer's scratchpad.
  std::optional<int64_t> localSlot(const TileType &tile) const {
    if (state_.localBase == unboundAddress)
      return std::nullopt;
    if (!hasRing())
      return state_.localBase + state_.entries % decl_.slots * decl_.slotBytes;
    return state_.localBase + state_.entries % decl_.localSlots *
                                  (issue_.profile.isA5() ? tile.spanBytes() : decl_.slotBytes);
  }

  /// Takes the tile as the current entry.
  EntryForm enter(const TileValue &tile) const {
    const EntryForm form = entryFormOf(issue_, tile, hasRing());
    judgeEntry(issue_, decl_.flag, decl_.slotBytes, form);
    return form;
  }

  Pipe producerPipe() const { return isCube_ ? Pipe::FIX : Pipe::MTE3; }

private:
  int64_t batch() const { return decl_.slots <= 2 ? decl_.slots : decl_.slots / 2; }

  Pipe consumerPipe() const {
    if (hasRing())
      return Pipe::MTE2;
    return isCube_ ? Pipe::MTE1 : Pipe::V;
  }

  void takeCredit(Pipe pipe) {
    forEachFlag(decl_.flag + 1, [&](CrossFlag flag) { issue_.waitCross(pipe, flag); });
    ++state_.credits;
  }

  /// a5's cube core has a flag of its own for each vector core.
  void forEachFlag(int id, llvm::function_ref<void(CrossFlag)> visit) const {
    constexpr int64_t ids = CrossFlag::idCount;
    if (id >= ids)
      throw Fault(Code::BadOperand,
                  formatText("FIFO %{} needs cross-core id {}, which is not in 0 to {}", decl_.name,
                             id, ids - 1),
                  "a FIFO takes the id of its flag= and the next one");
    if (!issue_.profile.isA5())
      return visit({CrossMode::Block, static_cast<uint8_t>(id)});
    for (int64_t sub = 0; sub < (isCube_ ? state_.partners : 1); ++sub)
      visit({CrossMode::OneCore, static_cast<uint8_t>(id + ids * sub)});
  }

  [[noreturn]] void fail(const std::string &problem) const {
    throw Fault(Code::BadOperand, formatText("{} FIFO %{}", problem, decl_.name));
  }

  Issue &issue_;
  const FifoDecl &decl_;
  FifoBinding &state_;
  bool isCube_;
};

FifoEnd openFifo(Issue &issue, bool asProducer) {
  FifoEnd end(issue, issue.operand<FifoId>(0));
  end.open(asProducer);
  return end;
}

/// The part of the current slot in GM that pairs with the tile's valid region.
TensorValue ringTensor(const Issue &issue, const FifoEnd &end, const EntryForm &form) {
  const RingPart part = ringPartOf(form, issue.core);
  TensorValue tensor{
      end.ringSlot(), form.type, Layout::ND, {{form.valid.rows, part.pitch}, {form.valid.cols, 1}}};
  tensor.advance(part.offset);
  return tensor;
}

/// The current slot in the scratchpad of a core of this block.
TileValue partnerSlot(const Issue &issue, const FifoEnd &end, const EntryForm &form, Space space,
                      Extent shape, uint32_t number) {
  const Core *partner = issue.transition.machine.findCore(
      issue.core.rank, space == Space::Vec ? CoreKind::Vector : CoreKind::Cube, number);
  if (!partner || partner->status == Core::Status::Idle)
    throw Fault(Code::BadOperand, "a FIFO needs a kernel with both cube and vector cores");
  const TileType type{
      .space = space, .element = form.type, .shape = shape, .pitch = shape, .layout = form.layout};
  return {form.tile, type, partner->id, *end.localSlot(type), shape};
}

void judgeLocalPush(const Issue &issue, const EntryForm &form) {
  const bool isCube = issue.core.kind == CoreKind::Cube;
  if (form.isOdd || (!isCube && form.layout == Layout::DN))
    return issue.breaks(DeviceRule::LocalPushCopiesNothing,
                        "a card would signal this entry, but copy nothing into its slot");
  const auto [rows, cols] = form.valid;
  if (form.split == Split::Rows && isCube && rows % 2 != 0)
    issue.breaks(DeviceRule::LocalSplitExtent,
                 formatText("a card cannot split {} valid rows between the vector cores", rows));
  if (form.split == Split::Cols && (isCube ? cols : bytesOf(form.type, cols)) % 32 != 0)
    issue.breaks(
        DeviceRule::LocalSplitExtent,
        formatText("a card cannot split an entry by columns when {} are valid here", cols));
}

/// The attributes that an entry's copy passes on to the fixpipe. Only the last copy is `final`.
std::vector<AttributeValue> fixpipeAttributes(const Issue &issue, bool isLast) {
  std::vector<AttributeValue> attributes;
  for (const AttributeValue &entry : issue.instruction.attributes)
    if (entry.attribute == Attribute::Relu || entry.attribute == Attribute::Quant)
      attributes.push_back(entry);
    else if (entry.attribute == Attribute::Unit)
      attributes.push_back(
          isLast || entry.value == Operand(Word{})
              ? entry
              : AttributeValue{entry.attribute, static_cast<Word>(UnitFlag::Partial)});
  return attributes;
}

OperandValue latchedQuantWord(const Issue &issue) {
  if (issue.instruction.word<Attribute::Quant>() != Quantisation::Scalar)
    return {};
  return Scalar::ofInteger(issue.latch(Latch::QuantScalar));
}

void copyIntoVectorCores(const Issue &issue, const FifoEnd &end, const TileValue &acc,
                         const EntryForm &form) {
  const auto [down, across] = wholeOf(form.split, {1, 1});
  const uint32_t parts = form.split == Split::None ? 1 : 2;
  for (uint32_t sub = 0; sub < parts; ++sub) {
    TileValue slot = partnerSlot(issue, end, form, Space::Vec,
                                 {form.shape.rows / down, form.shape.cols / across},
                                 2 * issue.core.placement.block + sub);
    slot.valid = {form.valid.rows / down, form.valid.cols / across};
    issue.enqueueWork(Pipe::FIX, Opcode::TExtract,
                      {slot, acc, Scalar::ofInteger(sub * (down - 1) * slot.valid.rows),
                       Scalar::ofInteger(sub * (across - 1) * slot.valid.cols),
                       latchedQuantWord(issue)},
                      fixpipeAttributes(issue, sub + 1 == parts));
  }
}

void copyIntoCubeCore(const Issue &issue, const FifoEnd &end, const TileValue &tile,
                      const EntryForm &form) {
  const auto [down, across] = wholeOf(form.split, {1, 1});
  const int64_t sub = issue.core.placement.sub;
  const TileValue slot = partnerSlot(issue, end, form, Space::Mat, wholeOf(form.split, form.shape),
                                     issue.core.placement.block);
  issue.enqueueWork(Pipe::MTE3, Opcode::TInsert,
                    {slot, tile, Scalar::ofInteger(sub * (down - 1) * form.valid.rows),
                     Scalar::ofInteger(sub * (across - 1) * form.valid.cols)});
}

void pushTile(const Issue &issue, FifoEnd &end) {
  const TileValue tile = issue.tile(1);
  const EntryForm form = end.enter(tile);
  end.awaitFreeSlot();
  if (end.hasRing()) {
    issue.enqueueWork(end.producerPipe(), Opcode::TStore,
                      {ringTensor(issue, end, form), tile, latchedQuantWord(issue)},
                      fixpipeAttributes(issue, true));
  } else {
    judgeLocalPush(issue, form);
    (issue.core.kind == CoreKind::Cube ? copyIntoVectorCores : copyIntoCubeCore)(issue, end, tile,
                                                                                 form);
  }
  end.moveToNextSlot();
}

/// A view of a split entry is this vector core's half of it, whatever the view's strides are.
void bindViewToSlot(const Issue &issue, FifoEnd &end) {
  const TensorValue view = issue.tensor(1);
  TensorValue slot{end.ringSlot(), view.type};
  const Split split = issue.instruction.word<Attribute::Split>().value_or(Split::None);
  if (issue.core.placement.sub == 1 && split != Split::None) {
    const bool byRows = split == Split::Rows && view.dimensions.size() > 1;
    slot.advance((byRows ? view.dimensions.end()[-2].extent : 1) * view.dimensions.back().extent);
  }
  bindView(issue, 1, slot.address);
  end.moveToNextSlot();
}

} // namespace

void issueTBind(Issue &issue) {
  FifoBinding &binding = issue.core.frame.fifos[indexOf(issue.operand<FifoId>(0))];
  binding.ring = issue.has(1) ? issue.address(1) : GmAddress();
  binding.localBase = issue.has(2) ? clampTileAddress(issue.integer(2)) : unboundAddress;
}

void issueTAlloc(Issue &issue) {
  FifoEnd end = openFifo(issue, true);
  end.awaitFreeSlot();
  bindViewToSlot(issue, end);
}

void issueTPush(Issue &issue) {
  FifoEnd end = openFifo(issue, true);
  if (issue.is<TileRef>(1))
    pushTile(issue, end);
  end.publish();
}

void issueTPop(Issue &issue) {
  FifoEnd end = openFifo(issue, false);
  end.awaitEntry();
  if (!issue.is<TileRef>(1))
    return bindViewToSlot(issue, end);
  if (const auto slot = end.localSlot(issue.module.tiles[issue.operand<TileRef>(1).tile].type))
    bindTile(issue, 1, *slot);
  const TileValue tile = issue.tile(1);
  const EntryForm form = end.enter(tile);
  if (end.hasRing())
    issue.enqueueWork(Pipe::MTE2, Opcode::TLoad, {tile, ringTensor(issue, end, form)});
  end.moveToNextSlot();
  if (end.hasRing())
    end.release();
}

void issueTFree(Issue &issue) { openFifo(issue, false).release(); }

bool planLeftoverCredits(Issue &issue) {
  issue.beginInnerSteps();
  bool any = false;
  for (FifoId id : IdRange(issue.module.fifos.nextId()))
    any |= FifoEnd(issue, id).takeLeftoverCredits();
  return any;
}

} // namespace ptovm
