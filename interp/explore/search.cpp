// The search over every schedule.
//
// It starts out believing that no order matters, and so follows one run. Wherever the race finder
// shows two actions that could have come in the other order with another result, their sites become
// choices and the search starts again. A pass that learns nothing is complete: take any schedule
// and its first race outside the choices; the actions before that race commute into a run of the
// pass, which would have met it.
//
// A pass goes depth first, a batch of choices at a time. Threads only follow the choices of a
// batch. The results are merged in order, so the states and their numbers never depend on timing.
#include "interp/explore/frontier.h"
#include "interp/explore/tally.h"
#include "interp/state/page.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

/// Each core's causal past names every other core, so memory grows with the square of this.
constexpr size_t mostExploredCores = 512;

/// A generous guess at what one snapshot does not share with its parent.
int64_t guessSnapshotBytes(const Machine &machine) {
  const Module &module = machine.module();
  const auto cores = static_cast<int64_t>(indexOf(machine.coreCount()));
  int64_t ofCore = 16 * 1024 + 64 * cores + machine.program().initialFrame().fixedBytes();
  for (const TileDecl &tile : module.tiles)
    ofCore += tile.slotBytes() * tile.count;
  int64_t bytes = 16 * 1024 + cores * ofCore;
  for (const Global &global : module.globals)
    bytes += std::min(global.elementCount() * bytesOf(global.type), pageBytes);
  return bytes;
}

class SearchPass {
public:
  SearchPass(std::shared_ptr<const Program> program, const Simulation &start,
             const ExploreOptions &options, const Contention &known, Workers &workers)
      : program_(std::move(program)), start_(start), options_(options), known_(known),
        workers_(workers), tally_(start.machine().module(), options),
        snapshotSize_(guessSnapshotBytes(start.machine())),
        frontier_(static_cast<size_t>(options.snapshotBytes / snapshotSize_)) {}

  /// Returns nothing if it found more contention. It then leaves what it has met in `earlier`,
  /// which counts only if a later pass is cut short.
  std::optional<Exploration> run(Tally &earlier);
  const Contention &found() const { return found_; }

private:
  struct Arrival {
    Passage passage;
    Digest digest;
    Diagnostics findings;
    /// The rest is left empty for a state that an earlier batch met.
    Snapshot snapshot;
    std::vector<Choice> choices;
    std::optional<Ending> ending;
  };

  struct FirstEnd {
    Outcome *outcome;
    StateId state;
    Digest digest;
  };

  Position firstPosition(Passage &passage) const {
    return {start_, options_.reduce ? &known_ : nullptr, passage};
  }
  Position retrace(StateId state, Passage *whole = nullptr) const;
  void follow(const Branch &branch, Arrival &arrival) const;
  void inspect(Position position, size_t earlierFindings, Arrival &arrival) const;
  void merge(const Branch &branch, Arrival &arrival);
  void runBatch();
  std::optional<Digest> outcomeOf(const ScheduleSpec &schedule) const;
  ScheduleSpec replayOf(const FirstEnd &end) const;
  void findReplays();
  void reportEndlessState();

  std::shared_ptr<const Program> program_;
  const Simulation &start_;
  const ExploreOptions &options_;
  const Contention &known_;
  Workers &workers_;
  Tally tally_;
  int64_t snapshotSize_;

  StateGraph graph_;
  Frontier frontier_;
  std::vector<FirstEnd> ends_;
  uint64_t longestRun_ = 0; ///< The steps to any of them.
  Contention found_;
  bool learnt_ = false;
  bool stopped_ = false;
};

Position SearchPass::retrace(StateId state, Passage *whole) const {
  Passage stretch;
  Passage &passage = whole ? *whole : stretch;
  Position position = firstPosition(passage);
  for (const Choice &choice : graph_.pathTo(state)) {
    stretch = {};
    position.take(choice, passage);
  }
  return position;
}

void SearchPass::inspect(Position position, size_t earlierFindings, Arrival &arrival) const {
  arrival.passage.actions = {};
  arrival.digest = position.digest();
  const bool isNew = !graph_.find(arrival.digest);
  const bool isEnd = position.isDeadlocked() || !position.simulation().isRunning();
  // Findings are no part of a state, so a new way into a known one may bring its own.
  if (isNew && isEnd) {
    Simulation end = position.simulation();
    if (position.isDeadlocked())
      end.drive([](Machine &machine, Observers all) { machine.declareDeadlock(all); });
    arrival.findings = findingsAtEnd(end, options_);
    if (end.hasEnded())
      arrival.ending.emplace(end, options_.shown);
  } else if (position.simulation().checkerFindingCount() > earlierFindings) {
    arrival.findings = position.simulation().findings();
  }
  if (isNew) {
    arrival.choices = position.choices();
    arrival.snapshot = std::make_shared<const Position>(std::move(position));
  }
}

void SearchPass::follow(const Branch &branch, Arrival &arrival) const {
  Position position = *branch.snapshot;
  position.take(branch.choice, arrival.passage);
  inspect(std::move(position), branch.snapshot->simulation().checkerFindingCount(), arrival);
}

void SearchPass::merge(const Branch &branch, Arrival &arrival) {
  learnt_ |= found_.learn(arrival.passage.found);
  tally_.add(std::move(arrival.findings));
  for (const Choice &variant : arrival.passage.variants)
    frontier_.addVariant({branch.from, variant, branch.snapshot});

  std::optional<StateId> state = graph_.find(arrival.digest);
  if (!state && graph_.size() >= std::min<uint64_t>(options_.maxStates, UINT32_MAX)) {
    stopped_ = true;
    tally_.cutShort(
        formatText("the search stopped at {} states, with schedules left out", graph_.size()),
        "raise --max-states, or sample schedules with --runs N");
    return;
  }
  if (!state) {
    const bool isEnd = arrival.ending || arrival.choices.empty();
    state = graph_.add(arrival.digest, branch.from, branch.choice, isEnd);
    frontier_.add(*state, std::move(arrival.snapshot), std::move(arrival.choices));
    if (arrival.ending) {
      if (Outcome *outcome = tally_.add(*arrival.ending)) {
        ends_.push_back({outcome, *state, arrival.ending->digest});
        longestRun_ = std::max(longestRun_, arrival.ending->machine.stepCount());
      }
      stopped_ = tally_.isFull();
    }
  }
  graph_.connect(branch.from, *state);
}

void SearchPass::runBatch() {
  // Small at first, so that a pass soon reaches the ends, where most is learnt.
  const int64_t affordable = std::clamp<int64_t>((int64_t{128} << 20) / snapshotSize_, 1, 512);
  const size_t count = std::min({frontier_.size(), graph_.size() / 16 + 1, size_t(affordable)});
  const std::vector<Branch> branches =
      frontier_.take(count, workers_, [&](StateId state) { return retrace(state); });
  std::vector<Arrival> arrivals(count);
  workers_.run(count, [&](size_t index) { follow(branches[index], arrivals[index]); });
  for (size_t index = 0; index < count && !stopped_; ++index)
    merge(branches[index], arrivals[index]);
}

std::optional<Digest> SearchPass::outcomeOf(const ScheduleSpec &schedule) const {
  RunOptions run = options_.run;
  run.schedule = schedule;
  run.check = false;
  // This schedule may never end.
  run.maxSteps = std::min(run.maxSteps, 2 * longestRun_ + turnQuantum);
  Simulation simulation(program_, run);
  simulation.run();
  if (!simulation.hasEnded())
    return std::nullopt;
  return Ending(simulation, options_.shown).digest;
}

// A replay is eager after its last action, so it can mostly stop at the last choice.
ScheduleSpec SearchPass::replayOf(const FirstEnd &end) const {
  Passage passage;
  const Position last = retrace(end.state, &passage);
  ScheduleSpec replay{ScheduleSpec::Kind::Replay, 0,
                      llvm::ArrayRef(passage.actions).take_front(passage.chosen)};
  const Machine &machine = last.simulation().machine();
  replay.countsLibrarySteps = machine.libraryStepCount() > 0 ||
                              llvm::any_of(machine.module().code, [](const Instruction &each) {
                                return each.has(Trait::Indexed);
                              });
  if (outcomeOf(replay) != end.digest)
    replay.actions = std::move(passage.actions);
  return replay;
}

void SearchPass::findReplays() {
  const std::optional<Digest> eager = ends_.empty() ? std::nullopt : outcomeOf({});
  workers_.run(ends_.size(), [&](size_t index) {
    if (const FirstEnd &end = ends_[index]; end.digest != eager)
      end.outcome->replay = replayOf(end);
  });
}

void SearchPass::reportEndlessState() {
  if (graph_.hasEndlessState())
    tally_.cutShort("some schedules never end: they reach a loop that keeps writing and that "
                    "nothing can leave",
                    "find the loop with run --max-steps N, under the lazy schedule or a seed");
}

std::optional<Exploration> SearchPass::run(Tally &earlier) {
  Arrival first;
  inspect(firstPosition(first.passage), 0, first);
  merge({}, first);
  tally_.add(start_.findings()); // The assembler's warnings, even if no run reaches its end.
  while (frontier_.size() > 0 && !stopped_ && !learnt_) {
    runBatch();
    if (options_.onProgress)
      options_.onProgress(tally_.progress(graph_.size(), frontier_.size()));
  }
  frontier_ = Frontier(0);
  findReplays();
  if (learnt_ && !stopped_) {
    earlier.takeOver(tally_);
    return std::nullopt;
  }

  if (stopped_)
    tally_.takeOver(earlier);
  else
    reportEndlessState();
  Exploration result = std::move(tally_).finish();
  result.states = graph_.size();
  return result;
}

} // namespace

Exploration exploreEverySchedule(const std::shared_ptr<const Program> &program,
                                 const ExploreOptions &options) {
  RunOptions run = options.run;
  run.schedule = {};
  const Simulation start(program, run);
  if (const size_t cores = indexOf(start.machine().coreCount()); cores > mostExploredCores) {
    Tally tally(program->module(), options);
    tally.cutShort(formatText("the program has {} cores, and the search takes at most {}", cores,
                              mostExploredCores),
                   "sample schedules with --runs N");
    return std::move(tally).finish();
  }

  Workers workers(options.threads);
  Contention known;
  Tally earlier(program->module(), options);
  while (true) {
    SearchPass pass(program, start, options, known, workers);
    if (std::optional<Exploration> result = pass.run(earlier))
      return std::move(*result);
    known.learn(pass.found());
  }
}

} // namespace ptovm
