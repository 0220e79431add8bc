#include "isa/analysis/address_form.h"

namespace ptovm {
namespace {

/// Sums that double at each step must not be written out for ever.
constexpr unsigned maxExpansions = 64;
/// Stand-ins for the strides of a view and for the distance between ranks, which only a run knows.
constexpr uint64_t viewExtent = 1 << 10;
constexpr uint64_t rankDistance = uint64_t{1} << 56;

class AddressExpander {
public:
  explicit AddressExpander(Dependences &terms) : terms_(terms), module_(terms.flow().module()) {}

  void add(NodeId node, const TensorRef &operand, uint64_t factor);

  AddressForm form;

private:
  void add(NodeId node, const Value &value, uint64_t factor);
  /// Returns false for a result that is no sum.
  bool addResult(NodeId node, uint64_t factor);

  Dependences &terms_;
  const Module &module_;
  unsigned expansions_ = 0;
};

void AddressExpander::add(NodeId node, const TensorRef &operand, uint64_t factor) {
  if (const auto *pointer = std::get_if<Pointer>(&operand.base))
    return add(node, pointer->address, factor);
  const Global *global = nullptr;
  if (const auto *id = std::get_if<GlobalId>(&operand.base))
    global = &module_.globals[*(form.tensor = *id)];
  else
    form.factors[*baseOf(module_, operand)] += factor;
  if (operand.rank)
    add(node, *operand.rank, factor * rankDistance);
  factor *= global ? static_cast<uint64_t>(bytesOf(global->type)) : 1;
  for (size_t axis = operand.subscripts.size(); axis-- > 0;) {
    add(node, operand.subscripts[axis].start, factor);
    factor *= global ? static_cast<uint64_t>(global->shape[axis]) : viewExtent;
  }
}

void AddressExpander::add(NodeId node, const Value &value, uint64_t factor) {
  form.constant += value.constant.bits * factor;
  if (!value.reg)
    return;
  const auto variable = static_cast<FlowVariable>(*value.reg);
  const TermId source = terms_.valueBefore(node, variable);
  if (!terms_.instructionOf(source) || ++expansions_ > maxExpansions ||
      !addResult(terms_[source].node, factor))
    form.factors[variable] += factor;
}

bool AddressExpander::addResult(NodeId node, uint64_t factor) {
  const Instruction &instruction = terms_.flow().instructionOf(node);
  const auto operand = [&](size_t position) -> const Value & {
    return std::get<Value>(instruction.operands[position]);
  };
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::Addr && tensorOperandOf(instruction)) {
    add(node, *tensorOperandOf(instruction), factor);
  } else if (opcode == Opcode::Mov || opcode == Opcode::Cvt) {
    add(node, operand(1), factor);
  } else if (opcode == Opcode::Add || opcode == Opcode::Sub) {
    add(node, operand(1), factor);
    add(node, operand(2), opcode == Opcode::Add ? factor : 0 - factor);
  } else if (opcode == Opcode::Shl && !operand(2).reg) {
    add(node, operand(1), factor << operand(2).constant.bits % 64);
  } else if (opcode == Opcode::Mul && (!operand(1).reg || !operand(2).reg)) {
    const size_t constant = operand(1).reg ? 2 : 1;
    add(node, operand(3 - constant), factor * operand(constant).constant.bits);
  } else {
    return false;
  }
  return true;
}

} // namespace

AddressForm AddressForm::of(Dependences &terms, NodeId node, const TensorRef &operand) {
  AddressExpander expander(terms);
  expander.add(node, operand, 1);
  return std::move(expander.form);
}

} // namespace ptovm
