// The names of a module, for look-up.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/StringMap.h>

namespace ptovm {

/// What a `%name` stands for.
using Symbol = std::variant<RegisterId, TileId, ViewId, EventId, FifoId>;

/// "a register", "a tile" and so on.
llvm::StringRef kindOf(const Symbol &symbol);

struct Symbols {
  llvm::StringMap<Symbol> locals; ///< Without their `%`.
  llvm::StringMap<GlobalId> globals;
  llvm::StringMap<PrivateId> privates;

  explicit Symbols(const Module &module);

  /// Enters `symbol` under `name`, or under a numbered name if that is taken, and returns which.
  std::string addLocal(llvm::StringRef name, Symbol symbol);
  std::string addPrivate(llvm::StringRef name, PrivateId id);

private:
  llvm::StringMap<uint32_t> repeats_;
};

} // namespace ptovm
