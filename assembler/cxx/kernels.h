// The two halves of a host program's file: its kernels as modules, and its own code, which calls
// stubs in their place.
#pragma once

#include "assembler/cxx/clang/compile.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace ptovm {

struct KernelModule {
  std::string symbol; ///< Its mangled name. Empty if the file itself has errors.
  Assembly assembly;  ///< It has one entry.
};

std::vector<KernelModule> translateKernels(const cxx::Unit &unit, const AssemblyOptions &options);

/// Each kernel becomes a call of `__ptovm_stage(bytecode, bytes, arguments, count)`, with one word
/// for each parameter of its entry: an address, an integer or the encoding of a float.
llvm::Expected<std::string>
hostBitcode(const cxx::Compiled &host,
            llvm::function_ref<llvm::StringRef(llvm::StringRef symbol)> bytecodeOf,
            bool keepsDebugInformation = false);

} // namespace ptovm
