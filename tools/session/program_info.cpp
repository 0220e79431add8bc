#include "tools/session/program_info.h"

#include "assembler/link/entry_choice.h"
#include "interp/run/code_survey.h"
#include "interp/run/tensor_reach.h"

namespace ptovm {
namespace {

void addScratchpads(const Program &program, const ConstantRegisters &constants, EntryInfo &info) {
  const Module &module = program.module();
  std::set<TilePlace> places = boundTilePlaces(program, program.initialFrame());
  for (const Instruction &instruction : module.code) {
    const auto *tile = instruction.opcode == Opcode::TAssign
                           ? std::get_if<TileRef>(&instruction.operands.front())
                           : nullptr;
    if (!tile)
      continue;
    const std::optional<int64_t> address =
        constants.integerOf(std::get<Value>(instruction.operands[1]));
    if (!address || instruction.operands.size() > 2)
      info.placesTilesAtRunTime = true;
    else if (address != unboundAddress)
      places.insert({module.tiles[tile->tile].type.space, *address, tile->tile});
  }
  info.scratchpads = mapScratchpads(module, places);
}

ParameterInfo describeTensor(const Module &module, GlobalId id, const TensorReach::Uses &uses) {
  const Global &tensor = module.globals[id];
  return {.name = tensor.name,
          .type = tensor.type,
          .isTensor = true,
          .takesAnyType = takesAnyType(module, tensor),
          .shape = tensor.growable || isPointerParameter(module, tensor) ? tensor.userShape
                                                                         : tensor.shape,
          .isRead = uses.read.contains(id),
          .isWritten = uses.written.contains(id)};
}

EntryInfo describeEntry(const LoadedProgram &loaded, EntryRequest request) {
  const std::vector<Kernel> parts = chooseEntries(loaded.module(), request);
  // `%sub` stands for a value that is not known, and fits any type.
  for (const Kernel &part : parts)
    for (const Parameter &parameter : part.parameters)
      if (!parameter.isPointer && !defaultOf(parameter) && !isGivenBy(request, parameter))
        request.arguments.emplace(request.arguments.begin(), parameter.name, "%sub");
  const std::shared_ptr<const Program> program = loaded.link(request).program;
  const Module &module = program->module();
  const ConstantRegisters constants(module);
  const TensorReach::Uses uses = TensorReach(module, constants).uses();

  EntryInfo info;
  for (const Kernel &kernel : module.kernels) {
    info.name += (info.name.empty() ? "" : ", ") + kernel.name;
    info.sync = kernel.sync;
    for (const Section &section : kernel.sections)
      info.cores.insert(section.kind);
  }
  for (const Parameter &parameter : parametersOf(parts))
    if (const std::optional<GlobalId> id = module.findGlobal(parameter.name);
        id && parameter.isPointer)
      info.parameters.push_back(describeTensor(module, *id, uses));
    else
      info.parameters.push_back({.name = parameter.name,
                                 .type = parameter.type,
                                 .isTensor = parameter.isPointer,
                                 .ownDefault = defaultOf(parameter)});
  for (const GlobalId id : IdRange(loaded.module().globals.nextId()))
    info.parameters.push_back(describeTensor(module, id, uses));
  addScratchpads(*program, constants, info);
  return info;
}

} // namespace

std::vector<EntryInfo>
describeEntries(const LoadedProgram &program,
                const std::vector<std::pair<std::string, std::string>> &arguments) {
  EntryRequest request{program.request().assembly.entry, arguments,
                       [](llvm::StringRef, ElementType) { return std::nullopt; }, "ptovm info"};
  if (!request.entry.empty() || !arguments.empty() || hasObviousEntry(program.module()))
    return {describeEntry(program, request)};
  std::vector<EntryInfo> entries;
  for (const Kernel &kernel : program.module().kernels)
    if (kernel.isEntry) {
      request.entry = kernel.name;
      entries.push_back(describeEntry(program, request));
    }
  return entries;
}

} // namespace ptovm
