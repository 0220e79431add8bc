// Walks a function's blocks in the order of the source, and lowers its branches.
#include "assembler/cxx/lower/lowering.h"
#include "assembler/cxx/lower/variables.h"
#include "isa/support/format.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>

namespace ptovm::cxx {
namespace {

/// Empty unless the machine has a branch for the predicate.
std::optional<Opcode> branchFor(llvm::CmpInst::Predicate predicate) {
  switch (predicate) {
  case llvm::CmpInst::ICMP_EQ:
    return Opcode::Beq;
  case llvm::CmpInst::ICMP_NE:
    return Opcode::Bne;
  case llvm::CmpInst::ICMP_SLT:
    return Opcode::Blt;
  case llvm::CmpInst::ICMP_SLE:
    return Opcode::Ble;
  case llvm::CmpInst::ICMP_SGT:
    return Opcode::Bgt;
  case llvm::CmpInst::ICMP_SGE:
    return Opcode::Bge;
  default:
    return std::nullopt;
  }
}

bool isPartOfBranch(const llvm::Value *condition) {
  const auto *test = llvm::dyn_cast<llvm::ICmpInst>(condition);
  return test && test->hasOneUse() && llvm::isa<llvm::BranchInst>(test->user_back()) &&
         branchFor(test->getPredicate()) && widthOf(test->getOperand(0)->getType()) > 1;
}

class BodyLowering {
public:
  explicit BodyLowering(Lowering &lowering) : lowering_(lowering), builder_(lowering.builder) {
    for (const llvm::BasicBlock &block : lowering.function)
      labels_[&block] = builder_.newLabel();
  }

  void run() {
    VariableTracker variables(lowering_);
    Locator &locator = lowering_.translation.locator;
    bool hasFailed = false;
    for (const llvm::BasicBlock &block : lowering_.function) {
      builder_.bind(labels_[&block]);
      if (block.getUniquePredecessor() != block.getPrevNode())
        lowering_.handles.forget();
      for (const llvm::Instruction &instruction : block) {
        if (builder_.hasTooManyErrors())
          return;
        lowering_.location = locator.locate(instruction.getDebugLoc(), lowering_.file.files())
                                 .value_or(lowering_.location);
        try {
          variables.reach(instruction);
          lowerInstruction(instruction);
        } catch (const Error &error) {
          locator.report(error, lowering_.location, lowering_.file.files());
          hasFailed = true;
        }
      }
    }
    variables.finish();
    // What was refused has left registers unwritten, which is no news.
    if (hasFailed)
      for (const RegisterId reg : IdRange(builder_.module().registers.nextId()))
        builder_.assumeWritten(reg);
  }

private:
  void lowerInstruction(const llvm::Instruction &instruction) {
    using namespace llvm;
    if (isa<PHINode, AllocaInst>(instruction) || lowering_.isAlias(&instruction) ||
        isPartOfBranch(&instruction))
      return;
    if (isa<BinaryOperator, UnaryOperator>(instruction))
      return lowerArithmetic(lowering_, instruction);
    if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
      return lowerComparison(lowering_, *comparison);
    if (const auto *conversion = dyn_cast<CastInst>(&instruction))
      return lowerCast(lowering_, *conversion);
    if (isa<SelectInst, FreezeInst, ExtractValueInst, InsertValueInst, ExtractElementInst,
            InsertElementInst, ShuffleVectorInst>(instruction))
      return lowerRearrangement(lowering_, instruction);
    if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      return lowerAddress(lowering_, *address);
    if (instruction.isAtomic())
      throw cxx::Error("C++'s own atomics and fences cannot run in a kernel",
                       "use the device's: dcci, dsb, ld_dev, st_dev or atomicAdd");
    if (isa<LoadInst, StoreInst>(instruction))
      return lowerAccess(lowering_, instruction);
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      return lowerCall(lowering_, *call);
    if (const auto *branch = dyn_cast<BranchInst>(&instruction))
      return lowerBranch(*branch);
    if (const auto *choice = dyn_cast<SwitchInst>(&instruction))
      return lowerSwitch(*choice);
    if (isa<UnreachableInst>(instruction) && !isa_and_nonnull<CallInst>(instruction.getPrevNode()))
      lowering_.stopRun("the kernel must not get here");
    if (isa<ReturnInst, UnreachableInst>(instruction))
      return lowering_.emit(Opcode::Halt, {});
    throw cxx::Error(formatText("this needs LLVM's {}, which is not supported in a kernel",
                                instruction.getOpcodeName()));
  }

  /// The phis of a block take their values at one moment, and may read one another.
  void copyPhis(const llvm::BasicBlock &from, const llvm::BasicBlock &to) {
    struct Copy {
      Value result;
      Value source;
      llvm::Type *type;
    };
    std::vector<Copy> copies;
    llvm::DenseSet<size_t> overwritten;
    for (const llvm::PHINode &phi : to.phis()) {
      const ValueList results = lowering_.valuesOf(&phi);
      const ValueList sources = lowering_.valuesOf(phi.getIncomingValueForBlock(&from));
      for (const auto &[index, part] : llvm::enumerate(lowering_.partsOf(phi.getType()))) {
        Value source = sources[index];
        if (source == results[index])
          continue;
        if (source.reg && overwritten.contains(indexOf(*source.reg)))
          source = lowering_.compute(Opcode::Mov, {source});
        overwritten.insert(indexOf(*results[index].reg));
        copies.push_back({results[index], source, part.type});
      }
    }
    for (const Copy &copy : copies)
      lowering_.move(copy.result, copy.source, copy.type);
  }

  void jump(const llvm::BasicBlock &from, const llvm::BasicBlock &to, bool isLastOfBlock) {
    copyPhis(from, to);
    if (!isLastOfBlock || from.getNextNode() != &to)
      lowering_.emit(Opcode::Jmp, {ModuleBuilder::target(labels_[&to])});
  }

  void branchIf(llvm::CmpInst::Predicate predicate, Value a, Value b, const llvm::BasicBlock &from,
                const llvm::BasicBlock &to) {
    if (to.phis().empty())
      return lowering_.emit(*branchFor(predicate), {a, b, ModuleBuilder::target(labels_[&to])});
    const LabelId otherwise = builder_.newLabel();
    lowering_.emit(*branchFor(llvm::CmpInst::getInversePredicate(predicate)),
                   {a, b, ModuleBuilder::target(otherwise)});
    jump(from, to, false);
    builder_.bind(otherwise);
  }

  void lowerBranch(const llvm::BranchInst &branch) {
    const llvm::BasicBlock &from = *branch.getParent();
    if (branch.isUnconditional())
      return jump(from, *branch.getSuccessor(0), true);
    const llvm::Value *condition = branch.getCondition();
    const auto *test = isPartOfBranch(condition) ? llvm::cast<llvm::ICmpInst>(condition) : nullptr;
    const Value a = lowering_.valueOf(test ? test->getOperand(0) : condition);
    const Value b = test ? lowering_.valueOf(test->getOperand(1)) : Value::ofInteger(0);
    llvm::CmpInst::Predicate predicate = test ? test->getPredicate() : llvm::CmpInst::ICMP_NE;
    const llvm::BasicBlock *taken = branch.getSuccessor(0);
    const llvm::BasicBlock *other = branch.getSuccessor(1);
    if (taken->phis().empty() == other->phis().empty() ? taken == from.getNextNode()
                                                       : other->phis().empty()) {
      std::swap(taken, other);
      predicate = llvm::CmpInst::getInversePredicate(predicate);
    }
    branchIf(predicate, a, b, from, *taken);
    jump(from, *other, true);
  }

  void lowerSwitch(const llvm::SwitchInst &choice) {
    const Value value = lowering_.valueOf(choice.getCondition());
    for (const auto &each : choice.cases())
      branchIf(llvm::CmpInst::ICMP_EQ, value, lowering_.valueOf(each.getCaseValue()),
               *choice.getParent(), *each.getCaseSuccessor());
    jump(*choice.getParent(), *choice.getDefaultDest(), true);
  }

  Lowering &lowering_;
  ModuleBuilder &builder_;
  llvm::DenseMap<const llvm::BasicBlock *, LabelId> labels_;
};

} // namespace

void lowerBody(Lowering &lowering) { BodyLowering(lowering).run(); }

} // namespace ptovm::cxx
