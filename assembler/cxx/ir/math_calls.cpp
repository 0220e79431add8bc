#include "assembler/cxx/ir/math_calls.h"

#include "isa/support/words.h"

#include <llvm/ADT/StringSwitch.h>

namespace ptovm::cxx {
namespace {

std::optional<MathCall> mathCallNamed(llvm::StringRef name) {
  if (const auto function = findWordAs<MathFunction>(mathFunctionWords, name))
    return *function;
  if (const auto instruction = findWordAs<MathOperator>("sqrt fabs fmod", name))
    return *instruction;
  return llvm::StringSwitch<std::optional<MathCall>>(name)
      .Cases("nearbyint", "roundeven", "lrint", "llrint", MathFunction::Rint)
      .Cases("lround", "llround", MathFunction::Round)
      .Case("minnum", MathFunction::Fmin)
      .Case("maxnum", MathFunction::Fmax)
      .Case("scalbn", MathFunction::Ldexp)
      .Default(std::nullopt);
}

} // namespace

std::optional<MathCall> mathCallOf(const llvm::CallInst &call) {
  const llvm::Function *callee = call.getCalledFunction();
  if (!callee || !callee->isDeclaration() || call.arg_empty() || call.getType()->isVoidTy() ||
      !call.getArgOperand(0)->getType()->isFPOrFPVectorTy())
    return std::nullopt;
  llvm::StringRef name = callee->getName();
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  else if (!call.getArgOperand(0)->getType()->isDoubleTy())
    name = name.drop_back();
  return mathCallNamed(name);
}

} // namespace ptovm::cxx
