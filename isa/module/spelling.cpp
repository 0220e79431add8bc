#include "isa/module/spelling.h"

#include "isa/module/rules/rule_context.h"
#include "isa/module/sync_steps.h"

namespace ptovm {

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
  return statements;
}

} // namespace ptovm
