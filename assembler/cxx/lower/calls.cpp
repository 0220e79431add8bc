// The calls that inlining leaves: LLVM's intrinsics, inline assembly, and what cannot run.
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"

#include <llvm/Demangle/Demangle.h>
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

void lowerIntrinsic(Lowering &lowering, const llvm::IntrinsicInst &call) {
  const auto apply = [&](Opcode opcode, unsigned count, std::optional<ElementType> type) {
    ValueList operands;
    for (unsigned position = 0; position < count; ++position)
      operands.push_back(lowering.valueOf(call.getArgOperand(position)));
    lowering.emitInto(lowering.valueOf(&call), opcode, operands, type);
  };
  const std::optional<ElementType> type = elementTypeOf(call.getType());
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::expect:
  case llvm::Intrinsic::expect_with_probability:
    return apply(Opcode::Mov, 1, {});
  case llvm::Intrinsic::fabs:
  case llvm::Intrinsic::abs:
    return apply(Opcode::Abs, 1, type);
  case llvm::Intrinsic::sqrt:
    return apply(Opcode::Sqrt, 1, type);
  case llvm::Intrinsic::smin:
    return apply(Opcode::Min, 2, {});
  case llvm::Intrinsic::smax:
    return apply(Opcode::Max, 2, {});
  case llvm::Intrinsic::ctlz:
    return apply(Opcode::Clz, 1, type);
  case llvm::Intrinsic::cttz:
    return apply(Opcode::Ctz, 1, type);
  case llvm::Intrinsic::ctpop:
    return apply(Opcode::Popcnt, 1, type);
  case llvm::Intrinsic::is_constant:
    return lowering.move(lowering.valueOf(&call), Value::ofInteger(0), call.getType());
  case llvm::Intrinsic::trap:
    return lowering.emit(Opcode::Assert,
                         {Value::ofInteger(0), std::string("the kernel must not get here")});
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
  if (const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
    return lowerIntrinsic(lowering, *intrinsic);
  const llvm::Function *callee = call.getCalledFunction();
  if (!callee)
    throw Error("a kernel can call a function only if it is known when the kernel is compiled",
                "choose between calls with if or switch, and not through a pointer");
  if (!callee->isDeclaration())
    throw Error(formatText("{} is recursive, which a kernel cannot be", sourceNameOf(*callee)),
                "write it as a loop, or make it constexpr and keep its result in a constant");
  throw Error(formatText("{} has no body in this file, so a kernel cannot call it",
                         llvm::demangle(callee->getName())));
}

} // namespace ptovm::cxx
