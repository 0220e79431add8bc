#include "assembler/cxx/ir/compiled_file.h"
#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/kernels.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace ptovm {
namespace {

void replaceByStub(llvm::Function &kernel, llvm::StringRef bytecode) {
  const cxx::Prologue prologue = cxx::readPrologue(kernel);
  const std::vector<llvm::Value *> words = cxx::loadFields(prologue);
  llvm::BasicBlock &entry = kernel.getEntryBlock();
  entry.splitBasicBlock(prologue.end);
  entry.getTerminator()->eraseFromParent();

  llvm::IRBuilder<> ir(&entry);
  llvm::Type *word = ir.getInt64Ty();
  llvm::Value *arguments = ir.CreateAlloca(word, ir.getInt64(words.size()));
  for (const auto &[position, value] : llvm::enumerate(words))
    ir.CreateStore(value, ir.CreateConstGEP1_64(word, arguments, position));
  ir.CreateCall(kernel.getParent()->getOrInsertFunction("__ptovm_stage", ir.getVoidTy(),
                                                        ir.getPtrTy(), word, ir.getPtrTy(), word),
                {ir.CreateGlobalString(bytecode), ir.getInt64(bytecode.size()), arguments,
                 ir.getInt64(words.size())});
  if (kernel.getReturnType()->isVoidTy())
    ir.CreateRetVoid();
  else
    ir.CreateRet(llvm::Constant::getNullValue(kernel.getReturnType()));
  llvm::removeUnreachableBlocks(kernel);
  kernel.setSection("");
}

/// Most of a file is what its kernels called, and Clang would generate code for all of it.
void removeUnusedFunctions(llvm::Module &module) {
  for (bool changed = true; std::exchange(changed, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module))
      if (function.use_empty() && function.isDiscardableIfUnused() &&
          (!function.hasComdat() || function.getComdat()->getUsers().size() == 1)) {
        function.eraseFromParent();
        changed = true;
      }
}

/// A device function with external linkage stays, and must link though it cannot run on the host.
void makeMarkersTrap(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (!function.isDeclaration() || !cxx::markerNamed(function.getName()))
      continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    llvm::IRBuilder<> ir(llvm::BasicBlock::Create(module.getContext(), "", &function));
    ir.CreateCall(module.getOrInsertFunction("puts", ir.getInt32Ty(), ir.getPtrTy()),
                  {ir.CreateGlobalString("ptovm: the host called a function that only a kernel can "
                                         "call; launch it from a __global__ function")});
    ir.CreateCall(module.getOrInsertFunction("exit", ir.getVoidTy(), ir.getInt32Ty()),
                  {ir.getInt32(2)});
    ir.CreateUnreachable();
  }
}

} // namespace

llvm::Expected<std::string>
hostBitcode(const cxx::Compiled &host,
            llvm::function_ref<llvm::StringRef(llvm::StringRef symbol)> bytecodeOf,
            bool keepsDebugInformation) try {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = cxx::readBitcode(host.bitcode, context);
  for (llvm::Function *kernel : cxx::kernelsIn(*module)) {
    const llvm::StringRef bytecode = bytecodeOf(kernel->getName());
    if (bytecode.empty())
      throw cxx::Error("the kernel " + cxx::sourceNameOf(*kernel) +
                       " is compiled for the host, but not for the device");
    replaceByStub(*kernel, bytecode);
  }
  removeUnusedFunctions(*module);
  makeMarkersTrap(*module);
  if (!keepsDebugInformation)
    llvm::StripDebugInfo(*module);
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
} catch (const cxx::Error &error) {
  return llvm::createStringError(error.what());
}

} // namespace ptovm
