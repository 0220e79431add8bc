// FIFOs between a cube core and its vector cores: copies into slots, and two cross-core flags.
// "Ready" is signalled for every entry, and "free" once for each batch.
#include "interp/engine/issue/binding.h"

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

  void awaitFreeSlot() {
    while (state_.credits * batch() < state_.entries + 1 - decl_.slots)
      takeCredit(producerPipe());
  }

  bool takeLeftoverCredits() {
    const bool any = isProducer() && state_.credits < state_.entries / batch();
    while (any && state_.credits < state_.entries / batch())
      takeCredit(Pipe::S);
    return any;
  }

  void publish() {
    forEachFlag(decl_.flag, [&](CrossFlag flag) { issue_.setCross(producerPipe(), flag); });
    ++state_.entries;
  }

  void awaitEntry() const {
    forEachFlag(decl_.flag, [&](CrossFlag flag) { issue_.waitCross(consumerPipe(), flag); });
  }

  void finishPop(bool frees) {
    ++state_.entries;
    if (frees)
      release();
  }

  void release() {
    if (state_.credits == state_.entries && !hasRing())
      fail("tfree has no popped entry to give back to");
    if (state_.credits == state_.entries)
      return;
    if (++state_.credits % batch() == 0)
      forEachFlag(decl_.flag + 1, [&](CrossFlag flag) { issue_.setCross(consumerPipe(), flag); });
  }

  GmAddress ringSlot() const {
    if (!hasRing())
      fail("a view needs a ring in GM, which tbind did not give to");
    return state_.ring + state_.entries % decl_.slots * decl_.slotBytes;
  }

  std::optional<int64_t> localSlot() const {
    if (state_.localBase == unboundAddress)
      return std::nullopt;
    return state_.localBase +
           state_.entries % (hasRing() ? decl_.localSlots : decl_.slots) * decl_.slotBytes;
  }

  void requireFits(ElementType type, Extent shape) const {
    if (const int64_t bytes = bytesOf(type, shape.rows * shape.cols); bytes > decl_.slotBytes)
      throw Fault(Code::OutOfBounds,
                  formatText("an entry of {} bytes does not fit the {}-byte slots of %{}", bytes,
                             decl_.slotBytes, decl_.name));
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

/// How the vector cores' halves make up an entry.
struct EntryShape {
  Extent whole;
  Extent half;

  Rect partOf(int64_t sub) const {
    return {half, sub * (whole.rows - half.rows), sub * (whole.cols - half.cols)};
  }
};

/// From the shape that this core sees: a cube core's is the whole.
EntryShape entryShapeOf(const Issue &issue, Extent shape) {
  const Split split = issue.instruction.word<Attribute::Split>().value_or(Split::None);
  const Extent parts = wholeOf(split, {1, 1});
  if (issue.core.kind != CoreKind::Cube)
    return {wholeOf(split, shape), shape};
  if (shape.rows % parts.rows != 0 || shape.cols % parts.cols != 0)
    throw Fault(Code::BadOperand, "an entry of odd extent cannot be split: that is not modelled");
  return {shape, {shape.rows / parts.rows, shape.cols / parts.cols}};
}

/// The part of the current slot in GM that pairs with the tile's valid region. Slots are row-major.
TensorValue ringPart(const Issue &issue, const FifoEnd &end, const TileValue &tile,
                     ElementType type) {
  const EntryShape entry = entryShapeOf(issue, tile.type.shape);
  end.requireFits(type, entry.whole);
  const Rect part = entry.partOf(issue.core.placement.sub);
  TensorValue tensor{end.ringSlot(),
                     type,
                     Layout::ND,
                     {{tile.valid.rows, entry.whole.cols}, {tile.valid.cols, 1}}};
  tensor.advance(part.row * entry.whole.cols + part.col);
  return tensor;
}

/// The current slot in the scratchpad of a core of this block.
TileValue partnerSlot(const Issue &issue, const FifoEnd &end, const TileValue &pushed,
                      CoreKind kind, uint32_t number, TileType type) {
  const Core *partner = issue.transition.machine.findCore(issue.core.rank, kind, number);
  if (!partner || partner->status == Core::Status::Idle)
    throw Fault(Code::BadOperand, "a FIFO needs a kernel with both cube and vector cores");
  end.requireFits(type.element, type.shape);
  return {pushed.id, type, partner->id, *end.localSlot(), type.shape};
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
                         ElementType type) {
  const EntryShape entry = entryShapeOf(issue, acc.type.shape);
  const uint32_t halves = entry.whole == entry.half ? 1 : 2;
  for (uint32_t sub = 0; sub < halves; ++sub) {
    const Rect part = entry.partOf(sub);
    const TileType slotType{
        .space = Space::Vec, .element = type, .shape = entry.half, .pitch = entry.half};
    TileValue slot = partnerSlot(issue, end, acc, CoreKind::Vector,
                                 2 * issue.core.placement.block + sub, slotType);
    slot.valid = {std::clamp<int64_t>(acc.valid.rows - part.row, 0, entry.half.rows),
                  std::clamp<int64_t>(acc.valid.cols - part.col, 0, entry.half.cols)};
    issue.enqueueWork(Pipe::FIX, Opcode::TExtract,
                      {slot, acc, Scalar::ofInteger(part.row), Scalar::ofInteger(part.col),
                       latchedQuantWord(issue)},
                      fixpipeAttributes(issue, sub + 1 == halves));
  }
}

void copyIntoCubeCore(const Issue &issue, const FifoEnd &end, const TileValue &tile) {
  const EntryShape entry = entryShapeOf(issue, tile.type.shape);
  const Rect part = entry.partOf(issue.core.placement.sub);
  const TileValue slot =
      partnerSlot(issue, end, tile, CoreKind::Cube, issue.core.placement.block,
                  usualTileType(issue.profile, Space::Mat, tile.type.element, entry.whole));
  issue.enqueueWork(Pipe::MTE3, Opcode::TInsert,
                    {slot, tile, Scalar::ofInteger(part.row), Scalar::ofInteger(part.col)});
}

/// A view of a split entry is this vector core's half of it.
void bindViewToSlot(const Issue &issue, const FifoEnd &end) {
  const TensorValue view = issue.tensor(1);
  TensorValue slot{end.ringSlot(), view.type};
  const Split split = issue.instruction.word<Attribute::Split>().value_or(Split::None);
  if (issue.core.placement.sub == 1 && split != Split::None) {
    const Dimension halved = split == Split::Rows && view.dimensions.size() > 1
                                 ? view.dimensions.end()[-2]
                                 : view.dimensions.back();
    slot.advance(halved.extent * halved.stride);
  }
  bindView(issue, 1, slot.address);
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
  end.awaitFreeSlot();
  if (issue.is<TileRef>(1)) {
    const TileValue tile = issue.tile(1);
    const ElementType type = issue.instruction.word<Attribute::Type>().value_or(tile.type.element);
    if (end.hasRing())
      issue.enqueueWork(end.producerPipe(), Opcode::TStore,
                        {ringPart(issue, end, tile, type), tile, latchedQuantWord(issue)},
                        fixpipeAttributes(issue, true));
    else if (issue.core.kind == CoreKind::Cube)
      copyIntoVectorCores(issue, end, tile, type);
    else
      copyIntoCubeCore(issue, end, tile);
  }
  end.publish();
}

void issueTPop(Issue &issue) {
  FifoEnd end = openFifo(issue, false);
  end.awaitEntry();
  if (!issue.is<TileRef>(1)) {
    bindViewToSlot(issue, end);
    return end.finishPop(false);
  }
  if (const std::optional<int64_t> slot = end.localSlot())
    bindTile(issue, 1, *slot);
  if (const TileValue tile = issue.tile(1); end.hasRing())
    issue.enqueueWork(Pipe::MTE2, Opcode::TLoad,
                      {tile, ringPart(issue, end, tile, tile.type.element)});
  end.finishPop(end.hasRing());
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
