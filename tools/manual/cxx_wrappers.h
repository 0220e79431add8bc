#pragma once

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

/// stdlib/include/ptovm/tile/vector_generated.h: a C++ function for each operand form of the vector
/// instructions.
void writeCxxWrappers(llvm::raw_ostream &out);

} // namespace ptovm
