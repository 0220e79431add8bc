#include "tools/session/exploration.h"

#include "interp/debug/wrong_elements.h"
#include "interp/state/fault.h"
#include "isa/diag/refusal.h"

namespace ptovm {
namespace {

std::vector<ShownOperand> operandsForEveryGlobal(const Module &module, uint64_t mostElements) {
  std::vector<ShownOperand> operands;
  uint64_t elements = 0;
  for (TensorRef &operand : everyGlobal(module)) {
    const Global &global = module.globals[std::get<GlobalId>(operand.base)];
    elements += static_cast<uint64_t>(global.elementCount());
    std::string name = global.name;
    if (module.ranks > 1)
      name += formatText("@{}", operand.rank->constant.integer());
    operands.push_back({std::move(name), std::move(operand)});
  }
  if (elements > mostElements)
    throw Fault(Code::Input,
                formatText("the globals hold {} elements, and outcomes may hold {}", elements,
                           mostElements),
                "name the part of GM to compare with --show");
  return operands;
}

Exploration searchOrSample(const PreparedRun &prepared, const ExploreRequest &request,
                           const ExploreOptions &options) {
  constexpr size_t mostRetracedOutcomes = 8;
  try {
    Exploration result =
        request.runs == 0
            ? exploreEverySchedule(prepared.program(), options)
            : sampleSchedules(prepared.program(), options,
                              {request.runs, request.firstSeed.value_or(1),
                               request.parallelism.shard, request.parallelism.shards});
    std::vector<ScheduleSpec> schedules;
    for (const Outcome &outcome : llvm::ArrayRef(result.outcomes).take_front(mostRetracedOutcomes))
      schedules.push_back(outcome.replay);
    explainWrongElements(result.findings, prepared.program(), options.run, schedules);
    return result;
  } catch (const Cancelled &) {
    return {.findings = {Cancelled::finding()}};
  }
}

void refuseExclusiveOptions(const ExploreRequest &request) {
  if (request.runs == 0 && (request.parallelism.shards > 1 || request.firstSeed))
    throw Fault(Code::Input, "--seed and --shard choose among seeds, so they need --runs");
  if (request.runs > 0 && request.isUnreduced)
    throw Fault(Code::Input, "--no-reduce changes the search, which --runs replaces");
}

} // namespace

void addExploreOptions(OptionList &options, ExploreRequest &request) {
  options.number("--max-states", "Stop the search after this many states (default 1e6)",
                 request.maxStates, 1);
  options.toggle("--no-reduce", "Try every action in every state; slow, and finds no more",
                 request.isUnreduced);
  options.number("--runs", "Do not search, but run N seeds", request.runs, 1);
  options.add("--seed", "N", "The first seed of --runs (default 1)",
              [&request](llvm::StringRef text) { request.firstSeed = parseCount(text); });
  request.parallelism.declare(options);
}

ExploreResult explorePrepared(const PreparedRun &prepared, const ExploreRequest &request,
                              std::function<void(const ExploreProgress &)> onProgress) {
  refuseExclusiveOptions(request);
  ExploreOptions options{
      .run = prepared.options(),
      .judgeEnd = [&](const Machine &machine) { return prepared.compare(machine); },
      .maxStates = request.maxStates,
      .reduce = !request.isUnreduced,
      .threads = request.parallelism.threads,
      .onProgress = std::move(onProgress)};
  std::vector<ShownOperand> operands = prepared.shows();
  if (operands.empty())
    operands = operandsForEveryGlobal(prepared.module(), options.maxOutcomeElements);
  for (const ShownOperand &shown : operands)
    options.shown.push_back(shown.operand);

  ExploreResult result{searchOrSample(prepared, request, options), std::move(operands)};
  prepared.phrasebook().reword(result.findings);
  prepared.request().addCommandsToRepeat(result.findings);
  prepared.requireUnchangedFiles();
  if (verdictOf(result.findings) == Verdict::Invalid)
    throw Refusal(std::move(result.findings), prepared.module().sources);
  return result;
}

std::vector<ShownValues> ExploreResult::memoryOf(const Outcome &outcome) const {
  std::vector<ShownValues> memory;
  memory.reserve(operands.size());
  for (const auto &[operand, values] : llvm::zip_equal(operands, outcome.memory))
    memory.push_back({operand.text, values});
  return memory;
}

llvm::StringRef endOf(const Outcome &outcome) {
  return outcome.fault ? llvm::StringRef(infoOf(*outcome.fault).name) : "halted";
}

} // namespace ptovm
