// Operands that a user types against a finished module, for `--show` and the debugger. They may
// use the program's constants, but make no new names.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Part of a global, with constant subscripts and rank: `out[0:4]@1`. Bounds are not checked.
llvm::Expected<TensorRef> parseShownTensor(const Module &module, llvm::StringRef text);

/// `%t`, `%t[0, :]`, `%t[%slot]` or `%t[%slot][0:2, 4:+8]`.
struct TileSlice {
  TileId tile{};
  std::optional<Value> slot;
  std::vector<Subscript> subscripts; ///< None, or rows and columns.
};

/// A `Value` is a register, a constant or their sum.
using TypedOperand = std::variant<Value, TileSlice, TensorRef, EventId, FifoId>;

llvm::Expected<TypedOperand> parseTypedOperand(const Module &module, llvm::StringRef text);

} // namespace ptovm
