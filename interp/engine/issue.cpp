#include "interp/engine/issue.h"

#include <deque>
#include <mutex>

namespace ptovm {
namespace {

/// An instruction that lives as long as the process, since queued work points at it.
const Instruction &internInnerInstruction(Opcode opcode,
                                          llvm::ArrayRef<AttributeValue> attributes) {
  static std::mutex mutex;
  static std::deque<Instruction> made;
  const std::scoped_lock lock(mutex);
  for (const Instruction &instruction : made)
    if (instruction.opcode == opcode && llvm::ArrayRef(instruction.attributes) == attributes)
      return instruction;
  return made.emplace_back(Instruction{.opcode = opcode, .attributes = attributes.vec()});
}

} // namespace

Issue::Issue(Transition &transition)
    : transition(transition), core(transition.core), module(transition.program.module()),
      profile(transition.program.profile()), instruction(module.code[core.frame.pc]),
      operands(transition.operands()) {}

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

void Issue::plan(Step step) const {
  step.inner = step.op.inner = inner_;
  core.sequence.steps.push_back(std::move(step));
}

void Issue::enqueue(PipeOp op) const {
  // A function may be called from either kind of core, so the assembler cannot always tell.
  if (!inner_)
    requirePipe(op.pipe);
  plan({.kind = Step::Kind::Enqueue, .op = std::move(op)});
}

void Issue::enqueueWork(Pipe pipe, Work work) const {
  const Instruction &queued = *work.instruction;
  bool hasResult = false;
  for (size_t position = 0; position < queued.operands.size(); ++position)
    hasResult |= queued.operandForm().at(position).kind == OperandKind::Out &&
                 std::holds_alternative<Value>(queued.operands[position]);
  // tmrgsort writes its counts only when it may stop early.
  hasResult &= queued.opcode != Opcode::TMrgSort || queued.has(Attribute::Exhausted);
  work.latches = core.latches;
  describeOrdering(work, pipe);
  enqueue({.pipe = pipe,
           .holdsScalar = hasResult || queued.opcode == Opcode::TPrint,
           .work = std::make_shared<Work>(std::move(work))});
}

void Issue::enqueueWork(Pipe pipe, Opcode opcode, llvm::ArrayRef<OperandValue> values,
                        llvm::ArrayRef<AttributeValue> attributes) const {
  Work work{.instruction = &internInnerInstruction(opcode, attributes)};
  work.operands.append(values.begin(), values.end());
  enqueueWork(pipe, std::move(work));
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
