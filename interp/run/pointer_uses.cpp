#include "interp/run/pointer_uses.h"

#include "interp/run/code_survey.h"
#include "isa/analysis/control_flow.h"
#include "isa/analysis/dataflow.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {
namespace {

using VariableSet = std::set<FlowVariable>;

bool holdsAny(const VariableSet &set, llvm::ArrayRef<FlowVariable> variables) {
  return llvm::any_of(variables, [&](FlowVariable variable) { return set.contains(variable); });
}

/// Whether its results come from registers alone.
bool onlyComputes(const Instruction &instruction) {
  return instruction.opcode == Opcode::Addr ||
         llvm::none_of(instruction.operands, [](const Operand &operand) {
           return std::holds_alternative<TensorRef>(operand) ||
                  std::holds_alternative<TileRef>(operand);
         });
}

/// Adds every register that is computed from one of the set, in whatever order the code runs.
void addComputedFrom(const Module &module, VariableSet &set) {
  for (size_t before = 0; std::exchange(before, set.size()) != set.size();)
    for (const Instruction &instruction : module.code)
      if (const Dataflow flow(module, instruction);
          onlyComputes(instruction) && holdsAny(set, flow.inputs))
        set.insert(flow.outputs.begin(), flow.outputs.end());
}

/// The registers whose values the text of the program does not settle.
VariableSet findUnsettled(const Module &module) {
  VariableSet unsettled;
  for (const FlowVariable special : IdRange(FlowVariable{specialRegisterCount}))
    unsettled.insert(special);
  VariableSet written;
  VariableSet rewritten;
  for (const Instruction &instruction : module.code) {
    const Parameter *parameter = parameterSetBy(module, instruction);
    const Dataflow flow(module, instruction);
    for (const FlowVariable output : flow.outputs) {
      if (parameter ? !parameter->isPointer : !onlyComputes(instruction))
        unsettled.insert(output);
      if (!written.insert(output).second || llvm::is_contained(flow.inputs, output))
        rewritten.insert(output);
    }
  }
  addComputedFrom(module, unsettled);
  // Such a branch may end a loop, and so decide how far any counter gets.
  if (llvm::any_of(module.code, [&](const Instruction &instruction) {
        return localTargetOf(instruction) &&
               holdsAny(unsettled, Dataflow(module, instruction).inputs);
      })) {
    unsettled.merge(rewritten);
    addComputedFrom(module, unsettled);
  }
  return unsettled;
}

/// The registers that follow from the count of blocks or ranks.
VariableSet findCounts(const Module &module) {
  VariableSet counts{static_cast<FlowVariable>(registerOf(SpecialRegister::Blocks)),
                     static_cast<FlowVariable>(registerOf(SpecialRegister::Ranks))};
  addComputedFrom(module, counts);
  return counts;
}

/// The same for every pointer of a module.
struct VaryingRegisters {
  VariableSet unsettled;
  VariableSet counts;
};

VariableSet findParametersOf(const Module &module, GlobalId tensor) {
  VariableSet parameters;
  for (const Instruction &instruction : module.code)
    if (const Parameter *parameter = parameterSetBy(module, instruction))
      if (const TensorRef *target = tensorOperandOf(instruction);
          target && *target == TensorRef{tensor})
        parameters.insert(static_cast<FlowVariable>(parameter->reg));
  return parameters;
}

/// What decides where the instruction's operands that go through `pointers` begin.
FlowVariables findAddressing(const Module &module, const Instruction &instruction,
                             const VariableSet &pointers) {
  FlowVariables addressing;
  for (const Operand &operand : instruction.operands)
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      if (const FlowVariables variables = variablesOf(module, *tensor);
          holdsAny(pointers, variables))
        addressing.append(variables);
  for (const AttributeValue &attribute : instruction.attributes)
    if (const auto *offset = std::get_if<Value>(&attribute.value);
        !addressing.empty() && attribute.attribute == Attribute::Offset && offset && offset->reg)
      addressing.push_back(static_cast<FlowVariable>(*offset->reg));
  return addressing;
}

bool viewsWithoutOffset(const Instruction &instruction) {
  return shapesPointer(instruction) && !instruction.has(Attribute::Offset) &&
         std::get<Pointer>(std::get<TensorRef>(instruction.operands[1]).base)
                 .address.constant.bits == 0;
}

PointerUses usesOf(const Module &module, const VariableSet &pointers,
                   const VaryingRegisters &varying) {
  PointerUses uses;
  for (const CodeIndex index : IdRange(module.code.nextId())) {
    const Instruction &instruction = module.code[index];
    const Dataflow flow(module, instruction);
    if (!holdsAny(pointers, flow.inputs))
      continue;
    uses.isOnlyViewed &= viewsWithoutOffset(instruction);
    if (onlyComputes(instruction))
      continue;
    uses.instructions.push_back(index);
    uses.growsWithLaunch |= shapesPointer(instruction) && holdsAny(varying.counts, flow.inputs);
    // A pointer that is no address here is being stored, and anything may follow from that.
    const FlowVariables addressing = findAddressing(module, instruction, pointers);
    uses.mayRoam |= addressing.empty() || holdsAny(varying.unsettled, addressing);
  }
  return uses;
}

} // namespace

bool shapesPointer(const Instruction &instruction) {
  return instruction.opcode == Opcode::View && instruction.has(Attribute::Shape) &&
         std::holds_alternative<Pointer>(std::get<TensorRef>(instruction.operands[1]).base);
}

std::map<GlobalId, PointerUses> findPointerUses(const Module &module,
                                                llvm::ArrayRef<TensorInput> inputs) {
  std::map<GlobalId, PointerUses> uses;
  std::optional<VaryingRegisters> varying;
  for (const TensorInput &input : inputs) {
    const auto [entry, isNew] = uses.try_emplace(input.tensor);
    if (!isNew)
      continue;
    VariableSet pointers = findParametersOf(module, input.tensor);
    if (pointers.empty())
      continue;
    if (!varying)
      varying = {findUnsettled(module), findCounts(module)};
    addComputedFrom(module, pointers);
    entry->second = usesOf(module, pointers, *varying);
  }
  return uses;
}

} // namespace ptovm
