#include "interp/engine/issue/modes.h"

#include "isa/module/cube_operands.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

ModeOrigin hereAndNow(const Issue &issue) { return {issue.core.frame.pc}; }

void turnAtomicModeOn(const Issue &issue, ReduceOp op) {
  AtomicMode &mode = issue.core.modes.atomic;
  mode = {true, op, mode.type, hereAndNow(issue)};
}

std::string adviseReset(const ModeOrigin &origin, const std::string &calls) {
  const char *when = origin.isEarlierLaunch
                         ? "at the start of this kernel, or at the end of the one that sets it"
                         : "before this line";
  return formatText("put {} {}", calls, when);
}

void applyAtomicMode(const Issue &issue, Work &work) {
  AtomicMode &mode = issue.core.modes.atomic;
  if (const std::optional<ReduceOp> own = atomicOpOf(*work.instruction)) {
    work.atomic = {*own};
    mode = {.op = *own};
    return;
  }
  if (!mode.isOn)
    return;
  const bool movesBytes = work.instruction->opcode == Opcode::StoreBursts;
  const ElementType stored =
      movesBytes ? mode.type.value_or(std::get<TileValue>(work.operands[1]).type.element)
                 : std::get<TensorValue>(work.operands[0]).type;
  const bool fits = mode.type.value_or(stored) == stored && types::addable.contains(stored);
  if (fits)
    work.atomic = {mode.op, stored};
  if (fits && !mode.origin.isEarlierLaunch)
    return;
  const char *action = mode.op == ReduceOp::Sum ? "adds to" : "is compared with";
  issue.breaks(
      DeviceRule::AtomicModeStays,
      mode.origin.isEarlierLaunch
          ? formatText("an earlier launch left the atomic mode on, so this store {} what GM holds "
                       "instead of overwriting it",
                       action)
          : formatText("the atomic mode is on{}, so a card would combine these {} elements as "
                       "another type",
                       mode.type ? formatText(" for {}", nameOf(*mode.type)) : "", nameOf(stored)),
      adviseReset(mode.origin, issue.transition.machine.phrasebook().quote(Opcode::SetAtomicNone)),
      mode.origin.instruction);
}

constexpr int64_t maskedRepeatBytes = 256;

/// How much of the mask the library writes for itself before it computes.
enum class OwnMask : uint8_t { Nothing, Bits, BitsAndMode };

OwnMask ownMaskOf(const Work &work) {
  constexpr int64_t mostRepeats = 255;
  if (infoOf(DeviceRule::MaskSetInside).names(work.instruction->opcode))
    return OwnMask::BitsAndMode;
  int64_t rowBytes = 0;
  bool isContiguous = true;
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand)) {
      rowBytes = std::max(rowBytes, bytesOf(tile->type.element, tile->valid.cols));
      isContiguous &= tile->valid.cols == tile->type.pitch.cols || tile->valid.rows == 1;
    }
  const int64_t bytes = rowBytes * std::get<TileValue>(work.operands[0]).valid.rows;
  if (isContiguous && bytes > mostRepeats * maskedRepeatBytes &&
      work.instruction->opcode != Opcode::TCvt)
    return OwnMask::BitsAndMode;
  const bool mergesRows =
      isContiguous && work.operands.size() == 2 && work.instruction->opcode != Opcode::TCvt;
  return (mergesRows ? bytes : rowBytes) < maskedRepeatBytes ? OwnMask::Bits : OwnMask::Nothing;
}

/// Elements of 32 bits fill a repeat with the low 64 lanes.
bool enablesEveryLane(const VectorMask &mask, const Work &work) {
  const bool usesHighLanes = llvm::all_of(work.operands, [](const OperandValue &operand) {
    const auto *tile = std::get_if<TileValue>(&operand);
    return !tile || bitsOf(tile->type.element) < 32;
  });
  return mask.low == VectorMask::allLanes && (!usesHighLanes || mask.high == VectorMask::allLanes);
}

void applyVectorMask(const Issue &issue, const Work &work) {
  const DeviceRuleInfo &rule = infoOf(DeviceRule::MaskAssumed);
  const Opcode opcode = work.instruction->opcode;
  if (!rule.holdsOn(issue.profile) ||
      !(rule.names(opcode) || infoOf(DeviceRule::MaskSetInside).names(opcode)))
    return;
  VectorMask &mask = issue.core.modes.mask;
  const OwnMask own = ownMaskOf(work);
  if (own == OwnMask::BitsAndMode)
    mask = {};
  else if (own == OwnMask::Bits)
    mask.high = mask.low = VectorMask::allLanes;
  if (!mask.counts && enablesEveryLane(mask, work))
    return;
  const ModeOrigin &origin = mask.counts ? mask.originOfCounting : mask.originOfBits;
  const Phrasebook phrases = issue.transition.machine.phrasebook();
  issue.breaks(
      DeviceRule::MaskAssumed,
      formatText("{} {}, so on a card {} would {}",
                 origin.isEarlierLaunch ? "an earlier launch left the vector mask"
                                        : "the vector mask is",
                 mask.counts ? "in count mode" : "with lanes off", infoOf(opcode).mnemonic,
                 mask.counts ? "take its lanes for a count of elements"
                             : "skip those elements of every 256 bytes"),
      adviseReset(origin, formatText("{} and {} with -1, -1", phrases.quote(Opcode::SetMaskNorm),
                                     phrases.quote(Opcode::SetVectorMask))),
      origin.instruction);
}

} // namespace

void applyModes(const Issue &issue, Work &work, Pipe pipe) {
  if (pipe == Pipe::V && !issue.core.modes.mask.isDefault())
    applyVectorMask(issue, work);
  else if ((pipe == Pipe::MTE3 || pipe == Pipe::FIX) && work.instruction->has(Trait::Store))
    applyAtomicMode(issue, work);
}

void issueSetAtomicAdd(Issue &issue) { turnAtomicModeOn(issue, ReduceOp::Sum); }

void issueSetAtomicMax(Issue &issue) { turnAtomicModeOn(issue, ReduceOp::Max); }

void issueSetAtomicMin(Issue &issue) { turnAtomicModeOn(issue, ReduceOp::Min); }

void issueSetAtomicType(Issue &issue) {
  AtomicMode &mode = issue.core.modes.atomic;
  mode.type = issue.instruction.word<Attribute::Type>();
  turnAtomicModeOn(issue, mode.op);
}

void issueSetAtomicNone(Issue &issue) {
  AtomicMode &mode = issue.core.modes.atomic;
  mode = {.op = mode.op};
}

void issueSetMaskCount(Issue &issue) {
  issue.core.modes.mask.counts = true;
  issue.core.modes.mask.originOfCounting = hereAndNow(issue);
}

void issueSetMaskNorm(Issue &issue) { issue.core.modes.mask.counts = false; }

void issueSetVectorMask(Issue &issue) {
  VectorMask &mask = issue.core.modes.mask;
  mask.high = static_cast<uint64_t>(issue.integer(0));
  mask.low = static_cast<uint64_t>(issue.integer(1));
  mask.originOfBits = hereAndNow(issue);
}

} // namespace ptovm
