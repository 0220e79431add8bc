#include "interp/engine/issue/issue.h"

#include "interp/engine/issue/modes.h"
#include "interp/semantics/cube_packing.h"
#include "isa/table/device_rules.h"

#include <deque>
#include <mutex>

namespace ptovm {
namespace {

/// An instruction that lives as long as the process, since queued work points at it.
const Instruction &internInnerInstruction(Opcode opcode,
                                          llvm::ArrayRef<AttributeValue> attributes) {
  // Each thread makes its own few, so that none takes a lock to find one.
  thread_local std::vector<const Instruction *> own;
  for (const Instruction *instruction : own)
    if (instruction->opcode == opcode && llvm::ArrayRef(instruction->attributes) == attributes)
      return *instruction;
  static std::mutex mutex;
  static std::deque<Instruction> made;
  const std::scoped_lock lock(mutex);
  return *own.emplace_back(
      &made.emplace_back(Instruction{.opcode = opcode, .attributes = attributes.vec()}));
}

} // namespace

std::optional<int64_t> Issue::option(Attribute attribute) const {
  if (const Operand *value = instruction.find(attribute))
    return operands.integer(std::get<Value>(*value));
  return std::nullopt;
}

TileBinding &Issue::binding(size_t position) const {
  return core.frame.tiles[operands.bindingIndex(operand<TileRef>(position))];
}

ElementType Issue::typeOf(size_t position) const {
  return module.typeOf(operand<TensorRef>(position), instruction);
}

TensorValue Issue::tensor(size_t position) const {
  return operands.tensor(operand<TensorRef>(position), typeOf(position));
}

void Issue::setResult(size_t position, Scalar value) const {
  transition.setRegister(*operand<Value>(position).reg, value);
}

void Issue::requirePipe(Pipe pipe) const {
  if (!profile.hasPipe(core.kind, pipe))
    throw Fault(Code::BadOperand, formatText("a {} core of {} has no pipe {}", nameOf(core.kind),
                                             profile.name, nameOf(pipe)));
}

void Issue::breaks(DeviceRule rule, std::string message, std::string help,
                   std::optional<CodeIndex> setter) const {
  if (!infoOf(rule).holdsOn(profile))
    return;
  Complaint complaint = complaintOf(rule, std::move(message), std::move(help));
  complaint.setter = setter;
  transition.emit(event::Complained{transition.origin(), complaint});
}

void Issue::plan(Step step) const {
  step.inner = step.op.inner = inner_;
  core.sequence.steps.push_back(std::move(step));
}

void Issue::enqueue(PipeOp op) const {
  // A function may be called from either kind of core, so the assembler cannot always tell.
  if (!inner_)
    requirePipe(op.pipe);
  core.frame.openUses.follow(op);
  plan({.kind = Step::Kind::Enqueue, .op = std::move(op)});
}

void Issue::drainPipes() const {
  core.frame.openUses = {};
  plan({.kind = Step::Kind::DrainPipes});
}

void Issue::enqueueWork(Pipe pipe, Work work, bool holdsScalar) const {
  work.latches = core.latches;
  applyModes(*this, work, pipe);
  if (core.kind == CoreKind::Cube && pipe != Pipe::MTE2)
    packCubeOperands(profile, work);
  describeOrdering(work, pipe);
  enqueue(
      {.pipe = pipe, .holdsScalar = holdsScalar, .work = std::make_shared<Work>(std::move(work))});
}

void Issue::enqueueWork(Pipe pipe, Opcode opcode, llvm::ArrayRef<OperandValue> values,
                        llvm::ArrayRef<AttributeValue> attributes) const {
  Work work{.instruction = &internInnerInstruction(opcode, attributes)};
  work.operands.append(values.begin(), values.end());
  enqueueWork(pipe, std::move(work), false);
}

void Issue::setFlag(PipeFlag flag) const {
  enqueue({.kind = PipeOp::Kind::SetFlag, .pipe = flag.from, .flag = flag});
}

void Issue::waitFlag(PipeFlag flag) const {
  enqueue({.kind = PipeOp::Kind::WaitFlag,
           .pipe = flag.to,
           .holdsScalar = flag.to == Pipe::S,
           .flag = flag});
}

void Issue::handOver(PipeFlag flag) const {
  setFlag(flag);
  waitFlag(flag);
}

void Issue::setCross(Pipe pipe, CrossFlag flag) const {
  enqueue({.kind = PipeOp::Kind::SetCross, .pipe = pipe, .cross = flag});
}

void Issue::waitCross(Pipe pipe, CrossFlag flag) const {
  const Pipe held = profile.has(Feature::IntraBlock) ? pipe : Pipe::S;
  enqueue({.kind = PipeOp::Kind::WaitCross,
           .pipe = held,
           .holdsScalar = held == Pipe::S,
           .cross = flag});
}

void Issue::continueAt(int64_t next) const {
  core.sequence.continues = true;
  core.sequence.cursor = next;
}

} // namespace ptovm
