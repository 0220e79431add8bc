#include "tools/trim/proof/demand.h"

#include "isa/module/sync_steps.h"

#include <numeric>

namespace ptovm::trim {
namespace {

constexpr int64_t largestModulus = int64_t{1} << 24;

int64_t bounded(int64_t modulus) { return modulus > largestModulus ? Demand::exact : modulus; }

void require(Demand::Moduli &moduli, FlowVariable variable, int64_t modulus) {
  int64_t &known = moduli.try_emplace(variable, 1).first->second;
  known = bounded(std::lcm(known, modulus));
}

void require(Demand::Moduli &moduli, const Operand &operand, int64_t modulus = Demand::exact) {
  forEachValue(operand, [&](const Value &value) {
    if (value.reg)
      require(moduli, variableOf(*value.reg), modulus);
  });
}

std::optional<int64_t> smallSecondOperand(const Instruction &instruction) {
  const Value &value = std::get<Value>(instruction.operands[2]);
  const int64_t number = value.constant.integer();
  return !value.reg && number > 0 && number <= largestModulus ? std::optional(number)
                                                              : std::nullopt;
}

/// What an operand must be known by, for the result to be known by `modulus`.
int64_t modulusOfOperand(const Instruction &instruction, size_t position, int64_t modulus) {
  using enum Opcode;
  if (const std::optional<int64_t> bound = boundOfResult(instruction))
    return *bound;
  switch (instruction.opcode) {
  case Mov:
  case Add:
  case Sub:
  case Mul:
    return modulus;
  case Shl:
    return position == 1 ? modulus : Demand::exact;
  case Sel:
    return position > 1 ? modulus : Demand::exact;
  case Xor:
  case Or:
    return std::has_single_bit(static_cast<uint64_t>(modulus)) ? modulus : Demand::exact;
  case Div:
    return bounded(modulus * smallSecondOperand(instruction).value_or(Demand::exact));
  case Shr:
  case Sar: {
    const int64_t shift = smallSecondOperand(instruction).value_or(64);
    return shift < 24 ? bounded(modulus << shift) : Demand::exact;
  }
  default:
    return Demand::exact;
  }
}

} // namespace

const TileRef *tileBoundBy(const Instruction &instruction) {
  using enum Opcode;
  if (instruction.opcode == TPop)
    return std::get_if<TileRef>(&instruction.operands[1]);
  return llvm::is_contained({TAssign, TReshape, TSubview, TAlias, TGetScaleAddr},
                            instruction.opcode)
             ? std::get_if<TileRef>(instruction.operands.data())
             : nullptr;
}

std::optional<int64_t> boundOfResult(const Instruction &instruction) {
  if (instruction.opcode != Opcode::Rem && instruction.opcode != Opcode::And)
    return std::nullopt;
  const std::optional<int64_t> number = smallSecondOperand(instruction);
  if (!number || instruction.opcode == Opcode::Rem)
    return number;
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(*number) + 1));
}

Demand::Demand(const ControlFlow &flow, const Branches &branches, const AddressReach &reach)
    : flow_(flow), branches_(branches), reach_(reach), before_(indexOf(flow.nodeCount())) {
  llvm::SetVector<NodeId> pending;
  for (const NodeId node : IdRange(flow.nodeCount())) {
    pending.insert(node);
    if (const TileRef *tile = tileBoundBy(flow.instructionOf(node)))
      boundTiles_.insert(tile->tile);
  }
  while (!pending.empty()) {
    const NodeId node = pending.pop_back_val();
    if (Moduli moduli = demandOf(node); moduli != before_[node]) {
      before_[node] = std::move(moduli);
      pending.insert(flow.predecessorsOf(node).begin(), flow.predecessorsOf(node).end());
    }
  }
}

std::optional<int64_t> Demand::after(NodeId node, FlowVariable variable) const {
  std::optional<int64_t> modulus;
  for (const NodeId next : flow_.successorsOf(node))
    if (const auto found = before_[next].find(variable); found != before_[next].end())
      modulus = bounded(std::lcm(modulus.value_or(1), found->second));
  return modulus;
}

Demand::Moduli Demand::demandOf(NodeId node) const {
  const Module &module = flow_.module();
  const Instruction &instruction = flow_.instructionOf(node);
  Moduli moduli;
  for (const NodeId next : flow_.successorsOf(node))
    for (const auto &[variable, modulus] : before_[next])
      require(moduli, variable, modulus);
  for (const FlowVariable output : Dataflow(module, instruction).outputs)
    if (indexOf(output) < module.registers.size())
      moduli.erase(output);
  if (const TileRef *tile = tileBoundBy(instruction);
      tile && !tile->slot && instruction.opcode != Opcode::TPop)
    moduli.erase(contentsOf(module, tile->tile));
  addOperands(node, moduli);
  return moduli;
}

void Demand::addOperands(NodeId node, Moduli &moduli) const {
  const Instruction &instruction = flow_.instructionOf(node);
  const TileRef *bound = tileBoundBy(instruction);
  const bool isComputed = infoOf(instruction.opcode).instructionClass == InstructionClass::Register;
  const bool isExact =
      bound || idOperandOf(instruction) ||
      (instruction.has(Trait::Branch) && !branches_.isOpen(node)) ||
      (instruction.opcode == Opcode::St && !reach_.of(instruction).objects.empty());
  std::optional<int64_t> result;
  for (const auto &[position, operand] : llvm::enumerate(instruction.operands)) {
    if (instruction.operandForm().at(position).kind == OperandKind::Out &&
        instruction.hasOperand(position)) {
      result = after(node, variableOf(*std::get<Value>(operand).reg));
    } else if (const auto *tile = std::get_if<TileRef>(&operand)) {
      if (tile->slot)
        require(moduli, *tile->slot);
      if (tile != bound && boundTiles_.contains(tile->tile))
        require(moduli, contentsOf(flow_.module(), tile->tile), exact);
    } else if (isExact || (result && instruction.opcode == Opcode::Ld)) {
      require(moduli, operand);
    } else if (result && isComputed) {
      require(moduli, operand, modulusOfOperand(instruction, position, *result));
    }
  }
}

} // namespace ptovm::trim
