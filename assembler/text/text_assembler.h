// The front end for assembly text: expands it, then parses the statements in several passes, since
// declarations hold wherever they stand.
#pragma once

#include "assembler/text/preprocessor.h"

namespace ptovm {

/// `text` comes from `decodeSource`.
Assembly assembleText(std::string text, llvm::StringRef path, const AssemblyOptions &options);

/// Appends `text` to the builder's module, with its code as the function `name`. Sets
/// `reconfigures` if it holds a setting of the machine or of the kernels.
Assembly assembleTypedInput(std::string text, const std::string &name, ModuleBuilder builder,
                            Definitions &definitions, bool &reconfigures);

} // namespace ptovm
