#include "interp/engine/set_mode.h"

namespace ptovm {

void setMode(Core &core, const Instruction &instruction, const OperandReader &operands) {
  auto &[atomic, mask] = core.modes;
  const ModeOrigin here{core.frame.pc};
  const auto bitsAt = [&](size_t position) {
    return static_cast<uint64_t>(operands.integer(std::get<Value>(instruction.operands[position])));
  };
  switch (instruction.opcode) {
  case Opcode::SetAtomicAdd:
    atomic = {true, ReduceOp::Sum, atomic.type, here};
    break;
  case Opcode::SetAtomicMax:
    atomic = {true, ReduceOp::Max, atomic.type, here};
    break;
  case Opcode::SetAtomicMin:
    atomic = {true, ReduceOp::Min, atomic.type, here};
    break;
  case Opcode::SetAtomicType:
    atomic = {true, atomic.op, instruction.word<Attribute::Type>(), here};
    break;
  case Opcode::SetAtomicNone:
    atomic = {.op = atomic.op};
    break;
  case Opcode::SetVectorMask:
    mask.high = bitsAt(0);
    mask.low = bitsAt(1);
    mask.originOfBits = here;
    break;
  default:
    mask.counts = instruction.opcode == Opcode::SetMaskCount;
    mask.originOfCounting = here;
  }
}

} // namespace ptovm
