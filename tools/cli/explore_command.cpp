#include "interp/explore/explore.h"
#include "interp/state/fault.h"
#include "isa/support/format.h"
#include "tools/cli/assumption_report.h"
#include "tools/cli/outcome_table.h"
#include "tools/cli/parallel_flags.h"
#include "tools/cli/prepared_run.h"

namespace ptovm {
namespace {

class ExploreCommand final : public Command {
public:
  void declare(OptionList &options) override {
    flags_.declare(options);
    options.number("--max-states", "Stop the search after this many states (default 1e6)",
                   search_.maxStates, 1);
    options.flag("--no-reduce", "Try every action in every state; slow, and finds no more",
                 unreduced_);
    options.number("--runs", "Do not search, but run N seeds", runs_, 1);
    options.add("--seed", "N", "The first seed of --runs (default 1)",
                [this](llvm::StringRef text) { firstSeed_ = parseCount(text); });
    parallel_.declare(options);
  }

  Verdict execute(Console &console) override {
    if (runs_ == 0 && (parallel_.shards > 1 || firstSeed_))
      throw Fault(Code::Input, "--seed and --shard choose among seeds, so they need --runs");
    if (runs_ > 0 && unreduced_)
      throw Fault(Code::Input, "--no-reduce changes the search, which --runs replaces");
    const PreparedRun prepared(flags_, console);
    chooseOperands(prepared);
    Exploration result = explore(prepared, console);
    flags_.addCommandsToRepeat(result.findings);
    prepared.requireUnchangedFiles();

    const Verdict verdict = verdictOf(result.findings);
    const SourceMap &sources = prepared.module().sources;
    if (verdict == Verdict::Invalid)
      throw Refusal(result.findings, sources);
    if (console.json) {
      writeJsonReport(console, verdict, result.findings, sources,
                      [&](llvm::json::OStream &json) { writeJson(json, result); });
      return verdict;
    }
    const OutcomeTable table(prepared.module(), operands_, flags_.shows.empty(), result.outcomes);
    for (const Outcome &outcome : result.outcomes) {
      table.printRow(console.out, outcome);
      if (!console.quiet)
        console.out << "    " << commandToReplay(outcome) << '\n';
    }
    table.printFooter(console.out);
    printFindings(console, result.findings, sources);
    if (!console.quiet) {
      printAssumptions(console, result.assumed);
      console.err << summaryOf(result) << '\n';
    }
    return verdict;
  }

private:
  void chooseOperands(const PreparedRun &prepared) {
    operands_ = prepared.shows();
    if (!operands_.empty())
      return;
    const Module &module = prepared.module();
    uint64_t elements = 0;
    for (TensorRef &operand : everyGlobal(module)) {
      const Global &global = module.globals[std::get<GlobalId>(operand.base)];
      elements += static_cast<uint64_t>(global.elementCount());
      std::string name = global.name;
      if (module.ranks > 1)
        name += formatText("@{}", operand.rank->constant.integer());
      operands_.push_back({std::move(name), std::move(operand)});
    }
    if (elements > search_.maxOutcomeElements)
      throw Fault(Code::Input,
                  formatText("the globals hold {} elements, and outcomes may hold {}", elements,
                             search_.maxOutcomeElements),
                  "name the part of GM to compare with --show");
  }

  Exploration explore(const PreparedRun &prepared, const Console &console) {
    ProgressLine progress(console);
    ExploreOptions options = search_;
    options.run = prepared.options();
    for (const ShownOperand &shown : operands_)
      options.shown.push_back(shown.operand);
    options.judgeEnd = [&](const Machine &machine) { return prepared.compare(machine); };
    options.reduce = !unreduced_;
    options.threads = parallel_.threadCount();
    options.onProgress = [&](const ExploreProgress &now) {
      progress.update([&] {
        return formatText("{}, {} to try, {}, {}", countOf(now.visited, runs_ ? "run" : "state"),
                          now.waiting, countOf(now.outcomes, "outcome"),
                          countOf(now.findings, "finding"));
      });
    };
    if (runs_ == 0)
      return exploreEverySchedule(prepared.program(), options);
    return sampleSchedules(prepared.program(), options,
                           {runs_, firstSeed_.value_or(1), parallel_.shard, parallel_.shards});
  }

  std::string commandToReplay(const Outcome &outcome) const {
    if (outcome.replay.kind == ScheduleSpec::Kind::Seeded)
      return flags_.commandToRepeat({"--seed", std::to_string(outcome.replay.seed)});
    return flags_.commandToRepeat({"--replay", toReplayToken(outcome.replay)});
  }

  void writeJson(llvm::json::OStream &json, const Exploration &result) const {
    json.attribute("complete", result.complete);
    json.attribute("states", result.states);
    if (runs_ > 0)
      json.attribute("runs", result.runs);
    writeJsonAssumptions(json, result.assumed);
    json.attributeArray("outcomes", [&] {
      for (const Outcome &outcome : result.outcomes)
        json.object([&] {
          std::vector<ShownValues> memory;
          memory.reserve(operands_.size());
          for (size_t operand = 0; operand < operands_.size(); ++operand)
            memory.push_back({operands_[operand].text, outcome.memory[operand]});
          json.attribute("end", endOf(outcome));
          writeJsonMemory(json, memory);
          json.attribute("replay", toReplayToken(outcome.replay));
          json.attribute("reproduce", jsonText(commandToReplay(outcome)));
        });
    });
  }

  std::string summaryOf(const Exploration &result) const {
    const bool checked = flags_.run.check || !result.findings.empty();
    return formatText("{}: {}, {}, {}",
                      runs_ > 0         ? "sampled, not complete"
                      : result.complete ? "complete"
                                        : "incomplete",
                      runs_ > 0 ? countOf(result.runs, "run") : countOf(result.states, "state"),
                      countOf(result.outcomes.size(), "outcome"),
                      checked ? countFindings(result.findings) : "checker off");
  }

  RunFlags flags_;
  ParallelFlags parallel_;
  ExploreOptions search_;
  bool unreduced_ = false;
  uint64_t runs_ = 0; ///< Zero for the search.
  std::optional<uint64_t> firstSeed_;
  std::vector<ShownOperand> operands_;
};

} // namespace

std::unique_ptr<Command> makeExploreCommand() { return std::make_unique<ExploreCommand>(); }

} // namespace ptovm
