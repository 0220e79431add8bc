#include "interp/state/core.h"

#include "isa/module/instruction.h"
#include "isa/support/overloaded.h"
#include "isa/table/inner_sync.h"

namespace ptovm {
namespace {

void hashOperandValue(Hasher &hasher, const OperandValue &operand) {
  std::visit(Overloaded{
                 [](std::monostate) {},
                 [&](const Scalar &scalar) { hasher.add(scalar.bits, scalar.type); },
                 [&](const TileValue &tile) {
                   hasher.add(tile.id, tile.owner, tile.address, tile.valid, tile.row, tile.col);
                   if (tile.isShaped)
                     hasher.add(tile.type.shape);
                   hasher.addAll(tile.overhangs);
                 },
                 [&](const TensorValue &tensor) {
                   hasher.add(tensor.address, tensor.startsAtOddNibble);
                   hasher.addAll(tensor.dimensions);
                   hasher.addAll(tensor.overhangs);
                 },
                 [&](const ScalarList &list) {
                   for (const Scalar &scalar : list)
                     hasher.add(scalar.bits);
                 },
             },
             operand);
}

void hashPipeOp(Hasher &hasher, const PipeOp &op) {
  hasher.add(op.kind, op.pipe, op.holdsScalar, op.flag, op.cross, op.mutex.id, op.instruction);
  if (op.step)
    hasher.add(op.step->kind, op.step->reads.size(), op.step->writes.size());
  if (!op.work)
    return;
  const Instruction &instruction = *op.work->instruction;
  hasher.add(instruction.opcode, instruction.attributes.size(), op.work->latches);
  if (const std::optional<AtomicStore> &atomic = op.work->atomic)
    hasher.add(atomic->op, atomic->type.value_or(ElementType::U8));
  if (const std::optional<LaneMask> &mask = op.work->mask)
    hasher.add(mask->counts, mask->high, mask->low);
  for (const OperandValue &operand : op.work->operands)
    hashOperandValue(hasher, operand);
  for (const auto &option : op.work->options)
    hashOperandValue(hasher, option.second);
}

void hashFrame(Hasher &hasher, const Frame &frame) {
  hasher.add(frame.pc);
  hasher.addAll(frame.registers);
  hasher.addAll(frame.registerTypes);
  hasher.addAll(frame.returns);
  hasher.addAll(frame.tiles);
  hasher.addAll(frame.views);
  hasher.addAll(frame.fifos);
  frame.entries.hash(hasher);
  frame.tileOverhangs.hash(hasher);
  frame.viewOverhangs.hash(hasher);
  frame.privates.hash(hasher);
  frame.openUses.hash(hasher);
}

/// Most counters are zero, so only the others are worth hashing.
template <typename Counters>
void hashRaisedCounters(Hasher &hasher, const Counters &counters) {
  static constexpr Counters zeros{};
  if (counters != zeros)
    hasher.add(counters);
  hasher.add(counters != zeros);
}

} // namespace

int64_t Frame::fixedBytes() const {
  return static_cast<int64_t>(registers.size() * (sizeof(uint64_t) + sizeof(ElementType)) +
                              tiles.size() * sizeof(TileBinding) +
                              views.size() * sizeof(ViewBinding) +
                              fifos.size() * sizeof(FifoBinding));
}

std::string Core::name() const { return nameOf(kind).str() + std::to_string(number); }

const PipeOp *Core::findQueued(IssueId wanted) const {
  for (const std::vector<PipeOp> &ops : queues)
    for (const PipeOp &op : ops)
      if (op.id == wanted)
        return &op;
  return nullptr;
}

const PostedWrite *Core::findPosted(IssueId wanted) const {
  for (const PostedWrite &write : posted)
    if (write.id == wanted)
      return &write;
  return nullptr;
}

void Core::hashStorage(Hasher &hasher) const {
  cache.hash(hasher);
  const auto &[atomic, mask] = modes;
  hasher.add(atomic.op);
  if (atomic.isOn)
    hasher.add(atomic.type.value_or(ElementType::U8), atomic.origin.isEarlierLaunch);
  if (!mask.isDefault())
    hasher.add(mask.counts, mask.high, mask.low);
  hasher.add(latches, asyncPosted, asyncAwaited, posted.size());
  for (const PostedWrite &write : posted) {
    hasher.add(write.kind, write.address, write.value.bits, write.value.type);
    if (write.kind == PostedWrite::Kind::WriteBack)
      hasher.add(write.bytes);
  }
  hasher.add(queued);
  for (const std::vector<PipeOp> &ops : queues)
    for (const PipeOp &op : ops)
      hashPipeOp(hasher, op);
  hashRaisedCounters(hasher, vectorRegisters.words);
  hashRaisedCounters(hasher, flags);
  hashRaisedCounters(hasher, crossSignals);
  hashRaisedCounters(hasher, crossArrivals);
  hasher.add(unitFlags.any());
  if (unitFlags.any())
    hasher.add(unitFlags);
  for (const Scratchpad &pad : scratchpads)
    pad.hash(hasher);
}

void Core::hash(Hasher &hasher, bool withSpin) const {
  hasher.add(status);
  hashStorage(hasher);
  // Registers start afresh in the next launch.
  if (status != Status::Running)
    return;
  hashFrame(hasher, frame);
  hasher.add(sequence.started, sequence.continues, sequence.cursor, sequence.polled,
             sequence.target, sequence.steps.size());
  if (!withSpin)
    return;
  hasher.add(spin.wrote, spin.marked, spin.parked, spin.looks);
  if (spin.marked)
    hashFrame(hasher, spin.mark);
  else if (!spin.parked)
    return;
  hasher.add(spin.restAtMark.value_or(Digest{}));
  for (const Watch &watch : spin.watches) {
    hasher.add(watch.address);
    hasher.addAll(watch.bytes);
  }
}

} // namespace ptovm
