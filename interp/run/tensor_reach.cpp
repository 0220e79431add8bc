#include "interp/run/tensor_reach.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

bool gains(TensorReach::Tensors &set, const TensorReach::Tensors &more) {
  const size_t before = set.size();
  set.insert(more.begin(), more.end());
  return set.size() != before;
}

bool movesPointer(const Instruction &instruction) {
  return instruction.has(Trait::ByAddress) &&
         types::wide.contains(instruction.word<Attribute::Type>().value_or(ElementType::I64));
}

struct Direction {
  bool reads = false;
  bool writes = false;
};

Direction directionOf(const Instruction &instruction, size_t position) {
  using enum Opcode;
  if (llvm::is_contained({Addr, View, ViewDim, TAssign, Dcci, DcciEntire, Preload, TPrefetch,
                          TPrefetchAsync, TFree},
                         instruction.opcode))
    return {};
  const OperandForm &form = instruction.operandForm();
  const llvm::StringRef name = form.at(position).name;
  if (llvm::is_contained({Atomic, StAtomic, TBind}, instruction.opcode) || name == "scratch" ||
      (instruction.has(Attribute::Combine) && !instruction.has(Trait::Combines) && name != "src"))
    return {true, true};
  // A transfer names one of its ends, and all its other operands are the other end.
  const bool hasDestination = std::ranges::count(form.operands, "dst", &OperandSpec::name) > 0;
  const bool writes = isStore(instruction) && (hasDestination ? name == "dst" : name != "src");
  return {!writes, writes};
}

} // namespace

TensorReach::TensorReach(const Module &module, const ConstantRegisters &constants)
    : module_(module), constants_(constants), variables_(variableCount(module)) {
  for (bool hasGained = true; std::exchange(hasGained, false);)
    for (const Instruction &instruction : module.code) {
      const Tensors carried = carriedBy(instruction);
      if (carried.empty())
        continue;
      if (isStore(instruction))
        hasGained |= gains(stored_[addressOf(instruction)], carried);
      for (const FlowVariable output : Dataflow(module, instruction).outputs)
        hasGained |= gains(variables_[output], carried);
    }
}

std::optional<int64_t> TensorReach::addressOf(const Instruction &access) const {
  const auto *pointer = std::get_if<Pointer>(&tensorOperandOf(access)->base);
  return pointer ? constants_.integerOf(pointer->address) : std::nullopt;
}

TensorReach::Tensors TensorReach::of(const TensorRef &operand) const {
  if (const auto *id = std::get_if<GlobalId>(&operand.base))
    return {*id};
  const std::optional<FlowVariable> base = baseOf(module_, operand);
  return base ? variables_[*base] : Tensors();
}

TensorReach::Tensors TensorReach::carriedBy(const Instruction &instruction) const {
  using enum Opcode;
  Tensors carried;
  if (movesPointer(instruction) && isLoad(instruction)) {
    const std::optional<int64_t> address = addressOf(instruction);
    for (const auto &[place, pointers] : stored_)
      if (!address || !place || place == address)
        gains(carried, pointers);
    return carried;
  }
  if (!movesPointer(instruction) &&
      !llvm::is_contained({Mov, Add, Sub, And, Or, Min, Max, Sel, Bitcast, Addr, View, TAssign},
                          instruction.opcode))
    return carried;
  for (const Operand &operand : llvm::drop_begin(instruction.operands))
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      gains(carried, of(*tensor));
    else if (const auto *value = std::get_if<Value>(&operand); value && value->reg)
      gains(carried, variables_[static_cast<FlowVariable>(*value->reg)]);
  return carried;
}

TensorReach::Uses TensorReach::uses() const {
  Uses uses;
  for (const Instruction &instruction : module_.code)
    for (const auto &[position, operand] : llvm::enumerate(instruction.operands)) {
      const auto *tensor = std::get_if<TensorRef>(&operand);
      if (!tensor || instruction.operandForm().at(position).kind == OperandKind::View)
        continue;
      const auto [reads, writes] = directionOf(instruction, position);
      if (reads)
        gains(uses.read, of(*tensor));
      if (writes)
        gains(uses.written, of(*tensor));
    }
  return uses;
}

} // namespace ptovm
