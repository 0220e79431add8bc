#include "isa/module/sync_steps.h"

#include "isa/module/operands.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::optional<Instruction> instructionWithId(const SyncStep &step, const Value &id) {
  using enum SyncStep::Kind;
  const Value mode = Value::ofInteger(step.mode);
  switch (step.kind) {
  case SetFlag:
  case WaitFlag:
    return Instruction{
        step.kind == SetFlag ? Opcode::SetFlag : Opcode::WaitFlag, 0, {step.pipe, step.to, id}};
  case SetCross:
    return Instruction{Opcode::SetCrossCore, 0, {step.pipe, mode, id}};
  case WaitCross: {
    Instruction wait{Opcode::WaitCrossCore, 0, {mode, id}};
    if (step.pipe != Pipe::S)
      wait.attributes = {{Attribute::HeldPipe, static_cast<Word>(step.pipe)}};
    return wait;
  }
  case GetBuf:
  case RlsBuf:
    return Instruction{step.kind == GetBuf ? Opcode::GetBuf : Opcode::RlsBuf,
                       0,
                       {step.pipe, id},
                       {{Attribute::Mutex, Word{step.mode}}}};
  default:
    return std::nullopt;
  }
}

} // namespace

bool isSyncStep(const Instruction &instruction) {
  using enum Opcode;
  return (idOperandOf(instruction) ||
          llvm::is_contained({PipeBarrier, TSync, Dsb, Dcci, DcciEntire}, instruction.opcode)) &&
         !instruction.has(Attribute::Wait) && !instruction.has(Attribute::Record);
}

const Value *idOperandOf(const Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::SetFlag:
  case Opcode::WaitFlag:
  case Opcode::SetCrossCore:
  case Opcode::WaitCrossCore:
  case Opcode::GetBuf:
  case Opcode::RlsBuf:
    return &std::get<Value>(instruction.operands.back());
  default:
    return nullptr;
  }
}

bool hasVariableId(const Instruction &instruction) {
  const Value *id = idOperandOf(instruction);
  return id && id->reg;
}

const Value &idGivenBy(const Instruction &model) {
  const Value *id = idOperandOf(model);
  return id ? *id : std::get<Value>(model.operands.front());
}

std::vector<SyncStep> partsOf(const SyncStep &step) {
  if (step.kind != SyncStep::Kind::Handover)
    return {step};
  if (!step.id)
    return {drainStep};
  std::vector<SyncStep> halves{step, step};
  halves[0].kind = SyncStep::Kind::SetFlag;
  halves[1].kind = SyncStep::Kind::WaitFlag;
  return halves;
}

std::optional<Instruction> instructionOf(const SyncStep &step, const Module &module) {
  switch (step.kind) {
  case SyncStep::Kind::PipeBarrier:
    return Instruction{Opcode::PipeBarrier, 0, {step.pipe}};
  case SyncStep::Kind::Dsb:
    return Instruction{
        Opcode::Dsb, 0, {}, {{Attribute::Domain, static_cast<Word>(FenceDomain::Ddr)}}};
  case SyncStep::Kind::Dcci:
    if (!step.model)
      return Instruction{Opcode::DcciEntire, 0, {Absent{}}};
    if (const TensorRef *address = tensorOperandOf(module.code[*step.model]))
      return Instruction{Opcode::Dcci, 0, {*address}};
    return std::nullopt;
  default:
    if (step.model)
      return instructionWithId(step, idGivenBy(module.code[*step.model]));
    return step.id ? instructionWithId(step, Value::ofInteger(*step.id)) : std::nullopt;
  }
}

} // namespace ptovm
