#include "tools/fix/overlap/slot_registers.h"

#include "isa/analysis/dataflow.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

const TileRef *tileAt(const Instruction &instruction, size_t position) {
  return position < instruction.operands.size()
             ? std::get_if<TileRef>(&instruction.operands[position])
             : nullptr;
}

bool binds(const Instruction &instruction, TileId tile) {
  using enum Opcode;
  return llvm::is_contained({TAssign, TReshape, TSubview, TAlias}, instruction.opcode) &&
         tileAt(instruction, 0) && tileAt(instruction, 0)->tile == tile;
}

std::vector<RegisterId> registersAmong(const FlowVariables &variables, const Module &module) {
  std::vector<RegisterId> registers;
  for (const FlowVariable variable : variables)
    if (const auto reg = static_cast<RegisterId>(variable);
        module.registers.contains(reg) && !llvm::is_contained(registers, reg))
      registers.push_back(reg);
  return registers;
}

} // namespace

SlotRegisters::SlotRegisters(const Module &module)
    : module_(module), definitions_(module.registers.size()) {
  for (const Instruction &instruction : module.code) {
    const Dataflow flow(module, instruction);
    for (const RegisterId reg : registersAmong(flow.outputs, module)) {
      Definition &definition = definitions_[reg];
      definition.inputs = registersAmong(flow.inputs, module);
      definition.isFixed &= ++definition.count == 1 && !isLoad(instruction);
    }
  }
  const auto isFixed = [&](RegisterId reg) { return definitions_[reg].isFixed; };
  for (bool isNews = true; std::exchange(isNews, false);)
    for (Definition &definition : definitions_)
      if (definition.isFixed && !llvm::all_of(definition.inputs, isFixed)) {
        definition.isFixed = false;
        isNews = true;
      }
}

std::optional<RegisterId> SlotRegisters::placerOf(CodeIndex instruction, TileId tile) const {
  for (const Operand &operand : module_.code[instruction].operands)
    if (const auto *used = std::get_if<TileRef>(&operand); used && used->tile == tile && used->slot)
      return used->slot->reg;
  for (CodeIndex index = instruction; index != CodeIndex{};) {
    index = preceding(index);
    const Instruction &binding = module_.code[index];
    if (!binds(binding, tile))
      continue;
    if (const TileRef *source = tileAt(binding, 1))
      return placerOf(index, source->tile);
    return std::get<Value>(binding.operands[1]).reg;
  }
  return std::nullopt;
}

std::vector<RegisterId> SlotRegisters::of(CodeIndex instruction, TileId tile) const {
  std::vector<RegisterId> chain;
  for (std::optional<RegisterId> reg = placerOf(instruction, tile);
       reg && !llvm::is_contained(chain, *reg);) {
    chain.push_back(*reg);
    const Definition &definition = definitions_[*reg];
    std::vector<RegisterId> varying = definition.inputs;
    std::erase_if(varying, [&](RegisterId input) { return definitions_[input].isFixed; });
    reg = definition.count == 1 && varying.size() == 1 ? std::optional(varying.front())
                                                       : std::nullopt;
  }
  return chain;
}

} // namespace ptovm
