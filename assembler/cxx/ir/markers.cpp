#include "assembler/cxx/ir/markers.h"

#include "assembler/cxx/ir/error.h"
#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace ptovm::cxx {
namespace {

constexpr llvm::StringLiteral markerWords =
    "do refuse on_cube on_vector special int real text none nothing list pointer out int_of "
    "real_of option word pipe name tile cell view shaped about cores ascendc parameter hidden "
    "assert "
    "if_set";

[[noreturn]] void refuseVaryingArgument(const llvm::CallInst &call) {
  throw Error("an argument of this call must be known when the kernel is compiled",
              "make it a constant, or a template parameter", call.getDebugLoc());
}

} // namespace

std::optional<Marker> markerNamed(llvm::StringRef function) {
  if (!function.consume_front("__ptovm_"))
    return std::nullopt;
  return findWordAs<Marker>(markerWords, function.split('.').first);
}

std::optional<Marker> markerOf(const llvm::Value *value) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(value);
  const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? markerNamed(callee->getName()) : std::nullopt;
}

std::vector<llvm::CallInst *> callsOf(Marker marker, llvm::Function &function) {
  std::vector<llvm::CallInst *> calls;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (markerOf(&instruction) == marker)
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  return calls;
}

llvm::CallInst *callMarker(llvm::IRBuilder<> &ir, Marker marker, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments) {
  std::string name = "__ptovm_" + wordAt(markerWords, indexOf(marker)).str() + ".";
  llvm::raw_string_ostream(name) << *result;
  llvm::CallInst *call = ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(
                                           name, llvm::FunctionType::get(result, true)),
                                       arguments);
  call->setDoesNotThrow();
  return call;
}

llvm::CallInst *callPureMarker(llvm::IRBuilder<> &ir, Marker marker, llvm::Type *result,
                               llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::CallInst *call = callMarker(ir, marker, result, arguments);
  call->setDoesNotAccessMemory();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

llvm::StringRef textArgument(const llvm::CallInst &call, unsigned position) {
  llvm::StringRef text;
  if (!llvm::getConstantStringInfo(call.getArgOperand(position), text))
    refuseVaryingArgument(call);
  return text;
}

int64_t constantArgument(const llvm::CallInst &call, unsigned position) {
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(position));
  if (!constant)
    refuseVaryingArgument(call);
  return constant->getSExtValue();
}

} // namespace ptovm::cxx
