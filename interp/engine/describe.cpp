#include "interp/engine/describe.h"

#include "interp/engine/readiness.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::string rankSuffix(const Machine &machine, RankId rank) {
  return machine.module().ranks > 1 ? formatText("@{}", indexOf(rank)) : "";
}

std::string crossPartners(const Core &core, CrossMode mode) {
  if (mode == CrossMode::AllOfKind)
    return formatText("every {} core of the rank", nameOf(core.kind));
  if (mode == CrossMode::VectorPair || (mode == CrossMode::Block && core.kind == CoreKind::Cube))
    return "both vector cores of the block";
  return core.kind == CoreKind::Cube ? "a vector core of the block" : "the block's cube core";
}

Blockage describeWaitingOp(const Phrasebook &phrases, const Core &core, const PipeOp &op) {
  Blockage blockage{op.pipe, op.instruction};
  if (op.kind == PipeOp::Kind::WaitFlag) {
    blockage.reason = "waits for flag " + describeFlag(op.flag);
    const auto [from, to, id] = op.flag;
    const SyncStep set{.kind = SyncStep::Kind::SetFlag, .pipe = from, .to = to, .id = id};
    blockage.advice = formatText("insert {} where it runs before this wait", phrases.quote(set));
  } else if (op.kind == PipeOp::Kind::WaitCross) {
    const std::string partners = crossPartners(core, op.cross.mode);
    blockage.reason = formatText("waits for {} from {}", describeCrossFlag(op.cross), partners);
    const std::string set = phrases.name(Opcode::SetCrossCore, static_cast<uint8_t>(op.cross.mode));
    blockage.advice =
        partners + " " +
        (op.inner ? "must reach the matching instruction as often as this core"
                  : phrases.fifoRuleFor(op.instruction)
                        .value_or("must run a `" + set + "` of this mode and id for each wait"));
  } else if (op.kind != PipeOp::Kind::Work) {
    blockage.reason = formatText("waits for an earlier rls_buf of id {}", op.mutex.id);
  } else if (op.pipe == Pipe::M) {
    blockage.reason = "waits for the unit flags of its accumulator to be cleared";
    blockage.advice =
        phrases.hasModifiers()
            ? "read all of the earlier result with unit=final, or insert `setfpc.unitflag`"
            : "read all of the earlier result with the final phase";
  } else {
    blockage.reason = "waits for the unit flags of the accumulator to be set";
    blockage.advice = formatText("give the last matmul into this tile {}",
                                 phrases.hasModifiers() ? "unit=final" : "the final phase");
  }
  return blockage;
}

Blockage describeParked(const Machine &machine, const Core &core) {
  Blockage blockage{Pipe::S, core.frame.pc};
  const Instruction &instruction = machine.module().code[core.frame.pc];
  if (core.spin.watches.empty()) {
    blockage.reason = "spins in a loop that reads nothing new";
    blockage.advice =
        formatText("a loop that polls through the cache needs a {} of the line in each round",
                   machine.phrasebook().quote(Opcode::Dcci));
    return blockage;
  }
  const Watch &watch = core.spin.watches.front();
  const std::string watched =
      describeElements(machine, watch.address, static_cast<int64_t>(watch.bytes.size()));
  blockage.reason = formatText("waits for {} to change", watched);
  if (core.sequence.started)
    blockage.reason += formatText(" from {}", core.sequence.polled);
  blockage.advice =
      formatText("no write that would end this {} ever reaches {}",
                 core.sequence.started ? infoOf(instruction.opcode).mnemonic : "loop", watched);
  return blockage;
}

Blockage describeWaitingStep(const Core &core, const Step &step) {
  Blockage blockage{Pipe::S, core.frame.pc};
  const std::optional<PipeFlag> doubled = findDoubledFlag(core);
  if (step.kind == Step::Kind::Enqueue) {
    blockage.reason = formatText("waits for room in the queue of {}", nameOf(step.op.pipe));
  } else if (step.kind == Step::Kind::Fence) {
    blockage.reason = "waits for its earlier writes to land";
  } else if (doubled) {
    blockage.reason = formatText("waits for the second set of flag {}", describeFlag(*doubled));
    blockage.advice = "a flag holds one bit: wait for it before setting it again";
  } else {
    blockage.reason = "waits for its pipes to drain";
  }
  return blockage;
}

} // namespace

std::string describeElements(const Machine &machine, Buffer tensor, ByteRange bytes) {
  const Global &global = machine.module().globals[tensor.tensor()];
  const int64_t bits = bitsOf(global.type);
  const int64_t count = std::max<int64_t>(1, machine.memory().sizeOf(tensor) * 8 / bits);
  int64_t first = std::clamp<int64_t>(bytes.begin * 8 / bits, 0, count - 1);
  int64_t last = std::clamp<int64_t>((bytes.end * 8 - 1) / bits, first, count - 1);
  const llvm::ArrayRef<int64_t> shape = global.shapeAround(last);
  std::string subscripts;
  bool spread = false;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t inner = std::max<int64_t>(1, productOfExtents(shape.drop_front(axis + 1)));
    subscripts += subscripts.empty() ? "" : ", ";
    if (spread)
      subscripts += ":";
    else if (spread = first / inner != last / inner; spread)
      subscripts += formatText("{}:{}", first / inner, last / inner + 1);
    else
      subscripts += std::to_string(first / inner);
    first %= inner;
    last %= inner;
  }
  return formatText("{}[{}]{}", global.name, subscripts, rankSuffix(machine, tensor.rank()));
}

std::string describeElements(const Machine &machine, GmAddress address, int64_t bytes) {
  return describeElements(machine, Buffer(address), {address.offset(), address.offset() + bytes});
}

std::string describeCore(const Machine &machine, CoreId id) {
  return machine.core(id).name() + rankSuffix(machine, machine.core(id).rank);
}

std::string describeFlag(PipeFlag flag) {
  return formatText("{} -> {} id {}", nameOf(flag.from), nameOf(flag.to), flag.id);
}

std::string describeCrossFlag(CrossFlag flag) {
  return formatText("cross-core flag {} (mode {})", flag.id, indexOf(flag.mode));
}

std::vector<Blockage> describeBlockages(const Machine &machine, CoreId id) {
  const Core &core = machine.core(id);
  std::vector<std::pair<IssueId, Blockage>> waits;
  for (const std::vector<PipeOp> &queue : core.queues)
    if (const auto op = llvm::find_if(
            queue,
            [&](const PipeOp &each) { return each.holdsPipe() || !isSignalled(core, each); });
        op != queue.end() && !isSignalled(core, *op))
      waits.emplace_back(op->id, describeWaitingOp(machine.phrasebook(), core, *op));
  // The oldest wait comes first: the others are usually its consequences.
  llvm::sort(waits, llvm::less_first());
  std::vector<Blockage> blockages;
  blockages.reserve(waits.size() + 1);
  for (auto &wait : waits)
    blockages.push_back(std::move(wait.second));

  if (core.status != Core::Status::Running || core.held)
    return blockages;
  const std::vector<Step> &steps = core.sequence.steps;
  if (core.spin.parked)
    blockages.push_back(describeParked(machine, core));
  else if (core.posted.size() >= maxPostedWrites)
    blockages.push_back({Pipe::S, core.frame.pc, "waits for room among its posted writes"});
  else if (!steps.empty() && !mayTake(machine.program().profile(), core, steps.back()))
    blockages.push_back(describeWaitingStep(core, steps.back()));
  return blockages;
}

} // namespace ptovm
