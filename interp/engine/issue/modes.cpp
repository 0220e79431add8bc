#include "interp/engine/issue/modes.h"

#include "interp/semantics/library/mask_use.h"
#include "isa/module/cube_operands.h"
#include "isa/table/device_rules.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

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
  const bool movesBytes = work.instruction->opcode == Opcode::StoreBursts ||
                          work.instruction->opcode == Opcode::StoreStrided;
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

/// Elements of 32 bits fill a repeat with the low 64 lanes.
bool enablesEveryLane(const VectorMask &mask, const LibraryCall &call) {
  const bool usesHighLanes = llvm::all_of(call.operands, [](const OperandValue &operand) {
    const auto *tile = std::get_if<TileValue>(&operand);
    return !tile || bitsOf(tile->type.element) < 32;
  });
  return mask.low == VectorMask::allLanes && (!usesHighLanes || mask.high == VectorMask::allLanes);
}

void applyVectorMask(const Issue &issue, const LibraryCall &call) {
  const std::optional<OwnMask> own = ownMaskOf(call);
  VectorMask &mask = issue.core.modes.mask;
  if (own == OwnMask::LanesAndMode)
    mask = {};
  else if (own == OwnMask::Lanes)
    mask.high = mask.low = VectorMask::allLanes;
  if (!own || (mask.counts ? isCountedExactly(call, mask.low) : enablesEveryLane(mask, call)))
    return;
  const ModeOrigin &origin = mask.counts ? mask.originOfCounting : mask.originOfBits;
  const Phrasebook phrases = issue.transition.machine.phrasebook();
  const bool isBySequence = !origin.isEarlierLaunch && origin.instruction &&
                            issue.module.code[*origin.instruction].opcode == Opcode::TCi;
  const char *setter = origin.isEarlierLaunch ? "an earlier launch left"
                       : isBySequence         ? "a tci with a tmp left"
                                              : "this kernel has left";
  issue.breaks(
      DeviceRule::MaskAssumed,
      formatText("{} the vector mask {}, so on a card {} would {}", setter,
                 mask.counts ? "in count mode" : "with lanes off",
                 infoOf(call.instruction.opcode).mnemonic,
                 mask.counts ? "take its lanes for a count of elements"
                             : "skip those elements of every 256 bytes"),
      adviseReset(origin, formatText("{} and {} with -1, -1", phrases.quote(Opcode::SetMaskNorm),
                                     phrases.quote(Opcode::SetVectorMask))) +
          (isBySequence ? ", or give the tci no tmp" : ""),
      origin.instruction);
}

void leaveVectorMask(const Issue &issue, LeftMask left) {
  const auto lanes = [](int64_t count) {
    return llvm::maskTrailingOnes<uint64_t>(
        static_cast<unsigned>(std::clamp<int64_t>(count, 0, 64)));
  };
  const LaneMask mask{left.counts, left.counts ? 0 : lanes(left.elements - 64),
                      left.counts ? static_cast<uint64_t>(left.elements) : lanes(left.elements)};
  issue.core.modes.mask = {mask, ModeOrigin{issue.core.frame.pc}, ModeOrigin{issue.core.frame.pc}};
}

/// a2a3 takes a `count=` through the mask, which it then leaves at its default.
void chooseLanes(const Issue &issue, Work &work) {
  VectorMask &mask = issue.core.modes.mask;
  if (work.instruction->has(Attribute::Count)) {
    if (!issue.profile.isA5())
      mask = {};
    return;
  }
  work.mask = mask;
  const bool inheritsMode = mask.counts && mask.originOfCounting.isEarlierLaunch;
  const bool inheritsBits =
      mask.originOfBits.isEarlierLaunch && (mask.high & mask.low) != LaneMask::allLanes;
  if (!inheritsMode && !inheritsBits)
    return;
  const ModeOrigin &origin = inheritsMode ? mask.originOfCounting : mask.originOfBits;
  const Phrasebook phrases = issue.transition.machine.phrasebook();
  issue.breaks(
      DeviceRule::MaskAssumed,
      formatText("an earlier launch left the vector mask {}, and this instruction goes by it",
                 inheritsMode ? "in count mode" : "with lanes off"),
      adviseReset(origin,
                  phrases.quote(inheritsMode ? Opcode::SetMaskNorm : Opcode::SetVectorMask)),
      origin.instruction);
}

} // namespace

void applyModes(const Issue &issue, Work &work, Pipe pipe) {
  if (work.instruction->has(Trait::Lanes))
    return chooseLanes(issue, work);
  // The scalar unit finishes some instructions that also use the vector pipe.
  if (pipe == Pipe::V || pipe == Pipe::S) {
    if ((issue.core.modes.mask.isDefault() && work.instruction->opcode != Opcode::TCi) ||
        work.instruction->has(Trait::AnyShape) || work.instruction->has(Attribute::Result) ||
        !infoOf(DeviceRule::MaskAssumed).holdsOn(issue.profile))
      return;
    const LibraryCall call(issue.profile, work);
    applyVectorMask(issue, call);
    if (const std::optional<LeftMask> left = maskLeftBy(call))
      leaveVectorMask(issue, *left);
  } else if ((pipe == Pipe::MTE3 || pipe == Pipe::FIX) && work.instruction->has(Trait::Store))
    applyAtomicMode(issue, work);
}

} // namespace ptovm
