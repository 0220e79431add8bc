#include "assembler/cxx/ir/compiled_file.h"

#include "assembler/cxx/ir/error.h"

#include <llvm/Bitcode/BitcodeReader.h>

namespace ptovm::cxx {

std::unique_ptr<llvm::Module> readBitcode(llvm::StringRef bitcode, llvm::LLVMContext &context) {
  llvm::Expected<std::unique_ptr<llvm::Module>> module =
      llvm::parseBitcodeFile({bitcode, ""}, context);
  if (!module)
    throw Error("Clang's output cannot be read: " + llvm::toString(module.takeError()),
                "ptovm needs Clang 19");
  (*module)->setIsNewDbgInfoFormat(true);
  return std::move(*module);
}

std::vector<llvm::Function *> kernelsIn(llvm::Module &module) {
  std::vector<llvm::Function *> kernels;
  for (llvm::Function &function : module)
    if (!function.isDeclaration() && function.getSection() == "ptovm_kernel")
      kernels.push_back(&function);
  return kernels;
}

std::string sourceNameOf(const llvm::Function &function) {
  const llvm::DISubprogram *description = function.getSubprogram();
  return (description ? description->getName() : function.getName()).str();
}

CompiledFile::CompiledFile(const Compiled &compiled, const ResourceLimits &limits)
    : module_(readBitcode(compiled.bitcode, context_)), files_(compiled.sources), names_(files_),
      flattener_(names_, limits) {}

llvm::ArrayRef<Field> CompiledFile::fieldsOf(llvm::Function &kernel) {
  if (!fields_.contains(&kernel)) {
    Prologue prologue = readPrologue(kernel);
    readFieldsFromMarkers(kernel, prologue);
    fields_[&kernel] = std::move(prologue.fields);
  }
  flattener_.flatten(kernel);
  return fields_[&kernel];
}

llvm::Function &CompiledFile::codeOf(llvm::Function &kernel, CoreKind kind) {
  (void)fieldsOf(kernel);
  return flattener_.specialise(kernel, kind);
}

} // namespace ptovm::cxx
