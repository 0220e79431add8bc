// What to say when the operands of an instruction fit none of its forms.
#pragma once

#include "assembler/text/preprocessor.h"

namespace ptovm {

/// Of two ways in which operands failed to fit, whether `a` is likelier to be what was meant.
bool explainsBetter(const SyntaxError &a, const SyntaxError &b);

/// `failure` is the best error of any one operand; there is none if no form takes that many.
SyntaxError explainOperands(Opcode opcode, const Statement &statement,
                            llvm::ArrayRef<llvm::StringRef> operands,
                            const std::optional<SyntaxError> &failure, const Names &names);

} // namespace ptovm
