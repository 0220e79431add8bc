#include "isa/module/spelling.h"

#include "isa/module/rules/rule_context.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ptovm {

bool isFromCxx(const Module &module) {
  return llvm::any_of(module.kernels, [&](const Kernel &kernel) {
    return module.sources.locations.contains(kernel.location) &&
           module.sources.languageAt(kernel.location) == Language::Cxx;
  });
}

llvm::StringRef variableOfHandle(llvm::StringRef name) {
  const auto [stem, number] = name.rsplit('.');
  return !number.empty() && llvm::all_of(number, llvm::isDigit) ? stem : name;
}

std::optional<std::vector<std::string>> spell(const SyncStep &step, const Module &module,
                                              const Spelling &spelling) {
  std::vector<std::string> statements;
  for (const SyncStep &part : partsOf(step)) {
    const std::optional<Instruction> instruction = instructionOf(part, module);
    if (!instruction || checkRules(module, *instruction))
      return std::nullopt;
    std::optional<std::string> statement = spelling.statementFor(part, module);
    if (!statement)
      return std::nullopt;
    statements.push_back(std::move(*statement));
  }
  if (!step.onlyOn)
    return statements;
  const auto guard = spelling.guardFor(*step.onlyOn);
  if (!guard)
    return std::nullopt;
  statements.insert(statements.begin(), guard->first);
  statements.push_back(guard->second);
  return statements;
}

} // namespace ptovm
