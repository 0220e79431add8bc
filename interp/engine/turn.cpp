// A core's turn: register instructions, then one step of the instruction that follows them.
#include "interp/engine/issue/issue.h"
#include "interp/engine/readiness.h"

namespace ptovm {
namespace {

void dispatchIssue(Issue &issue) {
  switch (issue.instruction.opcode) {
#define ISSUE_INSN(id, ...)                                                                        \
  case Opcode::id:                                                                                 \
    return issue##id(issue);
#include "isa/table/instructions.def"
  case Opcode::MGather:
  case Opcode::MScatter:
    return issueIndexedAccess(issue);
  default:
    issueWork(issue);
  }
}

/// Plans the flag operations of `wait=` or `record=`.
void planEvents(Transition &transition, const Instruction &instruction, Attribute which) {
  for (const AttributeValue &entry : instruction.attributes) {
    if (entry.attribute != which)
      continue;
    const Issue issue(transition);
    const EventDecl &event = issue.module.events[std::get<EventId>(entry.value)];
    const PipeFlag flag = flagOf(issue, event.from, event.to, event.id);
    if (which == Attribute::Wait)
      issue.waitFlag(flag);
    else
      issue.setFlag(flag);
  }
}

} // namespace

bool Transition::takeTurn(uint32_t budget, bool isLastPiece) {
  if (!core.sequence.started)
    budget = runRegisterInstructions(budget);
  if (core.spin.parked)
    return true;
  if (budget > 0) {
    stepInstruction();
    return true;
  }
  // A loop of register instructions alone is looked at only here, which costs it nothing.
  if (isLastPiece)
    lookForSpin();
  return isLastPiece;
}

void Transition::plan() {
  Sequence &sequence = core.sequence;
  sequence.continues = false;
  Issue issue(*this);
  dispatchIssue(issue);
  if (!sequence.continues && !issue.instruction.attributes.empty())
    planEvents(*this, issue.instruction, Attribute::Record);
  std::ranges::reverse(sequence.steps);
}

void Transition::stepInstruction() {
  Sequence &sequence = core.sequence;
  if (sequence.started) {
    ++machine_.innerSteps_;
  } else {
    const Instruction &instruction = program.module().code[core.frame.pc];
    machine_.instructions_ += instruction.opcode == Opcode::Halt ? 0 : 1;
    sequence.started = sequence.continues = true;
    emit(event::Issued{origin()});
    if (!instruction.attributes.empty()) {
      planEvents(*this, instruction, Attribute::Wait);
      std::ranges::reverse(sequence.steps);
    }
  }
  if (sequence.steps.empty())
    plan();
  if (!sequence.steps.empty() && mayTake(program.profile(), core, sequence.steps.back())) {
    Step step = std::move(sequence.steps.back());
    sequence.steps.pop_back();
    const bool polls = step.kind == Step::Kind::Poll || step.kind == Step::Kind::BypassPoll;
    take(std::move(step));
    // The comparison belongs to the load: a write that lands between them must not be missed.
    if (polls)
      plan();
  }
  if (!sequence.steps.empty() || sequence.continues)
    return;
  sequence.started = false;
  sequence.cursor = sequence.polled = sequence.target = 0;
  if (core.status == Core::Status::Running)
    core.frame.pc = following(core.frame.pc);
}

void Transition::take(Step step) {
  inner_ = step.inner;
  machine_.librarySteps_ += step.op.isLibraryStep() ? 1U : 0U;
  switch (step.kind) {
  case Step::Kind::Enqueue:
    return enqueue(std::move(step.op));
  case Step::Kind::DrainPipes:
    return emit(event::PipesDrained{origin(), releases_ ? releases_->passDrain(core.id)
                                                        : llvm::ArrayRef<OpName>()});
  case Step::Kind::Fence:
    return emit(event::Fenced{origin(), step.domain});
  case Step::Kind::CleanLine:
    return cleanLine(step.address);
  case Step::Kind::CleanAll:
    return emptyCache(false, false);
  case Step::Kind::CachedStore:
    return cachedStore(step.address, step.value);
  case Step::Kind::PostAddend:
    return postAddend(step.address, step.value);
  case Step::Kind::Poll:
    cleanLine(step.address);
    core.sequence.polled = cachedLoad(step.address, ElementType::I32).integer();
    return;
  case Step::Kind::BypassPoll:
    core.sequence.polled = bypassLoad(step.address, ElementType::I32).integer();
    return;
  }
}

void Transition::halt() {
  if (const ExitPolicy policy = machine.kernel().exit; policy != ExitPolicy::Keep)
    emptyCache(policy == ExitPolicy::Discard, true);
  core.status = Core::Status::Halted;
  emit(event::Halted{origin()});
}

} // namespace ptovm
