#include "assembler/builder/literals.h"

#include "isa/module/operands.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

using ElementTypes = llvm::SmallVector<ElementType, 4>;

/// Those of the tiles and tensors that the instruction names, the result first.
ElementTypes elementTypesOf(const Module &module, const Instruction &instruction) {
  ElementTypes met;
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const Operand &operand = instruction.operands[position];
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      met.push_back(module.typeOf(*tensor, instruction));
    else if (const auto *tile = std::get_if<TileRef>(&operand);
             tile && instruction.operandForm().at(position).kind != OperandKind::Tmp)
      met.push_back(module.tiles[tile->tile].type.element);
  }
  return met;
}

std::optional<std::string> findUnfitOperand(const Module &module, const Instruction &instruction) {
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const auto *value = std::get_if<Value>(&instruction.operands[position]);
    if (!value || value->reg)
      continue;
    // Other integers are offsets, counts and ids.
    if (const OperandSpec &spec = instruction.operandForm().at(position);
        spec.kind != OperandKind::Num && spec.name != "value")
      continue;
    const ElementTypes met = elementTypesOf(module, instruction);
    const auto fits = [&](ElementType type) { return canHold(type, value->constant); };
    if (!met.empty() && llvm::none_of(met, fits))
      return formatText("{} works on {} here, which cannot hold {}: it becomes {}",
                        infoOf(instruction.opcode).mnemonic, nameOf(met.back()),
                        toString(value->constant), toString(coerce(value->constant, met.back())));
  }
  return std::nullopt;
}

} // namespace

std::optional<int64_t> parseIntegerOfWidth(llvm::StringRef text, unsigned bits) {
  const bool isNegative = text.consume_front("-");
  const unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t magnitude = 0;
  if (text.getAsInteger(radix, magnitude) ||
      magnitude > (isNegative ? uint64_t{1} << (bits - 1) : llvm::maxUIntN(bits)))
    return std::nullopt;
  return static_cast<int64_t>(isNegative ? 0 - magnitude : magnitude);
}

Diagnostics findUnfitOperands(const Module &module, CodeIndex first) {
  Diagnostics found;
  // PTO IR gives each constant a type of its own, from which an instruction converts it.
  if (module.looseShapes)
    return found;
  for (const CodeIndex index : IdRange(first, module.code.nextId()))
    if (const std::optional<std::string> why = findUnfitOperand(module, module.code[index]);
        why && found.size() < maxReportedErrors)
      found.emplace_back(Code::Assembly, *why).at(module.code[index].location).severity =
          Severity::Warning;
  return found;
}

} // namespace ptovm
