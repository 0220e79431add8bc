#include "isa/analysis/dataflow.h"

namespace ptovm {
namespace {

void addVariable(const std::optional<Value> &value, FlowVariables &variables) {
  if (value && value->reg)
    variables.push_back(static_cast<FlowVariable>(*value->reg));
}

void addVariables(const Module &module, const Operand &operand, FlowVariables &variables) {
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
    variables.append(variablesOf(module, *tensor));
  }
}

} // namespace

bool writesTile(const Instruction &instruction, size_t position) {
  const OperandKind kind = instruction.operandForm().at(position).kind;
  return kind == OperandKind::Dst || kind == OperandKind::Upd || instruction.has(Trait::WritesCell);
}

std::optional<int64_t> fixedAddressOf(const Instruction &access) {
  const auto *pointer = std::get_if<Pointer>(&tensorOperandOf(access)->base);
  if (!pointer || pointer->address.reg)
    return std::nullopt;
  return pointer->address.constant.integer();
}

std::optional<FlowVariable> baseOf(const Module &module, const TensorRef &tensor) {
  if (const auto *view = std::get_if<ViewId>(&tensor.base))
    return static_cast<FlowVariable>(module.registers.size() + indexOf(*view));
  if (const auto *pointer = std::get_if<Pointer>(&tensor.base); pointer && pointer->address.reg)
    return static_cast<FlowVariable>(*pointer->address.reg);
  return std::nullopt;
}

FlowVariables variablesOf(const Module &module, const TensorRef &tensor) {
  FlowVariables variables;
  if (const std::optional<FlowVariable> base = baseOf(module, tensor))
    variables.push_back(*base);
  addVariable(tensor.rank, variables);
  for (const Subscript &subscript : tensor.subscripts) {
    addVariable(subscript.start, variables);
    addVariable(subscript.bound, variables);
  }
  return variables;
}

Dataflow::Dataflow(const Module &module, const Instruction &instruction) {
  using enum OperandKind;
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const Operand &operand = instruction.operands[position];
    const OperandKind kind = instruction.operandForm().at(position).kind;
    addVariables(module, operand, kind == Out || kind == View ? outputs : inputs);
    const auto *tile = std::get_if<TileRef>(&operand);
    if (!tile)
      continue;
    const FlowVariable contents = contentsOf(module, tile->tile);
    if (kind == Src || kind == Upd || kind == Cell)
      inputs.push_back(contents);
    if (writesTile(instruction, position))
      outputs.push_back(contents);
  }
  for (const AttributeValue &attribute : instruction.attributes)
    addVariables(module, attribute.value, inputs);
}

} // namespace ptovm
