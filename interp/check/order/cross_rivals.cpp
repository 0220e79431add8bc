#include "interp/check/order/cross_rivals.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

std::optional<CrossRivals::Use> CrossRivals::useOf(const Module &module,
                                                   const Instruction &instruction) {
  const auto constantAt = [&](size_t position) {
    const Value &value = std::get<Value>(instruction.operands[position]);
    return value.reg ? std::nullopt : std::optional<uint64_t>(value.constant.bits);
  };
  if (instruction.opcode == Opcode::SetCrossCore)
    return Use{PipeOp::Kind::SetCross, std::get<Pipe>(instruction.operands[0]), constantAt(1),
               constantAt(2)};
  if (instruction.opcode == Opcode::WaitCrossCore && module.profile().has(Feature::IntraBlock))
    return Use{PipeOp::Kind::WaitCross, instruction.word<Attribute::HeldPipe>().value_or(Pipe::S),
               constantAt(0), constantAt(1)};
  return std::nullopt;
}

CrossRivals::CrossRivals(const Module &module) {
  for (const Instruction &instruction : module.code)
    if (const std::optional<Use> use = useOf(module, instruction);
        use && !llvm::is_contained(uses_, *use))
      uses_.push_back(*use);
}

bool CrossRivals::contest(const PipeOp &op) const {
  const uint64_t mode = indexOf(op.cross.mode);
  const uint64_t id = op.cross.id;
  return !op.inner && llvm::any_of(uses_, [&](const Use &use) {
    return use.kind == op.kind && use.pipe != op.pipe && use.mode.value_or(mode) == mode &&
           use.id.value_or(id) == id;
  });
}

} // namespace ptovm
