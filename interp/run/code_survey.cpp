#include "interp/run/code_survey.h"

#include "isa/analysis/control_flow.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// The line from the statement on. Empty if the line was cut short before it.
llvm::StringRef statementAt(const Module &module, LocationId id) {
  const SourceLocation &location = module.sources.locations[id];
  return llvm::StringRef(location.lineText).substr(location.column - 1);
}

const Parameter *findParameter(const Module &module,
                               llvm::function_ref<bool(const Parameter &)> matches) {
  for (const Kernel &kernel : module.kernels)
    if (const auto found = llvm::find_if(kernel.parameters, matches);
        found != kernel.parameters.end())
      return &*found;
  return nullptr;
}

bool isEmptyProgram(const Module &module) {
  const auto isWrittenHalt = [&](const Instruction &instruction) {
    return statementAt(module, instruction.location).starts_with_insensitive("halt");
  };
  return module.globals.empty() && llvm::none_of(module.code, isWrittenHalt) &&
         llvm::none_of(module.kernels, [&](const Kernel &kernel) {
           return module.sources.languageAt(kernel.location) != Language::Assembly;
         });
}

} // namespace

const Parameter *parameterSetBy(const Module &module, const Instruction &instruction) {
  if (instruction.opcode != Opcode::Mov && instruction.opcode != Opcode::Addr)
    return nullptr;
  const std::optional<RegisterId> target = std::get<Value>(instruction.operands[0]).reg;
  return findParameter(module, [&](const Parameter &parameter) { return parameter.reg == target; });
}

bool isPointerParameter(const Module &module, const Global &tensor) {
  return findParameter(module, [&](const Parameter &parameter) {
           return parameter.isPointer && parameter.name == tensor.name;
         }) != nullptr;
}

bool takesAnyType(const Module &module, const Global &tensor) {
  return findParameter(module, [&](const Parameter &parameter) {
           return parameter.takesAnyType && parameter.name == tensor.name;
         }) != nullptr;
}

bool isFromPtoIr(const Module &module, const Kernel &kernel) {
  return module.sources.languageAt(kernel.location) == Language::PtoIr;
}

std::optional<Diagnostic> explainIdleRun(const Module &module) {
  const auto unrun = llvm::find_if_not(module.code, leavesBody);
  if (unrun != module.code.end())
    return Diagnostic(Code::Input, "no core runs any of the program's code")
        .at(unrun->location)
        .withHelp(formatText("code runs in a launched kernel, on the cores that its .core matches; "
                             "this machine has {} and {}, which --ranks and --blocks change",
                             countOf(module.ranks, "rank"), countOf(module.blocks, "block")));
  if (isEmptyProgram(module))
    return Diagnostic(Code::Input, "the program is empty: it has no instruction and no tensor");
  return std::nullopt;
}

} // namespace ptovm
