#include "interp/check/polls.h"

#include "interp/check/dataflow.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr unsigned maxInlinedCalls = 3;
/// Bounds the search in a loop that inlines a great deal, or holds thousands of candidates.
constexpr size_t maxPollLoopSteps = 4096;

bool isScalarLoad(const Instruction &instruction) {
  return instruction.opcode == Opcode::Ldgm || instruction.opcode == Opcode::LdgmBypass ||
         instruction.opcode == Opcode::TGetVal || instruction.opcode == Opcode::Atomic;
}

bool isConditionalBranch(const Instruction &instruction) {
  return instruction.opcode >= Opcode::Beq && instruction.opcode <= Opcode::Bge;
}

std::optional<size_t> jumpTargetOf(const Instruction &instruction) {
  if (!isConditionalBranch(instruction) && instruction.opcode != Opcode::Jmp)
    return std::nullopt;
  return indexOf(std::get<CodeIndex>(instruction.operands.back()));
}

bool fallsThrough(const Instruction &instruction) {
  return instruction.opcode != Opcode::Jmp && instruction.opcode != Opcode::Ret &&
         instruction.opcode != Opcode::Halt;
}

/// The byte offset of an element of a global whose subscripts are constants.
std::optional<int64_t> constantOffsetOf(const Module &module, const TensorRef &tensor) {
  const Global &global = module.globals[std::get<GlobalId>(tensor.base)];
  uint64_t element = 0;
  for (size_t axis = 0; axis < tensor.subscripts.size(); ++axis) {
    const Value &start = tensor.subscripts[axis].start;
    if (start.reg)
      return std::nullopt;
    element = element * static_cast<uint64_t>(global.shape[axis]) + start.constant.bits;
  }
  return static_cast<int64_t>(element * bitsOf(global.type) / 8);
}

bool mayShareLine(const Module &module, const TensorRef &a, const TensorRef &b) {
  if (!std::holds_alternative<GlobalId>(a.base) || !std::holds_alternative<GlobalId>(b.base))
    return true;
  if (a.base != b.base)
    return false;
  const std::optional<int64_t> first = constantOffsetOf(module, a);
  const std::optional<int64_t> second = constantOffsetOf(module, b);
  return !first || !second || *first / cacheLineBytes == *second / cacheLineBytes;
}

/// The instructions on some path from `head` to the backward branch at `tail`.
class PollLoop {
public:
  PollLoop(const Module &module, size_t head, size_t tail);

  /// In program order, with the bodies of functions in place of their calls.
  llvm::ArrayRef<CodeIndex> steps() const { return steps_; }
  PollKind classify(CodeIndex load) const;
  bool holds(size_t index) const {
    return index >= head_ && index - head_ < members_.size() && members_[index - head_];
  }

private:
  /// How a value depends on the iteration, for one candidate load.
  enum class Trait : uint8_t { Fixed, Loaded, Varying, Tested };
  using Traits = llvm::SmallDenseMap<Variable, Trait, 16>;

  const Instruction &at(size_t index) const { return module_.code[static_cast<CodeIndex>(index)]; }
  void addStep(size_t index, unsigned depth);
  bool leavesLoop(CodeIndex index) const;
  bool mayRefresh(const TensorRef &polled) const;
  static Trait traitOf(const Instruction &instruction, const Dataflow &flow, const Traits &traits);

  const Module &module_;
  size_t head_;
  std::vector<bool> members_;
  std::vector<CodeIndex> steps_;
};

PollLoop::PollLoop(const Module &module, size_t head, size_t tail)
    : module_(module), head_(head), members_(tail - head + 1) {
  members_.back() = true;
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t index = tail; index-- > head;) {
      // A branch back to the head closes another loop, so it does not lead to this tail.
      const std::optional<size_t> target = jumpTargetOf(at(index));
      if (!holds(index) && ((fallsThrough(at(index)) && holds(index + 1)) ||
                            (target && *target != head && holds(*target))))
        grew = members_[index - head] = true;
    }
  }
  for (size_t index = head; index <= tail; ++index)
    if (holds(index))
      addStep(index, 0);
}

void PollLoop::addStep(size_t index, unsigned depth) {
  steps_.push_back(static_cast<CodeIndex>(index));
  if (at(index).opcode != Opcode::Call || depth == maxInlinedCalls)
    return;
  size_t reach = 0;
  for (size_t next = indexOf(std::get<CodeIndex>(at(index).operands[0]));
       next < module_.code.size() && steps_.size() <= maxPollLoopSteps; ++next) {
    addStep(next, depth + 1);
    reach = std::max(reach, jumpTargetOf(at(next)).value_or(0));
    if (!fallsThrough(at(next)) && next >= reach)
      break;
  }
}

bool PollLoop::leavesLoop(CodeIndex index) const {
  const Instruction &branch = module_.code[index];
  return isConditionalBranch(branch) && holds(indexOf(index)) &&
         (!holds(*jumpTargetOf(branch)) || !holds(indexOf(index) + 1) ||
          (*jumpTargetOf(branch) == head_ && indexOf(index) + 1 < head_ + members_.size()));
}

bool PollLoop::mayRefresh(const TensorRef &polled) const {
  return llvm::any_of(steps_, [&](CodeIndex index) {
    const Instruction &step = module_.code[index];
    if (const auto target = step.word<Attribute::Target>();
        target == CacheTarget::Ub || target == CacheTarget::Atomic)
      return false;
    if (step.opcode == Opcode::Dcci)
      return mayShareLine(module_, *tensorOperandOf(step), polled);
    return step.opcode == Opcode::DcciEntire || step.opcode == Opcode::Dci ||
           infoOf(step.opcode).needs == Feature::Comm;
  });
}

PollLoop::Trait PollLoop::traitOf(const Instruction &instruction, const Dataflow &flow,
                                  const Traits &traits) {
  Trait trait = Trait::Fixed;
  for (const Variable input : flow.inputs)
    trait = std::max(trait, traits.lookup(input));
  // Once tested, a value may be combined with anything, such as a bound on the number of tries.
  const bool compares = instruction.opcode == Opcode::Cmp || isConditionalBranch(instruction);
  return compares && trait == Trait::Loaded ? Trait::Tested : trait;
}

PollKind PollLoop::classify(CodeIndex load) const {
  std::vector<Dataflow> flows;
  Traits traits;
  for (const CodeIndex index : steps_)
    for (const Variable output : flows.emplace_back(module_, module_.code[index]).outputs)
      traits[output] = Trait::Varying;

  // The first rounds settle what is computed in the loop but fixed; the last one judges.
  constexpr int rounds = 3;
  bool exits = false;
  for (int round = 1; round <= rounds; ++round) {
    for (size_t step = 0; step < steps_.size(); ++step) {
      const Instruction &instruction = module_.code[steps_[step]];
      Trait trait = traitOf(instruction, flows[step], traits);
      if (steps_[step] == load) {
        if (round == rounds && trait != Trait::Fixed)
          return PollKind::None;
        trait = Trait::Loaded;
      }
      exits |= round == rounds && trait == Trait::Tested && leavesLoop(steps_[step]);
      for (const Variable output : flows[step].outputs)
        traits[output] = trait;
    }
  }
  if (!exits)
    return PollKind::None;
  const Instruction &poll = module_.code[load];
  return poll.opcode == Opcode::Ldgm && !mayRefresh(*tensorOperandOf(poll)) ? PollKind::Unrefreshed
                                                                            : PollKind::Poll;
}

} // namespace

IdVector<CodeIndex, PollKind> findPolls(const Module &module) {
  IdVector<CodeIndex, PollKind> polls(module.code.size(), PollKind::None);
  if (llvm::none_of(module.code, isScalarLoad))
    return polls;

  std::vector<std::pair<size_t, size_t>> loops; // The length of each, and its head.
  for (const CodeIndex index : IdRange(module.code.nextId()))
    if (const std::optional<size_t> head = jumpTargetOf(module.code[index]);
        head && *head <= indexOf(index) && indexOf(index) - *head < maxPollLoopSteps)
      loops.emplace_back(indexOf(index) - *head, *head);
  llvm::sort(loops);

  // The tail of the last loop that a load was judged in. A loop that holds it is an outer one; any
  // other is one more way round, such as the idle path beside one that works. A load in a function
  // has an innermost loop for each caller.
  IdVector<CodeIndex, std::optional<size_t>> judgedAt(module.code.size(), std::nullopt);
  for (const auto &[length, head] : loops) {
    const PollLoop loop(module, head, head + length);
    for (const CodeIndex index : loop.steps()) {
      if (!isScalarLoad(module.code[index]) || polls[index] != PollKind::None ||
          (judgedAt[index] && loop.holds(*judgedAt[index])))
        continue;
      polls[index] = loop.classify(index);
      if (loop.holds(indexOf(index)))
        judgedAt[index] = head + length;
    }
  }
  return polls;
}

} // namespace ptovm
