#pragma once

#include "tools/manual/reference.h"

namespace ptovm {

/// One line: a list with an object for each of the instructions.
void writeReferenceJson(llvm::raw_ostream &out, llvm::ArrayRef<OpcodeInfo> instructions,
                        const InstructionExamples &examples);

} // namespace ptovm
