#include "interp/check/report/compiler_order.h"

#include "interp/engine/issue/compiler_sync.h"

namespace ptovm {

bool compilerWouldOrder(const Machine &machine, Party first, Party second) {
  const auto isSeen = [&](Party party) {
    const Instruction &instruction = machine.module().code[party.instruction];
    if (instruction.opcode == Opcode::Ldgm)
      return !std::holds_alternative<Pointer>(std::get<TensorRef>(instruction.operands[1]).base);
    // What the library does on another pipe inside an instruction is hidden from the compiler.
    return infoOf(instruction.opcode).instructionClass == InstructionClass::Work &&
           machine.program().pipeOf(party.instruction) == party.pipe;
  };
  return machine.kernel().sync != SyncMode::AscendC &&
         machine.core(first.core).kind != CoreKind::Cube &&
         compilerOrders(first.pipe, second.pipe) && isSeen(first) && isSeen(second);
}

} // namespace ptovm
