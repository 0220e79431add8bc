#include "assembler/builder/symbols.h"

#include "isa/support/format.h"

namespace ptovm {

llvm::StringRef kindOf(const Symbol &symbol) {
  constexpr llvm::StringLiteral kinds[] = {"a register", "a tile", "a view", "an event", "a FIFO"};
  return kinds[symbol.index()];
}

Symbols::Symbols(const Module &module) {
  auto enter = [this](const auto &table) {
    for (auto id : IdRange(table.nextId()))
      locals[table[id].name] = id;
  };
  enter(module.tiles);
  enter(module.views);
  enter(module.events);
  enter(module.fifos);
  for (RegisterId id : IdRange(module.registers.nextId()))
    locals[module.registers[id]] = id;
  for (GlobalId id : IdRange(module.globals.nextId())) {
    globals[module.globals[id].name] = id;
    for (const std::string &name : module.globals[id].otherNames)
      globals[name] = id;
  }
  for (PrivateId id : IdRange(module.privates.nextId()))
    privates[module.privates[id].name] = id;
}

std::string Symbols::addLocal(llvm::StringRef name, Symbol symbol) {
  std::string unique = name.str();
  while (!locals.try_emplace(unique, symbol).second)
    unique = formatText("{}.{}", name, ++repeats_[name]);
  return unique;
}

std::string Symbols::addPrivate(llvm::StringRef name, PrivateId id) {
  std::string unique = name.str();
  while (!privates.try_emplace(unique, id).second)
    unique = formatText("{}.{}", name, ++repeats_["&" + name.str()]);
  return unique;
}

} // namespace ptovm
