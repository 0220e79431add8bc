// These rules are frozen with the format, and do not follow the front ends.
#include "isa/module/version1.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace ptovm {
namespace {

bool declaresIrFunction(const SourceLocation &location) {
  const llvm::StringRef line = location.lineText;
  // Only IR puts a function so far along a line that the part which is kept ends before it.
  const bool isCutOff = !line.empty() && location.column > line.size();
  return isCutOff || line.substr(location.column - 1).ltrim('"').starts_with("func.func");
}

/// The register and the offset, if the instruction loads `[%pointer + N]`.
const Value *loadedAddressOf(const Instruction &instruction) {
  const auto *tensor = std::get_if<TensorRef>(&instruction.operands[1]);
  const auto *pointer = tensor && !tensor->rank ? std::get_if<Pointer>(&tensor->base) : nullptr;
  return pointer && instruction.opcode == Opcode::Ldgm ? &pointer->address : nullptr;
}

bool takesHalfOfWord(const Instruction &instruction) {
  const Operand *type = instruction.find(Attribute::Type);
  return instruction.opcode == Opcode::Shr ||
         (instruction.opcode == Opcode::Mov && type &&
          *type == Operand(static_cast<Word>(ElementType::I32)));
}

/// The pointers from whose word 2 the kernel takes a 32-bit half.
std::set<RegisterId> findContextPointers(const Module &module, const Kernel &kernel) {
  constexpr Scalar rankOffset = Scalar::ofInteger(16);
  std::map<RegisterId, std::set<RegisterId>> loadedThrough;
  std::set<RegisterId> contexts;
  for (const Section &section : kernel.sections)
    for (CodeIndex index = section.begin; index < section.end && module.code.contains(index);
         index = following(index)) {
      const Instruction &instruction = module.code[index];
      if (instruction.operands.size() < 2)
        continue;
      const auto *result = std::get_if<Value>(&instruction.operands[0]);
      const auto *source = std::get_if<Value>(&instruction.operands[1]);
      if (const Value *address = loadedAddressOf(instruction);
          address && address->reg && address->constant == rankOffset && result && result->reg)
        loadedThrough[*result->reg].insert(*address->reg);
      else if (source && source->reg && takesHalfOfWord(instruction))
        contexts.merge(loadedThrough[*source->reg]);
    }
  return contexts;
}

void recoverRoles(const Module &module, Kernel &kernel) {
  const std::set<RegisterId> contexts = findContextPointers(module, kernel);
  for (Parameter &parameter : kernel.parameters) {
    const bool isWide = parameter.type == ElementType::I64 || parameter.type == ElementType::U64;
    llvm::StringRef name = parameter.name;
    if (parameter.isPointer && isWide && contexts.contains(parameter.reg))
      parameter.role = ParameterRole::Context;
    else if (!parameter.isPointer && name.consume_front("__pypto_spmd_"))
      parameter.role = findWordAs<ParameterRole>("- block_idx block_num subblock_idx", name)
                           .value_or(ParameterRole::Plain);
  }
}

/// If not, the verifier will refuse the module, and walking each section could take very long.
bool hasRoomForSections(const Module &module) {
  size_t total = 0;
  for (const Kernel &kernel : module.kernels)
    for (const Section &section : kernel.sections)
      total += section.begin < section.end ? indexOf(section.end) - indexOf(section.begin) : 0;
  return total <= module.code.size();
}

} // namespace

bool isDisassemblyOfVersion1(const Module &module) {
  return llvm::any_of(module.kernels, [&](const Kernel &kernel) {
    return kernel.isEntry && module.sources.languageAt(kernel.location) != Language::PtoIr &&
           declaresIrFunction(module.sources.locations[kernel.location]);
  });
}

void upgradeFromVersion1(Module &module) {
  if (!hasRoomForSections(module))
    return;
  module.statesBlocks |= module.blocks != 1;
  SourceMap &sources = module.sources;
  for (Kernel &kernel : module.kernels) {
    if (sources.locations.contains(kernel.location))
      if (const SourceLocation &location = sources.locations[kernel.location];
          sources.files.contains(location.file) && declaresIrFunction(location))
        sources.files[location.file].language = Language::PtoIr;
    if (!kernel.isEntry)
      continue;
    kernel.isPaired = kernel.name.ends_with("_aic");
    recoverRoles(module, kernel);
  }
}

} // namespace ptovm
