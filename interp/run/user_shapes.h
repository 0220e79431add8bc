// The shape in which users see the flat tensor of a pointer parameter.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Sets each `Global::userShape` of a module whose entry is bound: to the one shape in which the
/// kernel views all of the tensor, or else to that of its file, which `shapeOfFile` gives.
void findUserShapes(Module &module,
                    llvm::function_ref<std::vector<int64_t>(llvm::StringRef name)> shapeOfFile);

} // namespace ptovm
