// Turns the syntax that only the vendor's compiler has into standard C++.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm::cxx {

/// The host's code needs no kernel's body, which may use names that only the device's code has.
enum class KernelBodies : uint8_t { Kept, Blanked };

/// Blanks `[aicore]`, gives `asm` operands a register class of every host, and turns
/// `k<<<config>>>(arguments)` into `k(arguments), ::__ptovm_launch(config)`. It also blanks
/// `#line`, so that findings show the file that was read. Every token keeps its line, and only what
/// follows a launch changes its column.
std::string rewriteForClang(llvm::StringRef text, KernelBodies bodies);

} // namespace ptovm::cxx
