// Takes the synchronisation out of each correct program in programs/, one piece at a time. Whenever
// a schedule then changes the result, the checker must say so in one default run.
#include "interp/explore/workers.h"
#include "isa/support/format.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"
#include "tools/cli/command.h"
#include "tools/golden/golden_file.h"
#include "tools/golden/golden_suite.h"
#include "tools/session/prepared_run.h"
#include "tools/support/option_parser.h"

#include <doctest/doctest.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include <map>
#include <set>

namespace ptovm::test {
namespace {

constexpr uint64_t seedsForEachMutant = 8;

/// A whole instruction, or with `flag` only its `wait=` or `record=` of that flag.
struct Deletion {
  CodeIndex instruction{};
  std::optional<size_t> flag;

  auto operator<=>(const Deletion &) const = default;
};
using Mutation = std::set<Deletion>;

/// Notes which instructions of a run synchronise, and which sets and waits meet in it.
class SyncSurvey final : public Observer {
public:
  void observe(const Machine &machine, const Event &happened) override {
    const auto opcodeAt = [&](CodeIndex index) { return machine.module().code[index].opcode; };
    if (const auto *issued = std::get_if<event::Issued>(&happened);
        issued && llvm::is_contained({Opcode::PipeBarrier, Opcode::SyncAll, Opcode::Dsb,
                                      Opcode::Dcci, Opcode::DcciEntire},
                                     opcodeAt(issued->origin.instruction)))
      singles_.insert(issued->origin.instruction);

    const auto *enqueued = std::get_if<event::Enqueued>(&happened);
    if (!enqueued || enqueued->op.inner)
      return;
    const PipeOp &op = enqueued->op;
    if (op.kind != PipeOp::Kind::SetFlag && op.kind != PipeOp::Kind::WaitFlag)
      return;
    Deletion deletion{op.instruction};
    if (!llvm::is_contained({Opcode::SetFlag, Opcode::WaitFlag}, opcodeAt(op.instruction)))
      deletion.flag = op.flag.index();
    Uses &uses = flags_[{enqueued->core, op.flag.index()}];
    (op.kind == PipeOp::Kind::SetFlag ? uses.sets : uses.waits).push_back(deletion);
  }

  /// A flag's piece is every set and wait that meet, directly or through others, so that what is
  /// left still pairs up. In straight code that is one of each.
  std::vector<Mutation> mutations() const {
    std::vector<Mutation> pieces;
    for (const auto &[flag, uses] : flags_)
      for (size_t use = 0; use < std::min(uses.sets.size(), uses.waits.size()); ++use) {
        Mutation piece = {uses.sets[use], uses.waits[use]};
        llvm::erase_if(pieces, [&](const Mutation &other) {
          const bool meets =
              llvm::any_of(other, [&](const Deletion &member) { return piece.contains(member); });
          if (meets)
            piece.insert(other.begin(), other.end());
          return meets;
        });
        pieces.push_back(std::move(piece));
      }
    for (const CodeIndex single : singles_)
      pieces.push_back({{single}});
    return pieces;
  }

private:
  struct Uses {
    std::vector<Deletion> sets;
    std::vector<Deletion> waits;
  };
  std::map<std::pair<CoreId, size_t>, Uses> flags_;
  std::set<CodeIndex> singles_;
};

std::shared_ptr<const Program> mutate(Module module, const Mutation &mutation) {
  for (const Deletion &deletion : mutation) {
    Instruction &instruction = module.code[deletion.instruction];
    const auto isTheFlag = [&](const Operand &operand) {
      const auto *id = std::get_if<EventId>(&operand);
      if (!id)
        return false;
      const EventDecl &declared = module.events[*id];
      return PipeFlag{declared.from, declared.to, declared.id}.index() == deletion.flag;
    };
    llvm::erase_if(instruction.operands, isTheFlag);
    llvm::erase_if(instruction.attributes,
                   [&](const AttributeValue &option) { return isTheFlag(option.value); });
    if (!deletion.flag || (instruction.opcode == Opcode::TSync && instruction.operands.empty()))
      instruction = {Opcode::Nop, 0, {}, {}, instruction.location};
  }
  return std::make_shared<const Program>(std::move(module));
}

struct MutationSubject {
  std::string path;
  std::shared_ptr<const Program> program;
  RunOptions options;
  std::vector<Mutation> mutations;
  /// Empty if the schedule decides it, as it does with sums of floats. `.expect` then has to do.
  std::optional<Digest> result;
};

/// Runs it unchecked. The result is empty after a fault or a failed `.expect`.
std::optional<Digest> resultOf(const std::shared_ptr<const Program> &program, RunOptions options,
                               uint64_t seedOrLazy) {
  options.check = false;
  options.schedule = lazyOrSeeded(seedOrLazy);
  const Simulation simulation = runProgram(program, options);
  if (verdictOf(simulation.findings()) != Verdict::Ok)
    return std::nullopt;
  Hasher hasher;
  simulation.machine().memory().hash(hasher);
  return hasher.finish();
}

/// The first run of a golden file that is meant to be free of findings.
std::optional<MutationSubject> loadSubject(const std::string &path) {
  std::vector<GoldenFile::Invocation> invocations = GoldenFile(contentsOf(path)).invocations();
  llvm::erase_if(invocations, [](const auto &invocation) { return invocation.command != "run"; });
  if (invocations.empty())
    invocations.emplace_back();
  for (GoldenFile::Invocation &invocation : invocations) {
    Console console{llvm::nulls(), llvm::nulls(), std::nullopt,
                    llvm::sys::path::parent_path(path).str()};
    ProgramRequest program;
    RunRequest request;
    OptionList options;
    addProgramOptions(options, program, request, RunScope::SingleRun);
    invocation.options.insert(invocation.options.begin(), path);
    parseOptions(options, invocation.options, "run");
    const PreparedRun prepared({program, console}, request, console);
    if (!prepared.module().expectedFindings.empty())
      continue;

    MutationSubject subject{path, prepared.program(), prepared.options()};
    subject.options.schedule = {};
    SyncSurvey survey;
    Simulation simulation(subject.program, subject.options, {&survey});
    simulation.run({&survey});
    INFO(path);
    CHECK(verdictOf(simulation.findings()) == Verdict::Ok);
    subject.mutations = survey.mutations();
    subject.options.maxSteps = 100 * simulation.machine().instructionCount() + 100'000;
    subject.result = resultOf(subject.program, subject.options, 0);
    for (uint64_t seed = 1; seed <= seedsForEachMutant && subject.result; ++seed)
      if (resultOf(subject.program, subject.options, seed) != subject.result)
        subject.result.reset();
    return subject;
  }
  return std::nullopt;
}

enum class MutantFate : uint8_t { ReportedAndChanged, Reported, Harmless, Missed };

MutantFate judgeMutant(const MutationSubject &subject, const Mutation &mutation) {
  const std::shared_ptr<const Program> mutant = mutate(subject.program->module(), mutation);
  const auto changes = [&](uint64_t seedOrLazy) {
    const std::optional<Digest> result = resultOf(mutant, subject.options, seedOrLazy);
    return !result || (subject.result && result != subject.result);
  };
  const Simulation simulation = runProgram(mutant, subject.options);
  if (llvm::any_of(simulation.findings(), [](const Diagnostic &finding) {
        return finding.isError() && finding.code != Code::Expect;
      }))
    return changes(0) ? MutantFate::ReportedAndChanged : MutantFate::Reported;
  for (uint64_t seedOrLazy = 0; seedOrLazy <= seedsForEachMutant; ++seedOrLazy)
    if (changes(seedOrLazy))
      return MutantFate::Missed;
  return MutantFate::Harmless;
}

std::string describeMutation(const MutationSubject &subject, const Mutation &mutation) {
  const Module &module = subject.program->module();
  std::string text = subject.path + " without";
  for (const Deletion &deletion : mutation) {
    const LocationId location = module.code[deletion.instruction].location;
    text += formatText(" [line {}: {}]",
                       module.sources.locations[module.sources.outermost(location)].line,
                       llvm::StringRef(module.sources.locations[location].lineText).trim());
  }
  return text;
}

std::vector<MutationSubject> findSubjects() {
  std::vector<MutationSubject> subjects;
  for (const std::string &path : findGoldenTests({sourcePath("programs")}))
    if (std::optional<MutationSubject> subject = loadSubject(path))
      subjects.push_back(std::move(*subject));
  return subjects;
}

TEST_CASE("mutation: one default run reports each deletion that changes a result") {
  const std::vector<MutationSubject> subjects = findSubjects();
  std::vector<std::pair<const MutationSubject *, const Mutation *>> mutants;
  for (const MutationSubject &subject : subjects)
    for (const Mutation &mutation : subject.mutations)
      mutants.emplace_back(&subject, &mutation);

  std::vector<MutantFate> fates(mutants.size());
  Workers(llvm::hardware_concurrency().compute_thread_count()).run(fates.size(), [&](size_t index) {
    fates[index] = judgeMutant(*mutants[index].first, *mutants[index].second);
  });
  for (size_t index = 0; index < fates.size(); ++index)
    if (fates[index] == MutantFate::Missed)
      FAIL_CHECK(describeMutation(*mutants[index].first, *mutants[index].second));

  const auto countOfFate = [&](MutantFate fate) { return llvm::count(fates, fate); };
  MESSAGE(
      formatText("{} programs, {} mutants: {} reported (lazy changes the result of {}), {} "
                 "unreported with the same result under lazy and {} seeds, {} missed",
                 subjects.size(), fates.size(),
                 countOfFate(MutantFate::Reported) + countOfFate(MutantFate::ReportedAndChanged),
                 countOfFate(MutantFate::ReportedAndChanged), countOfFate(MutantFate::Harmless),
                 seedsForEachMutant, countOfFate(MutantFate::Missed)));
  CHECK(countOfFate(MutantFate::ReportedAndChanged) > 0);
}

} // namespace
} // namespace ptovm::test
