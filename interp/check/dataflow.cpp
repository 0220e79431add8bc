#include "interp/check/dataflow.h"

namespace ptovm {
namespace {

void addVariable(const std::optional<Value> &value, Variables &variables) {
  if (value && value->reg)
    variables.push_back(static_cast<Variable>(*value->reg));
}

void addVariables(const Module &module, const Operand &operand, Variables &variables) {
  if (const auto *value = std::get_if<Value>(&operand)) {
    addVariable(*value, variables);
  } else if (const auto *list = std::get_if<ValueList>(&operand)) {
    for (const Value &item : *list)
      addVariable(item, variables);
  } else if (const auto *tile = std::get_if<TileRef>(&operand)) {
    addVariable(tile->slot, variables);
    for (const Value &index : tile->cell.value_or(std::array<Value, 2>{}))
      addVariable(index, variables);
  } else if (const auto *tensor = std::get_if<TensorRef>(&operand)) {
    if (const std::optional<Variable> base = baseOf(module, *tensor))
      variables.push_back(*base);
    addVariable(tensor->rank, variables);
    for (const Subscript &subscript : tensor->subscripts) {
      addVariable(subscript.start, variables);
      addVariable(subscript.bound, variables);
    }
  }
}

} // namespace

std::optional<Variable> baseOf(const Module &module, const TensorRef &tensor) {
  if (const auto *view = std::get_if<ViewId>(&tensor.base))
    return static_cast<Variable>(module.registers.size() + indexOf(*view));
  if (const auto *pointer = std::get_if<Pointer>(&tensor.base); pointer && pointer->address.reg)
    return static_cast<Variable>(*pointer->address.reg);
  return std::nullopt;
}

Dataflow::Dataflow(const Module &module, const Instruction &instruction) {
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const OperandKind kind = instruction.operandForm().at(position).kind;
    const bool isOutput = kind == OperandKind::Out || kind == OperandKind::View;
    addVariables(module, instruction.operands[position], isOutput ? outputs : inputs);
  }
  for (const AttributeValue &attribute : instruction.attributes)
    addVariables(module, attribute.value, inputs);
}

const TensorRef *tensorOperandOf(const Instruction &instruction) {
  for (const Operand &operand : instruction.operands)
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      return tensor;
  return nullptr;
}

} // namespace ptovm
