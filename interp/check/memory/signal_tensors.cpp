#include "interp/check/memory/signal_tensors.h"

#include "isa/analysis/dataflow.h"

namespace ptovm {
namespace {

/// Follows addresses back through views and arithmetic, on all paths at once.
class TensorTracer {
public:
  explicit TensorTracer(const Module &module) : module_(module) {}

  /// Marks the tensors that the operand may name; all of them if that cannot be told.
  void mark(const TensorRef &operand, std::vector<bool> &tensors) {
    if (!trace(operand, tensors))
      tensors.assign(tensors.size(), true);
  }

private:
  bool trace(const TensorRef &operand, std::vector<bool> &tensors);

  const Module &module_;
  IdVector<FlowVariable, std::vector<const Instruction *>> writers_;
};

bool TensorTracer::trace(const TensorRef &operand, std::vector<bool> &tensors) {
  if (writers_.empty()) {
    writers_.resize(variableCount(module_));
    for (const Instruction &instruction : module_.code)
      for (const FlowVariable output : Dataflow(module_, instruction).outputs)
        writers_[output].push_back(&instruction);
  }
  bool found = false;
  FlowVariables pending;
  const auto follow = [&](const TensorRef &tensor) {
    if (const auto *global = std::get_if<GlobalId>(&tensor.base))
      found = tensors[indexOf(*global)] = true;
    else if (const std::optional<FlowVariable> base = baseOf(module_, tensor))
      pending.push_back(*base);
  };
  follow(operand);
  std::vector<bool> seen(pending.empty() ? 0 : writers_.size());
  while (!pending.empty()) {
    const FlowVariable variable = pending.pop_back_val();
    if (seen[indexOf(variable)])
      continue;
    seen[indexOf(variable)] = true;
    for (const Instruction *writer : writers_[variable]) {
      if (writer->opcode == Opcode::Addr || writer->opcode == Opcode::View) {
        const auto *base = std::get_if<TensorRef>(&writer->operands[1]);
        if (base)
          follow(*base);
      } else if (infoOf(writer->opcode).instructionClass == InstructionClass::Register ||
                 writer->opcode == Opcode::TAssign) {
        pending.append(Dataflow(module_, *writer).inputs);
      } else {
        return false;
      }
    }
  }
  return found;
}

} // namespace

SignalTensors::SignalTensors(const Program &program)
    : codeSize_(program.module().code.size()), polled_(program.module().globals.size()),
      awaited_(polled_.size()) {
  const Module &module = program.module();
  TensorTracer tracer(module);
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const TensorRef *tensor = tensorOperandOf(module.code[index]);
    const Opcode opcode = module.code[index].opcode;
    pollsScratch_ |=
        program.mayReadSignal(index) && (!tensor || hasTrait(opcode, Trait::ByAddress));
    if (!tensor)
      continue;
    if (hasTrait(opcode, Trait::TestsSignal) || opcode == Opcode::SyncAll)
      tracer.mark(*tensor, awaited_);
    else if (program.mayReadSignal(index))
      tracer.mark(*tensor, polled_);
  }
}

} // namespace ptovm
