// The calls that inlining leaves: LLVM's intrinsics, <math.h> and inline assembly.
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/math_calls.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ptovm::cxx {
namespace {

void lowerInlineAssembly(Lowering &lowering, const llvm::CallInst &call) {
  const llvm::StringRef text =
      llvm::StringRef(llvm::cast<llvm::InlineAsm>(call.getCalledOperand())->getAsmString()).trim();
  if ((text.empty() || text.equals_insensitive("nop")) && call.getType()->isVoidTy())
    return;
  // Kernels read these two registers to time themselves.
  if (text == "MOV $0, SYS_CNT" || text == "MOV $0, PC")
    return lowering.move(lowering.valueOf(&call), Value::ofInteger(0), call.getType());
  throw Error("inline assembly cannot run on ptovm", "only an empty asm or a nop may stay");
}

/// One instruction for each lane, on the first `count` arguments.
void applyToLanes(Lowering &lowering, const llvm::CallInst &call, Opcode opcode, size_t count,
                  const std::vector<AttributeValue> &attributes = {}) {
  if (call.arg_size() < count)
    throw Error(
        formatText("{} takes {}", call.getCalledFunction()->getName(), countOf(count, "argument")));
  const llvm::Type *from = call.getArgOperand(0)->getType()->getScalarType();
  const llvm::Type *to = call.getType()->getScalarType();
  for (const auto &[lane, result] : llvm::enumerate(lowering.valuesOf(&call))) {
    ValueList operands;
    for (unsigned position = 0; position < count; ++position) {
      const ValueList lanes = lowering.valuesOf(call.getArgOperand(position));
      operands.push_back(lanes[std::min(lane, lanes.size() - 1)]);
    }
    const std::optional<ElementType> type = elementTypeOf(from);
    if (!type && opcode != Opcode::Mov)
      throw Error("this built-in takes only integers of 8, 16, 32 or 64 bits");
    lowering.emitInto(result, opcode, operands, type, attributes);
    if (from != to)
      lowering.emitInto(result, Opcode::Cvt, {result}, elementTypeOf(to));
  }
}

void lowerMath(Lowering &lowering, const llvm::CallInst &call, MathCall math) {
  if (const auto *function = std::get_if<MathFunction>(&math))
    return applyToLanes(lowering, call, Opcode::Math, argumentCountOf(*function),
                        {wordAttribute<Attribute::Function>(*function)});
  const MathOperator instruction = std::get<MathOperator>(math);
  if (instruction == MathOperator::Remainder)
    return applyToLanes(lowering, call, Opcode::Rem, 2);
  applyToLanes(lowering, call, instruction == MathOperator::Sqrt ? Opcode::Sqrt : Opcode::Abs, 1);
}

void lowerIntrinsic(Lowering &lowering, const llvm::IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::expect:
  case llvm::Intrinsic::expect_with_probability:
  case llvm::Intrinsic::threadlocal_address:
    return applyToLanes(lowering, call, Opcode::Mov, 1);
  case llvm::Intrinsic::abs:
    return applyToLanes(lowering, call, Opcode::Abs, 1);
  case llvm::Intrinsic::ctlz:
    return applyToLanes(lowering, call, Opcode::Clz, 1);
  case llvm::Intrinsic::cttz:
    return applyToLanes(lowering, call, Opcode::Ctz, 1);
  case llvm::Intrinsic::ctpop:
    return applyToLanes(lowering, call, Opcode::Popcnt, 1);
  case llvm::Intrinsic::ptrmask:
    return applyToLanes(lowering, call, Opcode::And, 2);
  case llvm::Intrinsic::is_constant:
    return lowering.move(lowering.valueOf(&call), Value::ofInteger(0), call.getType());
  case llvm::Intrinsic::trap:
  case llvm::Intrinsic::debugtrap:
    return lowering.stopRun("the kernel must not get here");
  case llvm::Intrinsic::vastart:
    throw Error("a kernel cannot call a function that takes its arguments with va_start",
                "make it a template with a parameter pack");
  case llvm::Intrinsic::prefetch:
  case llvm::Intrinsic::vaend:
  // These two come with an array of variable length, which is refused.
  case llvm::Intrinsic::stacksave:
  case llvm::Intrinsic::stackrestore:
    return;
  default:
    if (!call.isAssumeLikeIntrinsic() || !call.use_empty())
      throw Error(
          formatText("{} is not supported in a kernel", call.getCalledFunction()->getName()));
  }
}

} // namespace

void lowerCall(Lowering &lowering, const llvm::CallInst &call) {
  if (markerOf(&call))
    return lowerMarker(lowering, call);
  if (call.isInlineAsm())
    return lowerInlineAssembly(lowering, call);
  if (llvm::isa<llvm::MemIntrinsic>(call))
    return lowerBulkAccess(lowering, call);
  if (const std::optional<MathCall> math = mathCallOf(call))
    return lowerMath(lowering, call, *math);
  if (const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
    return lowerIntrinsic(lowering, *intrinsic);
  const llvm::Function *callee = call.getCalledFunction();
  if (!callee)
    throw Error("ptovm cannot tell which function this calls",
                "call it by its name, with its own type");
  if (!callee->isDeclaration())
    throw Error(formatText("{} is recursive, which a kernel cannot be",
                           llvm::StringRef(sourceNameOf(*callee)).split('<').first),
                "write it as a loop, or make it constexpr and keep its result in a constant");
  lowerLibraryCall(lowering, call);
}

} // namespace ptovm::cxx
