// A token that does not count the steps of SYNC rows gets them as they are needed. They change no
// value, so its own actions still decide the outcome, as far as those steps allow their order.
#include "interp/schedule/script.h"

#include "interp/state/fault.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A queued operation that can complete, and a library step if possible.
std::optional<Action> completionToGoOn(const Machine &machine, CoreId core) {
  llvm::SmallVector<Action, 8> pending;
  machine.listPending(core, pending);
  llvm::erase_if(pending, [](const Action &each) { return each.kind != Action::Kind::Complete; });
  for (const Action &each : pending)
    if (machine.core(core).findQueued(each.id)->isLibraryStep())
      return each;
  return pending.empty() ? std::nullopt : std::optional(pending.front());
}

/// Their inner steps follow the library more closely than version 1 counted them.
bool hasCompositeWork(const Module &module) {
  return llvm::any_of(module.code, [](const Instruction &instruction) {
    return instruction.has(Trait::Indexed | Trait::Stages | Trait::Produces | Trait::Consumes) ||
           instruction.opcode == Opcode::TPutAsync;
  });
}

} // namespace

void Script::closeTurn(const Machine &machine) {
  const std::optional<OpenTurn> turn = std::exchange(turn_, std::nullopt);
  if (!turn)
    return;
  if (machine.libraryStepCount() == turn->librarySteps) {
    ++played_;
  } else if (machine.core(turn->core).issued > turn->issued) {
    std::vector<uint64_t> &steps = uncounted_[turn->core];
    steps.push_back(turn->issued - steps.size());
  }
}

Action Script::renumbered(Action action) const {
  const auto steps = uncounted_.find(action.core);
  if (steps == uncounted_.end() || action.kind == Action::Kind::Issue)
    return action;
  const auto before = llvm::upper_bound(steps->second, indexOf(action.id)) - steps->second.begin();
  action.id = IssueId{indexOf(action.id) + static_cast<uint64_t>(before)};
  return action;
}

std::optional<Action> Script::play(const Machine &machine) {
  for (closeTurn(machine); played_ < actions_->size(); ++played_) {
    const Action action = renumbered((*actions_)[played_]);
    if (machine.isPossible(action)) {
      if (action.kind == Action::Kind::Issue && !countsLibrarySteps_)
        turn_ = {action.core, machine.libraryStepCount(), machine.core(action.core).issued};
      else
        ++played_;
      return action;
    }
    if (uncounted_.contains(action.core)) {
      const Core &core = machine.core(action.core);
      if (action.kind == Action::Kind::Complete && indexOf(action.id) < core.issued &&
          !core.findQueued(action.id))
        continue;
      if (const std::optional<Action> completion = completionToGoOn(machine, action.core))
        return completion;
    }
    if (!skipsImpossible_)
      skipsImpossible_ = !countsLibrarySteps_ && hasCompositeWork(machine.module());
    if (*skipsImpossible_)
      continue;
    throw Fault(
        Code::Input,
        formatText("choice {} of the replay token is not possible in this program", played_ + 1),
        "a token fits only the program, options and inputs that it was made with");
  }
  return std::nullopt;
}

} // namespace ptovm
