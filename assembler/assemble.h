// From the bytes of a file to a verified module.
#pragma once

#include "assembler/builder/assembly.h"

namespace ptovm {

/// Reads assembly, PTO IR or bytecode, told apart by content. `path` names it in messages, and
/// quoted includes are looked for beside it.
Assembly assemble(llvm::StringRef contents, llvm::StringRef path, const AssemblyOptions &options);

} // namespace ptovm
