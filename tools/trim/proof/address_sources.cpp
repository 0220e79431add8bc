#include "tools/trim/proof/address_sources.h"

namespace ptovm::trim {
namespace {

/// Whether its result comes round again, or stops, while an operand goes on rising.
bool mayRepeatValues(const Instruction &instruction) {
  if (instruction.opcode != Opcode::And)
    return instruction.opcode == Opcode::Rem || instruction.opcode == Opcode::Min;
  // Wider masks only convert or align.
  const Value &mask = std::get<Value>(instruction.operands[2]);
  return mask.reg || mask.constant.bits < (1U << 30);
}

} // namespace

bool setsValidRegion(const Instruction &instruction) {
  return instruction.opcode == Opcode::TSetValid || instruction.opcode == Opcode::TAlias ||
         (instruction.opcode == Opcode::TAssign && instruction.hasOperand(2));
}

AddressSources::AddressSources(const ControlFlow &flow, const Branches &branches,
                               const AddressReach &reach, llvm::ArrayRef<Parameter> parameters)
    : flow_(flow), branches_(branches), reach_(reach) {
  for (const Parameter &parameter : parameters)
    if (parameter.isPointer)
      definitions_[trim::variableOf(parameter.reg)].tensors.insert(parameter.name);
  IdVector<NodeId, Dataflow> flows;
  std::map<FlowVariable, size_t> readers;
  for (const NodeId node : IdRange(flow.nodeCount())) {
    const Instruction &instruction = flow.instructionOf(node);
    const Dataflow &moved = flows.emplace_back(flowOf(instruction));
    for (const FlowVariable input : moved.inputs)
      ++readers[input];
    const TensorRef *tensor = instruction.opcode == Opcode::View
                                  ? &std::get<TensorRef>(instruction.operands[1])
                                  : tensorOperandOf(instruction);
    for (const FlowVariable output : moved.outputs) {
      Definition &definition = definitions_[output];
      definition.writers.insert(flow.codeIndexOf(node));
      if (instruction.opcode != Opcode::St && isWork(instruction, reach)) {
        definition.isLoaded = true;
        continue;
      }
      definition.inputs.insert(moved.inputs.begin(), moved.inputs.end());
      definition.repeats |= mayRepeatValues(instruction);
      if (const auto *global = tensor ? std::get_if<GlobalId>(&tensor->base) : nullptr)
        definition.tensors.insert(flow.module().globals[*global].name);
    }
  }
  for (const NodeId branch : IdRange(flow.nodeCount()))
    if (!branches.controlledBy(branch).empty() && !branches.closesLoop(branch))
      addChoices(branch, flows, readers);
}

// A branch chooses among the values of what is written under it and read elsewhere.
void AddressSources::addChoices(NodeId branch, const IdVector<NodeId, Dataflow> &flows,
                                const std::map<FlowVariable, size_t> &readers) {
  std::map<FlowVariable, size_t> readersWithin;
  for (const NodeId node : branches_.controlledBy(branch))
    for (const FlowVariable input : flows[node].inputs)
      ++readersWithin[input];
  for (const NodeId node : branches_.controlledBy(branch))
    for (const FlowVariable output : flows[node].outputs)
      if (readers.contains(output) && readers.at(output) > readersWithin[output])
        definitions_[output].inputs.insert(flows[branch].inputs.begin(),
                                           flows[branch].inputs.end());
}

FlowVariable AddressSources::variableOf(PrivateId object) const {
  return static_cast<FlowVariable>(variableCount(flow_.module()) + indexOf(object));
}

Dataflow AddressSources::flowOf(const Instruction &instruction) const {
  const Module &module = flow_.module();
  Dataflow moved(module, instruction);
  const auto isTile = [&](FlowVariable variable) { return variable >= contentsOf(module, {}); };
  llvm::erase_if(moved.inputs, isTile);
  llvm::erase_if(moved.outputs, isTile);
  for (const auto &[position, operand] : llvm::enumerate(instruction.operands))
    if (const auto *tile = std::get_if<TileRef>(&operand))
      (position == 0 && setsValidRegion(instruction) ? moved.outputs : moved.inputs)
          .push_back(contentsOf(module, tile->tile));
  if (instruction.has(Trait::ByAddress))
    for (const PrivateId object : reach_.of(instruction).objects)
      (isLoad(instruction) ? moved.inputs : moved.outputs).push_back(variableOf(object));
  return moved;
}

std::set<FlowVariable> AddressSources::closureOf(FlowVariables pending, bool passesRepeats) const {
  std::set<FlowVariable> closure;
  while (!pending.empty())
    if (const FlowVariable variable = pending.pop_back_val(); closure.insert(variable).second)
      if (const auto found = definitions_.find(variable);
          found != definitions_.end() && (passesRepeats || !found->second.repeats))
        pending.append(found->second.inputs.begin(), found->second.inputs.end());
  return closure;
}

bool AddressSources::isCounter(NodeId node, const std::set<FlowVariable> &among) const {
  const Instruction &instruction = flow_.instructionOf(node);
  if (instruction.opcode != Opcode::Add && instruction.opcode != Opcode::Sub)
    return false;
  const Dataflow moved = flowOf(instruction);
  return among.contains(moved.outputs[0]) && closureOf(moved.inputs).contains(moved.outputs[0]);
}

AddressSource AddressSources::of(NodeId node, const TensorRef &operand) const {
  const Module &module = flow_.module();
  const Instruction &instruction = flow_.instructionOf(node);
  AddressSource source{.dependsOnData = instruction.has(Trait::Indexed)};
  if (const auto *global = std::get_if<GlobalId>(&operand.base))
    source.tensors.insert(module.globals[*global].name);
  else if (const std::optional<FlowVariable> base = baseOf(module, operand))
    for (const FlowVariable variable : closureOf({*base}))
      if (const auto found = definitions_.find(variable); found != definitions_.end())
        source.tensors.insert(found->second.tensors.begin(), found->second.tensors.end());

  // The other operands of a transfer give its extent. That of a scalar store is only its value.
  const bool isScalar = module.pipeOf(instruction) == Pipe::S && !instruction.has(Trait::Stages);
  const std::set<FlowVariable> place = closureOf(variablesOf(module, operand));
  for (const FlowVariable variable : isScalar ? place : closureOf(flowOf(instruction).inputs)) {
    const auto found = definitions_.find(variable);
    const bool isDefined = found != definitions_.end();
    source.dependsOnData |= isDefined && found->second.isLoaded;
    if (indexOf(variable) < module.registers.size() &&
        (!isDefined || found->second.writers.size() > 1))
      source.roots.insert(variable);
  }
  source.isInLoop = !branches_.loopsAround(node).empty();
  const std::set<FlowVariable> followed = closureOf(variablesOf(module, operand), false);
  const Stretch *inner = nullptr;
  source.advances = llvm::all_of(branches_.loopsAround(node), [&](const Stretch *loop) {
    const Stretch *skipped = std::exchange(inner, loop);
    return llvm::any_of(loop->nodes, [&](NodeId other) {
      return !(skipped && skipped->holds(other)) && isCounter(other, followed);
    });
  });
  return source;
}

} // namespace ptovm::trim
