// A module as the bytes of a .ptob file. docs/bytecode.md describes the format.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

inline constexpr uint32_t bytecodeVersion = 5;
inline constexpr uint32_t oldestBytecodeVersion = 1;

/// Whether the bytes start as bytecode does, however they go on.
bool isBytecode(llvm::StringRef bytes);

/// Equal modules give equal bytes on every host. The text of source files is left out.
std::string encode(const Module &module);

/// Puts the header, with its length and checksum, before any payload.
std::string sealBytecode(llvm::StringRef payload, uint32_t version = bytecodeVersion);

/// Refuses a truncated, corrupt or newer file, and upgrades an older one. The module must still
/// pass `verify`.
llvm::Expected<Module> decode(llvm::StringRef bytes);

} // namespace ptovm
