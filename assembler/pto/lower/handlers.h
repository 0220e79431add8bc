// Which function lowers which op. A tile op with no handler here is looked up in the instruction
// table.
#pragma once

#include "assembler/pto/lower/lowering.h"

namespace ptovm::ir {

struct Handler {
  llvm::StringLiteral names; ///< With spaces between them.
  void (*lower)(Lowering &, const Op &);
};

llvm::ArrayRef<Handler> arithmeticHandlers();
llvm::ArrayRef<Handler> controlHandlers();
llvm::ArrayRef<Handler> aggregateHandlers();
llvm::ArrayRef<Handler> memoryHandlers();
llvm::ArrayRef<Handler> tileHandlers();
llvm::ArrayRef<Handler> syncHandlers();
llvm::ArrayRef<Handler> fifoHandlers();
llvm::ArrayRef<Handler> commHandlers();

/// Throws an `Error` that suggests a near name.
void requireKnownOp(llvm::StringRef name);

void lowerOp(Lowering &lowering, const Op &op);

} // namespace ptovm::ir
