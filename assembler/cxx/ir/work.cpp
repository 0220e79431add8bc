#include "assembler/cxx/ir/work.h"

#include "assembler/builder/mnemonic.h"
#include "assembler/cxx/ir/markers.h"
#include "assembler/cxx/ir/math_calls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/StructuralHash.h>

namespace ptovm::cxx {
namespace {

bool onlyOrders(std::optional<Opcode> opcode) {
  return opcode == Opcode::PipeBarrier || opcode == Opcode::SetFlag || opcode == Opcode::WaitFlag ||
         opcode == Opcode::TSync || opcode == Opcode::Dsb || opcode == Opcode::Dcci ||
         opcode == Opcode::DcciEntire || opcode == Opcode::ScalarUse ||
         (opcode && infoOf(*opcode).instructionClass == InstructionClass::Register);
}

/// The buffer that an operand is in, or that an option names.
std::optional<Space> bufferOf(const llvm::Value *operand) {
  const std::optional<Marker> marker = markerOf(operand);
  const auto *call = llvm::dyn_cast<llvm::CallInst>(operand);
  if (marker == Marker::Cell || marker == Marker::Shaped)
    return bufferOf(call->getArgOperand(0));
  llvm::StringRef words;
  if ((marker != Marker::Tile && marker != Marker::Word) ||
      !llvm::getConstantStringInfo(call->getArgOperand(1), words))
    return std::nullopt;
  if (marker == Marker::Tile)
    return findWordAs<Space>(spaceWords, words);
  const auto *index = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(2));
  return index ? findWordAs<Space>(spaceWords, wordAt(words, index->getZExtValue())) : std::nullopt;
}

void surveyInstruction(const llvm::CallInst &call, Work &work) {
  llvm::StringRef mnemonic;
  llvm::getConstantStringInfo(call.getArgOperand(0), mnemonic);
  const std::optional<Opcode> opcode = opcodeSpelled(mnemonic);
  work.hasEffects |= !onlyOrders(opcode);
  work.joinsBarrier |= opcode == Opcode::SyncAll;
  work.usesAscendC |= opcode == Opcode::ScalarUse;
  work.doesMoreThanMove |=
      opcode == Opcode::SetCrossCore || opcode == Opcode::WaitCrossCore ||
      (opcode && (infoOf(*opcode).pipe == Pipe::V || infoOf(*opcode).pipe == Pipe::M));
  // A move between two kinds of core runs where its source is, which comes last.
  for (const llvm::Value *operand : llvm::reverse(call.args()))
    if (const std::optional<Space> buffer = bufferOf(operand)) {
      (buffer == Space::Vec ? work.needsVector : work.needsCube) = true;
      break;
    }
}

bool isShaping(const llvm::User *user) { return markerOf(user) == Marker::Shaped; }

bool isOnStack(const llvm::Value *address) {
  return llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

/// LLVM's hash leaves them out, and they hold the mnemonics.
std::vector<llvm::StringRef> textsIn(const llvm::Function &function) {
  std::vector<llvm::StringRef> texts;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::Value *operand : instruction.operands())
      if (llvm::StringRef text;
          operand->getType()->isPointerTy() && llvm::getConstantStringInfo(operand, text))
        texts.push_back(text);
  return texts;
}

/// The hash also leaves out which values, blocks and variables the operands are.
std::vector<uint64_t> wiringOf(const llvm::Function &function) {
  llvm::DenseMap<const llvm::Value *, uint64_t> numbers;
  std::vector<uint64_t> wiring;
  const auto add = [&](const llvm::Value *value) {
    wiring.push_back(numbers.try_emplace(value, numbers.size()).first->second);
  };
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    add(instruction.getParent());
    add(&instruction);
    for (const llvm::Value *operand : instruction.operands())
      if (llvm::isa<llvm::Instruction, llvm::BasicBlock>(operand))
        add(operand);
      else if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(operand);
               global && !global->hasPrivateLinkage())
        wiring.push_back(llvm::hash_value(global->getName()));
    if (const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
      wiring.push_back(function.getDataLayout().getTypeAllocSize(step->getResultElementType()));
  }
  return wiring;
}

} // namespace

Work surveyWork(const llvm::Function &kernel) {
  Work work;
  for (const llvm::Instruction &instruction : llvm::instructions(kernel)) {
    const std::optional<Marker> marker = markerOf(&instruction);
    if (marker == Marker::Do)
      surveyInstruction(llvm::cast<llvm::CallInst>(instruction), work);
    else if (marker == Marker::Tile)
      (llvm::any_of(instruction.users(), isShaping) ? work.usesAscendC : work.usesTiles) |=
          !instruction.use_empty();
    else if (marker == Marker::AscendC)
      work.usesAscendC = true;
    else if (marker)
      work.hasEffects |= marker == Marker::Refuse;
    else if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      work.hasEffects |= !isOnStack(store->getPointerOperand());
    else if (const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction))
      work.hasEffects |= !isOnStack(copy->getRawDest());
    else if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      work.hasEffects |=
          !llvm::isa<llvm::IntrinsicInst>(call) && !call->isInlineAsm() && !mathCallOf(*call);
    else
      work.hasEffects |= llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
  }
  return work;
}

bool isSameCode(const llvm::Function &first, const llvm::Function &second) {
  return llvm::StructuralHash(first, true) == llvm::StructuralHash(second, true) &&
         textsIn(first) == textsIn(second) && wiringOf(first) == wiringOf(second);
}

} // namespace ptovm::cxx
