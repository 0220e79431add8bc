#include "interp/run/lost_lines.h"

#include "interp/run/expectations.h"
#include "interp/run/restored_module.h"
#include "interp/run/unwritten_results.h"
#include "isa/module/sync_steps.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr unsigned mostTrials = 128;
/// All trials together may take this many times the steps of the run, and `spareSteps` more: a run
/// that deadlocks has seen only the start of the program.
constexpr uint64_t stepFactor = 4;
constexpr uint64_t spareSteps = 500'000;
/// Of one flag, as when a macro that takes the pipes as arguments has lost a line.
constexpr unsigned mostLinesOfOneFlag = 8;
/// Once this many guesses pair the flag up, what is left is taken to be another fault.
constexpr unsigned enoughPairings = 3;

/// What the checker and the machine have said, before anything is allowed or expected.
Diagnostics symptomsOf(const Simulation &simulation) {
  const Machine &machine = simulation.machine();
  Diagnostics symptoms = simulation.checker()->findings();
  if (machine.status() == Machine::Status::Faulted)
    symptoms.push_back(machine.fault());
  if (machine.status() == Machine::Status::Finished) {
    llvm::append_range(symptoms, findUnwrittenResults(machine, *simulation.checker(),
                                                      simulation.options().results));
    llvm::append_range(symptoms, failedExpectations(machine));
  }
  return symptoms;
}

CodeIndex indexBeforeRestoring(const Module &restored, CodeIndex index, LocationId firstAdded) {
  return static_cast<CodeIndex>(
      std::count_if(restored.code.begin(), restored.code.begin() + static_cast<ptrdiff_t>(index),
                    [&](const Instruction &earlier) { return earlier.location < firstAdded; }));
}

/// What a run shows, in terms that hold for every version of the program.
struct Trial {
  struct OpenHalf {
    SyncStep missing;
    bool hasAnyId = false;

    bool mayBe(const OpenHalf &other) const {
      return sharePipes(missing, other.missing) &&
             (hasAnyId || other.hasAnyId || missing.id == other.missing.id);
    }
  };

  Trial(const Diagnostics &symptoms, const Module &module, LocationId firstAdded) {
    for (const Diagnostic &symptom : symptoms) {
      findings.insert(identityInTrials(symptom));
      errors += symptom.isError() ? 1U : 0U;
      for (const Unmatched &half : symptom.unmatched) {
        open.push_back({half.missing, hasVariableId(module.code[half.instruction])});
        if (module.code[half.instruction].location < firstAdded)
          unmatched.emplace_back(half).instruction =
              indexBeforeRestoring(module, half.instruction, firstAdded);
      }
      blamesAdded |= symptom.code != Code::Deadlock &&
                     llvm::any_of(symptom.sites,
                                  [&](const Site &site) { return site.location >= firstAdded; });
    }
  }

  bool leavesOpen(const OpenHalf &half) const {
    return llvm::any_of(open, [&](const OpenHalf &other) { return half.mayBe(other); });
  }

  std::set<FindingIdentity> findings;
  std::vector<OpenHalf> open;
  std::vector<Unmatched> unmatched; ///< Those of the old code, by their old indices.
  size_t errors = 0;
  bool blamesAdded = false;
};

class LostLineFinder {
public:
  explicit LostLineFinder(const Simulation &simulation)
      : module_(simulation.machine().module()), phrases_(simulation.machine().phrasebook()),
        options_(simulation.options()), symptoms_(symptomsOf(simulation)),
        current_(symptoms_, module_, module_.sources.locations.nextId()),
        stepsOfRun_(simulation.machine().stepCount()),
        stepsLeft_(stepFactor * stepsOfRun_ + spareSteps) {
    // The actions of a replay do not fit a program with more lines.
    if (options_.schedule.kind == ScheduleSpec::Kind::Replay)
      options_.schedule = {};
  }

  std::vector<LostLine> find() && {
    for (const Diagnostic &symptom : symptoms_)
      for (const Unmatched &unmatched : symptom.unmatched)
        pairUp(symptom, unmatched);
    keepWhatTheScheduleHides();
    return std::move(found_);
  }

private:
  struct Attempt {
    Restoration restoration;
    Trial trial;
  };

  /// Empty once the budget is spent. A trial goes at least as far as the run, or it would seem to
  /// cure what it never reached.
  /// One with more than `mostErrors` has failed, and stops there.
  std::optional<Trial> run(Module module, size_t mostErrors = SIZE_MAX) {
    if (trials_++ >= mostTrials || stepsLeft_ < stepsOfRun_)
      return std::nullopt;
    options_.maxSteps = 2 * stepsOfRun_ + spareSteps / 2;
    Simulation simulation(std::make_shared<const Program>(std::move(module)), options_);
    const Machine &machine = simulation.machine();
    const auto judge = [&](const Diagnostics &symptoms) {
      return Trial(symptoms, machine.module(), module_.sources.locations.nextId());
    };
    size_t seen = 0;
    simulation.run({}, [&] {
      const size_t count = simulation.checkerFindingCount();
      if (std::exchange(seen, count) == count)
        return true;
      const Trial soFar = judge(simulation.checker()->findings());
      return !soFar.blamesAdded && soFar.errors <= mostErrors;
    });
    stepsLeft_ -= std::min(stepsLeft_, machine.stepCount());
    return judge(symptomsOf(simulation));
  }

  /// The guess that leaves the fewest errors, among those that pair the flag up if any does.
  std::optional<Attempt> bestOf(llvm::ArrayRef<Restoration> guesses, const Trial::OpenHalf &half,
                                std::vector<Restoration> restored) {
    const auto scoreOf = [&](const Trial &trial) {
      return std::pair(trial.leavesOpen(half), trial.errors);
    };
    std::optional<Attempt> best;
    unsigned pairings = 0;
    restored.emplace_back();
    for (const Restoration &guess : guesses) {
      restored.back() = guess;
      std::optional<Trial> trial = run(withHalvesRestored(module_, restored));
      if (!trial)
        break;
      if (trial->blamesAdded || misplacesSignal(*trial, half))
        continue;
      pairings += trial->leavesOpen(half) ? 0U : 1U;
      if (!best || scoreOf(*trial) < scoreOf(best->trial))
        best = {guess, std::move(*trial)};
      if (best->trial.errors == 0 || pairings == enoughPairings)
        break;
    }
    return best;
  }

  /// Another core's code gives no hint of where a signal stood, so nothing may race after it.
  /// Nor may a core hang after a new set: it may not have reached the real signal, or the access
  /// that races.
  static bool misplacesSignal(const Trial &trial, const Trial::OpenHalf &half) {
    return sharePipes(half.missing, {.kind = SyncStep::Kind::SetCross}) &&
           llvm::any_of(llvm::make_first_range(trial.findings), [&](Code code) {
             return code == Code::CoreRace ||
                    (code == Code::Deadlock && half.missing.kind == SyncStep::Kind::SetCross);
           });
  }

  /// The half that is there, if it may be the mistake, as a first token too many is.
  std::vector<Removal> findSurplus(const Attempt &attempt, const Trial::OpenHalf &half) {
    const LocationId partner = module_.code[attempt.restoration.partner].location;
    const auto isPartner = [&](const Instruction &instruction) {
      return instruction.location == partner && idOperandOf(instruction);
    };
    Module without = withHalvesRestored(module_, restored_);
    std::ranges::replace_if(without.code, isPartner, Instruction{Opcode::Nop, 0, {}, {}, partner});
    const std::optional<Trial> trial = run(std::move(without), attempt.trial.errors);
    std::vector<Removal> surplus;
    if (trial && !trial->leavesOpen(half) && trial->errors <= attempt.trial.errors)
      for (const CodeIndex index : IdRange(module_.code.nextId()))
        if (isPartner(module_.code[index]))
          surplus.push_back({index});
    return surplus;
  }

  /// A loop that has its line back may still lack its first tokens or its last waits, and only now
  /// does a run show which.
  std::vector<Restoration> guessAtEdges(const Trial &trial, const Trial::OpenHalf &half) const {
    std::vector<Restoration> guesses;
    for (const Unmatched &left : trial.unmatched)
      if (half.mayBe({left.missing, hasVariableId(module_.code[left.instruction])}))
        llvm::copy_if(guessRestorations(module_, phrases_, left, symptoms_),
                      std::back_inserter(guesses), std::mem_fn(&Restoration::isAtEdge));
    return guesses;
  }

  /// Restores lines until the flag pairs up, and keeps them only if it then does.
  void pairUp(const Diagnostic &symptom, const Unmatched &unmatched) {
    const Trial::OpenHalf half{unmatched.missing,
                               hasVariableId(module_.code[unmatched.instruction])};
    if (!current_.leavesOpen(half) || trials_ >= mostTrials ||
        phrases_.fifoRuleFor(unmatched.instruction))
      return;
    std::vector<Restoration> guesses = guessRestorations(module_, phrases_, unmatched, symptoms_);
    std::vector<Restoration> restored = restored_;
    std::vector<Attempt> attempts;
    do {
      std::optional<Attempt> best = bestOf(guesses, half, restored);
      if (!best || attempts.size() == mostLinesOfOneFlag)
        return;
      restored.push_back(best->restoration);
      llvm::erase_if(guesses, [&](const Restoration &guess) {
        return guess.partner == best->restoration.partner;
      });
      if (!best->restoration.isAtEdge)
        llvm::append_range(guesses, guessAtEdges(best->trial, half));
      attempts.push_back(std::move(*best));
    } while (attempts.back().trial.leavesOpen(half));

    const std::vector<Removal> surplus =
        attempts.size() == 1 ? findSurplus(attempts.front(), half) : std::vector<Removal>();
    restored_ = std::move(restored);
    for (Attempt &attempt : attempts) {
      LostLine line{std::move(attempt.restoration), symptom, {}, surplus};
      std::ranges::set_difference(current_.findings, attempt.trial.findings,
                                  std::inserter(line.cured, line.cured.end()));
      current_ = std::move(attempt.trial);
      found_.push_back(std::move(line));
    }
    // A trial can deadlock on another fault, and so miss what a later one meets again.
    for (LostLine &line : found_)
      std::erase_if(line.cured,
                    [&](const auto &cured) { return current_.findings.contains(cured); });
  }

  /// The run may have had another schedule than the trials, as in a search. What does not show
  /// under theirs even with nothing restored has not been seen to be cured.
  void keepWhatTheScheduleHides() {
    std::optional<Trial> control;
    for (LostLine &line : found_)
      std::erase_if(line.cured, [&](const FindingIdentity &cured) {
        if (cured.first == Code::PipeRace || cured.first == Code::FlagMisuse ||
            cured == identityInTrials(line.symptom))
          return false;
        if (!control) {
          trials_ = 0;
          stepsLeft_ = stepsOfRun_;
          control = run(module_);
        }
        return !control->findings.contains(cured);
      });
  }

  const Module &module_;
  Phrasebook phrases_;
  RunOptions options_;
  Diagnostics symptoms_;
  Trial current_; ///< With all of `restored_`.
  std::vector<Restoration> restored_;
  std::vector<LostLine> found_;
  uint64_t stepsOfRun_;
  uint64_t stepsLeft_;
  unsigned trials_ = 0;
};

} // namespace

FindingIdentity identityInTrials(const Diagnostic &finding) {
  return finding.code == Code::Deadlock ? FindingIdentity{Code::Deadlock, {}} : identityOf(finding);
}

std::vector<LostLine> findLostLines(const Simulation &simulation) {
  return LostLineFinder(simulation).find();
}

} // namespace ptovm
