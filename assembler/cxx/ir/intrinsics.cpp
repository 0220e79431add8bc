#include "assembler/cxx/ir/intrinsics.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/NoFolder.h>

namespace ptovm::cxx {
namespace {

class Expansion {
public:
  explicit Expansion(llvm::IntrinsicInst &call)
      : call_(call), ir_(&call), a_(call.getArgOperand(0)),
        bits_(a_->getType()->getScalarSizeInBits()),
        type_(a_->getType()->getWithNewType(ir_.getIntNTy(bits_))) {}

  /// Null if the machine takes the call as it is.
  llvm::Value *run() {
    if (auto *checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call_))
      return checkedArithmetic(*checked);
    if (auto *extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call_))
      return ir_.CreateSelect(ir_.CreateICmp(extreme->getPredicate(), a_, extreme->getRHS()), a_,
                              extreme->getRHS());
    switch (call_.getIntrinsicID()) {
    case llvm::Intrinsic::fshl:
      return funnelShift(true);
    case llvm::Intrinsic::fshr:
      return funnelShift(false);
    case llvm::Intrinsic::bswap:
      return reversed(8);
    case llvm::Intrinsic::bitreverse:
      return reversed(1);
    case llvm::Intrinsic::is_fpclass:
      return isOfClass(llvm::cast<llvm::ConstantInt>(call_.getArgOperand(1))->getZExtValue());
    default:
      return nullptr;
    }
  }

private:
  llvm::Constant *number(uint64_t value) const { return llvm::ConstantInt::get(type_, value); }
  llvm::Constant *number(const llvm::APInt &value) const {
    return llvm::ConstantInt::get(type_, value);
  }

  llvm::Value *funnelShift(bool goesLeft) {
    llvm::Value *low = call_.getArgOperand(1);
    llvm::Value *count = ir_.CreateURem(call_.getArgOperand(2), number(bits_));
    llvm::Value *rest = ir_.CreateSub(number(bits_), count);
    llvm::Value *high = ir_.CreateShl(a_, goesLeft ? count : rest);
    llvm::Value *joined = ir_.CreateOr(high, ir_.CreateLShr(low, goesLeft ? rest : count));
    return ir_.CreateSelect(ir_.CreateIsNull(count), goesLeft ? a_ : low, joined);
  }

  llvm::Value *reversed(unsigned unit) {
    llvm::Value *result = number(0);
    for (unsigned at = 0; at < bits_; at += unit) {
      llvm::Value *piece = ir_.CreateAnd(ir_.CreateLShr(a_, at), (1U << unit) - 1);
      result = ir_.CreateOr(result, ir_.CreateShl(piece, bits_ - unit - at));
    }
    return result;
  }

  llvm::Value *productOverflows(bool isSigned, llvm::Value *b, llvm::Value *product) {
    llvm::Value *isNonzero = ir_.CreateIsNotNull(a_);
    llvm::Value *divisor = ir_.CreateSelect(isNonzero, a_, number(1));
    llvm::Value *differs = ir_.CreateICmpNE(
        isSigned ? ir_.CreateSDiv(product, divisor) : ir_.CreateUDiv(product, divisor), b);
    if (isSigned) {
      // For -1 times the least number, the quotient wraps as the product did.
      llvm::Value *isLeast = ir_.CreateICmpEQ(b, number(llvm::APInt::getSignedMinValue(bits_)));
      differs = ir_.CreateOr(differs, ir_.CreateAnd(ir_.CreateIsNeg(a_), isLeast));
    }
    return ir_.CreateAnd(isNonzero, differs);
  }

  llvm::Value *overflows(const llvm::BinaryOpIntrinsic &checked, llvm::Value *wrapped) {
    llvm::Value *b = checked.getRHS();
    if (checked.getBinaryOp() == llvm::Instruction::Mul)
      return productOverflows(checked.isSigned(), b, wrapped);
    const bool adds = checked.getBinaryOp() == llvm::Instruction::Add;
    if (!checked.isSigned())
      return adds ? ir_.CreateICmpULT(wrapped, a_) : ir_.CreateICmpULT(a_, b);
    llvm::Value *wentWrongWay =
        adds ? ir_.CreateICmpSLT(wrapped, a_) : ir_.CreateICmpSGT(wrapped, a_);
    return ir_.CreateXor(wentWrongWay, ir_.CreateIsNeg(b));
  }

  llvm::Value *checkedArithmetic(const llvm::BinaryOpIntrinsic &checked) {
    llvm::Value *wrapped = ir_.CreateBinOp(checked.getBinaryOp(), a_, checked.getRHS());
    llvm::Value *overflow = overflows(checked, wrapped);
    if (llvm::isa<llvm::WithOverflowInst>(checked))
      return ir_.CreateInsertValue(
          ir_.CreateInsertValue(llvm::PoisonValue::get(call_.getType()), wrapped, 0), overflow, 1);
    llvm::Value *bound = checked.getBinaryOp() == llvm::Instruction::Add
                             ? number(llvm::APInt::getAllOnes(bits_))
                             : number(0);
    if (checked.isSigned())
      bound =
          ir_.CreateSelect(ir_.CreateIsNeg(wrapped), number(llvm::APInt::getSignedMaxValue(bits_)),
                           number(llvm::APInt::getSignedMinValue(bits_)));
    return ir_.CreateSelect(overflow, bound, wrapped);
  }

  /// Each class is a range of encodings without their sign.
  llvm::Value *isOfClass(uint64_t classes) {
    using llvm::APFloat;
    const llvm::fltSemantics &format = a_->getType()->getScalarType()->getFltSemantics();
    const llvm::APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const std::pair<llvm::FPClassTest, llvm::APInt> starts[] = {
        {llvm::fcQNan, APFloat::getQNaN(format).bitcastToAPInt()},
        {llvm::fcSNan, infinity + 1},
        {llvm::fcInf, infinity},
        {llvm::fcNormal, APFloat::getSmallestNormalized(format).bitcastToAPInt()},
        {llvm::fcSubnormal, llvm::APInt(bits_, 1)},
        {llvm::fcZero, llvm::APInt(bits_, 0)}};
    llvm::Value *encoding = ir_.CreateBitCast(a_, type_);
    llvm::Value *size = ir_.CreateAnd(encoding, llvm::APInt::getSignedMaxValue(bits_));
    llvm::Value *result = llvm::Constant::getNullValue(call_.getType());
    llvm::APInt end = llvm::APInt::getSignMask(bits_);
    for (const auto &[kind, start] : starts) {
      const llvm::APInt length = std::exchange(end, start) - start;
      const uint64_t wanted = classes & kind;
      if (wanted == 0)
        continue;
      llvm::Value *within = ir_.CreateICmpULT(ir_.CreateSub(size, number(start)), number(length));
      if (wanted != kind)
        within =
            ir_.CreateAnd(within, (wanted & llvm::fcNegative) != 0 ? ir_.CreateIsNeg(encoding)
                                                                   : ir_.CreateIsNotNeg(encoding));
      result = ir_.CreateOr(result, within);
    }
    return result;
  }

  llvm::IntrinsicInst &call_;
  llvm::IRBuilder<llvm::NoFolder> ir_;
  llvm::Value *a_;
  unsigned bits_;
  llvm::Type *type_; ///< Of integers that are as wide as `a_`.
};

} // namespace

void expandIntrinsics(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!call || call->arg_empty() || call->getArgOperand(0)->getType()->getScalarSizeInBits() == 0)
      continue;
    if (llvm::Value *result = Expansion(*call).run()) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
}

} // namespace ptovm::cxx
