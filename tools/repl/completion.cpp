#include "tools/repl/completion.h"

#include "assembler/text/source_line.h"
#include "tools/repl/commands.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ptovm {
namespace {

using WordSet = std::set<std::string>;

void addVerbs(const Module &module, WordSet &words) {
  for (const ReplCommand &command : allReplCommands())
    words.insert(command.name().str());
  for (llvm::StringRef directive : llvm::split(directiveWords, ' '))
    words.insert(directive.str());
  for (const OpcodeInfo &info : allOpcodes())
    if (info.availableOn(module.profile()))
      words.insert(info.mnemonic.str());
}

void addOperandNames(const Module &module, WordSet &words) {
  const auto addAll = [&](llvm::StringRef sigil, const auto &declarations) {
    for (const auto &declaration : declarations)
      words.insert(sigil.str() + declaration.name);
  };
  for (const std::string &name : module.registers)
    words.insert("%" + name);
  addAll("%", module.tiles);
  addAll("%", module.views);
  addAll("%", module.events);
  addAll("%", module.fifos);
  addAll("", module.globals);
  addAll("", module.constants);
  addAll("", module.variables);
  if (isFromCxx(module))
    for (const TileDecl &tile : module.tiles)
      words.insert(variableOfHandle(tile.name).str());
}

void addPlaceNames(const Module &module, WordSet &words) {
  for (const Label &label : module.labels)
    words.insert(label.name);
  for (const Function &function : module.functions)
    words.insert(function.name);
}

WordSet candidatesAfter(const Machine &machine, llvm::StringRef before) {
  using Takes = ReplCommand::Takes;
  const Module &module = machine.module();
  const ReplCommand *command = findReplCommand(firstWordOf(before));
  WordSet words;
  if (before.empty() || (command && command->takes == Takes::Topic)) {
    addVerbs(module, words);
  } else if (!command || command->takes == Takes::Operand || before.contains(" if ")) {
    addOperandNames(module, words);
  } else if (command->takes == Takes::Place) {
    addPlaceNames(module, words);
  } else if (command->takes == Takes::Core) {
    for (CoreId id : IdRange(machine.coreCount()))
      words.insert(describeCore(machine, id));
  }
  return words;
}

} // namespace

Completions completeLine(const Machine &machine, llvm::StringRef line) {
  line = line.ltrim();
  const bool isOneName = !line.contains(' ') || line.starts_with("core ");
  const size_t start = line.find_last_of(isOneName ? " " : " ,[]()@:+-*=<>&|!") + 1;
  const llvm::StringRef typed = line.substr(start);

  Completions completions{typed.size(), {}};
  for (const std::string &word : candidatesAfter(machine, line.take_front(start)))
    if (llvm::StringRef(word).starts_with(typed))
      completions.words.push_back(word);
  return completions;
}

} // namespace ptovm
