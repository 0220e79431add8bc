#include "tools/trim/proof/demand.h"

#include "isa/module/sync_steps.h"

#include <numeric>

namespace ptovm::trim {
namespace {

constexpr int64_t largestModulus = int64_t{1} << 24;

/// Loops with more first rounds that differ than this are not told apart.
constexpr int64_t highestFloor = int64_t{1} << 16;
constexpr Need whole;

Need bounded(Need need) {
  return need.modulus == 0 || need.modulus > largestModulus || need.floor > highestFloor ? whole
                                                                                         : need;
}

void require(Demand::Needs &needs, FlowVariable variable, Need need) {
  Need &known = needs.try_emplace(variable, need).first->second;
  known = known.with(need);
}

void require(Demand::Needs &needs, const Operand &operand, Need need = whole) {
  forEachValue(operand, [&](const Value &value) {
    if (value.reg)
      require(needs, variableOf(*value.reg), need);
  });
}

/// Of a value that is compared with `limit`.
Need needForComparing(const Operand &limit) {
  const Value &value = std::get<Value>(limit);
  return value.reg || value.constant.bits > highestFloor ? whole
                                                         : Need{1, value.constant.integer() + 1};
}

std::optional<int64_t> smallSecondOperand(const Instruction &instruction) {
  const Value &value = std::get<Value>(instruction.operands[2]);
  const int64_t number = value.constant.integer();
  return !value.reg && number > 0 && number <= largestModulus ? std::optional(number)
                                                              : std::nullopt;
}

Need needOfOperand(const Instruction &instruction, size_t position, Need result) {
  using enum Opcode;
  if (const std::optional<int64_t> bound = boundOfResult(instruction))
    return {*bound};
  if (instruction.opcode == Cmp)
    return needForComparing(instruction.operands[3 - position]);
  if (instruction.opcode == Mov || (instruction.opcode == Sel && position > 1) ||
      (instruction.opcode == Add && smallSecondOperand(instruction)))
    return result;
  if (result.floor > 0)
    return whole;
  switch (instruction.opcode) {
  case Add:
  case Sub:
  case Mul:
    return result;
  case Shl:
    return position == 1 ? result : whole;
  case Xor:
  case Or:
    return std::has_single_bit(static_cast<uint64_t>(result.modulus)) ? result : whole;
  case Div:
    return bounded({result.modulus * smallSecondOperand(instruction).value_or(0)});
  case Shr:
  case Sar: {
    const int64_t shift = smallSecondOperand(instruction).value_or(64);
    return shift < 24 ? bounded({result.modulus << shift}) : whole;
  }
  default:
    return whole;
  }
}

} // namespace

Need Need::with(Need other) const {
  return bounded({std::lcm(modulus, other.modulus), std::max(floor, other.floor)});
}

int64_t Need::reduce(int64_t value) const {
  return modulus == 0 || (floor > 0 && value < floor) ? value
                                                      : floor + llvm::mod(value - floor, modulus);
}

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
    if (Needs needs = demandOf(node); needs != before_[node]) {
      before_[node] = std::move(needs);
      pending.insert(flow.predecessorsOf(node).begin(), flow.predecessorsOf(node).end());
    }
  }
}

std::optional<Need> Demand::after(NodeId node, FlowVariable variable) const {
  std::optional<Need> need;
  for (const NodeId next : flow_.successorsOf(node))
    if (const auto found = before_[next].find(variable); found != before_[next].end())
      need = found->second.with(need.value_or(found->second));
  return need;
}

Demand::Needs Demand::demandOf(NodeId node) const {
  const Module &module = flow_.module();
  const Instruction &instruction = flow_.instructionOf(node);
  Needs needs;
  for (const NodeId next : flow_.successorsOf(node))
    for (const auto &[variable, need] : before_[next])
      require(needs, variable, need);
  for (const FlowVariable output : Dataflow(module, instruction).outputs)
    if (indexOf(output) < module.registers.size())
      needs.erase(output);
  if (const TileRef *tile = tileBoundBy(instruction);
      tile && !tile->slot && instruction.opcode != Opcode::TPop)
    needs.erase(contentsOf(module, tile->tile));
  addOperands(node, needs);
  return needs;
}

void Demand::addOperands(NodeId node, Needs &needs) const {
  const Instruction &instruction = flow_.instructionOf(node);
  const TileRef *bound = tileBoundBy(instruction);
  const bool isComputed = infoOf(instruction.opcode).instructionClass == InstructionClass::Register;
  const bool isExact =
      bound || idOperandOf(instruction) ||

      (instruction.opcode == Opcode::St && !reach_.of(instruction).objects.empty());
  std::optional<Need> result;
  for (const auto &[position, operand] : llvm::enumerate(instruction.operands)) {
    if (instruction.operandForm().at(position).kind == OperandKind::Out &&
        instruction.hasOperand(position)) {
      result = after(node, variableOf(*std::get<Value>(operand).reg));
    } else if (const auto *tile = std::get_if<TileRef>(&operand)) {
      if (tile->slot)
        require(needs, *tile->slot);
      if (tile != bound && boundTiles_.contains(tile->tile))
        require(needs, contentsOf(flow_.module(), tile->tile), whole);
    } else if (isExact || (result && instruction.opcode == Opcode::Ld)) {
      require(needs, operand);
    } else if (!branches_.controlledBy(node).empty() && !branches_.isOpen(node) && position < 2) {
      require(needs, operand, needForComparing(instruction.operands[1 - position]));
    } else if (result && isComputed) {
      require(needs, operand, needOfOperand(instruction, position, *result));
    }
  }
}

} // namespace ptovm::trim
