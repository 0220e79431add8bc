// The LLVM IR of a file for one side, and the kernels in it.
#pragma once

#include "assembler/cxx/clang/compile.h"
#include "assembler/cxx/ir/flattener.h"
#include "assembler/cxx/ir/parameters.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <map>

namespace ptovm::cxx {

/// Throws an `Error`.
std::unique_ptr<llvm::Module> readBitcode(llvm::StringRef bitcode, llvm::LLVMContext &context);

/// The `__global__` functions that have a body, in the order of the module.
std::vector<llvm::Function *> kernelsIn(llvm::Module &module);

/// As the source has it, such as `scale<float, 64>`.
std::string sourceNameOf(const llvm::Function &function);

class CompiledFile {
public:
  /// Throws an `Error`.
  CompiledFile(const Compiled &compiled, const ResourceLimits &limits);

  llvm::Module &module() { return *module_; }
  const UserFiles &files() const { return files_; }
  const ObjectNames &names() const { return names_; }

  /// The first call flattens the kernel. Both throw an `Error`.
  llvm::ArrayRef<Field> fieldsOf(llvm::Function &kernel);
  llvm::Function &codeOf(llvm::Function &kernel, CoreKind kind);

private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  UserFiles files_;
  ObjectNames names_;
  Flattener flattener_;
  std::map<const llvm::Function *, std::vector<Field>> fields_;
};

} // namespace ptovm::cxx
