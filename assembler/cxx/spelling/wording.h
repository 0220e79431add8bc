// The words of C++ for what messages say in the words of assembly.
#pragma once

#include "isa/module/module.h"

namespace ptovm::cxx {

/// Such as `TLOAD` or `comm::TPUT`. Empty for an instruction that no call stands for.
std::optional<std::string> cxxNameOf(Opcode opcode);
/// Such as `PIPE_MTE2`.
std::string cxxNameOf(Pipe pipe);
/// Such as `half *x`. A pointer that takes an input of any type is a `void *`.
std::string cxxDeclarationOf(const Parameter &parameter);

/// Instructions, pipes, types and modifiers get their C++ names, and handles those of their
/// variables. Quoted code and the names of tensors stay as they are.
std::string inCxxWords(llvm::StringRef text, const Module &module);

} // namespace ptovm::cxx
