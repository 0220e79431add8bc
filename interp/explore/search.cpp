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
#include "interp/explore/state_graph.h"
#include "interp/explore/tally.h"
#include "interp/explore/workers.h"
#include "interp/state/page.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Each core's causal past names every other core, so memory grows with the square of this.
constexpr size_t mostExploredCores = 512;

/// A generous guess at what one snapshot does not share with its parent.
int64_t guessSnapshotBytes(const Module &module) {
  int64_t bytes = 32 * 1024;
  for (const TileDecl &tile : module.tiles)
    bytes += tile.slotBytes() * tile.count;
  for (const Global &global : module.globals)
    bytes += std::min(global.elementCount() * bytesOf(global.type), pageBytes);
  return bytes;
}

size_t findingCountOf(const Position &position) {
  const Checker *checker = position.simulation().checker();
  return checker ? checker->findings().size() : 0;
}

class SearchPass {
public:
  SearchPass(std::shared_ptr<const Program> program, const Simulation &start,
             const ExploreOptions &options, const Contention &known, Workers &workers)
      : program_(std::move(program)), start_(start), options_(options), known_(known),
        workers_(workers), tally_(start.machine().module(), options),
        snapshotSize_(guessSnapshotBytes(start.machine().module())) {}

  /// Returns nothing if it found more contention, which makes this pass worthless.
  std::optional<Exploration> run();
  const Contention &found() const { return found_; }

private:
  using Snapshot = std::shared_ptr<const Position>;

  struct Branch {
    StateId from{};
    Choice choice;
    Snapshot snapshot; ///< Null if it was given up to save memory.
  };

  struct Arrival {
    Passage passage;
    Digest digest;
    Diagnostics findings;
    /// The rest is left empty for a state that an earlier batch met.
    Snapshot snapshot;
    std::vector<Choice> choices;
    std::optional<Ending> ending;
  };

  Position retrace(StateId state, Passage &passage) const;
  void follow(Branch &branch, Arrival &arrival) const;
  void inspect(Position position, size_t earlierFindings, Arrival &arrival) const;
  void merge(const Branch &branch, Arrival &arrival);
  void runBatch();
  ScheduleSpec replayOf(StateId state, const Digest &outcome) const;
  void reportEndlessState();

  std::shared_ptr<const Program> program_;
  const Simulation &start_;
  const ExploreOptions &options_;
  const Contention &known_;
  Workers &workers_;
  Tally tally_;
  int64_t snapshotSize_;

  struct FirstEnd {
    Outcome *outcome;
    StateId state;
    Digest digest;
  };
  StateGraph graph_;
  std::vector<Branch> stack_;
  size_t firstSnapshot_ = 0; ///< The branches below it have given theirs up.
  std::vector<FirstEnd> ends_;
  Contention found_;
  bool learnt_ = false;
  bool stopped_ = false;
};

Position SearchPass::retrace(StateId state, Passage &passage) const {
  Position position(start_, options_.reduce ? &known_ : nullptr, passage);
  for (const Choice &choice : graph_.pathTo(state))
    position.take(choice, passage);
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
    if (hasEnded(end))
      arrival.ending.emplace(end.machine(), options_.shown);
  } else if (findingCountOf(position) > earlierFindings) {
    arrival.findings = position.simulation().findings();
  }
  if (isNew) {
    arrival.choices = position.choices();
    arrival.snapshot = std::make_shared<const Position>(std::move(position));
  }
}

void SearchPass::follow(Branch &branch, Arrival &arrival) const {
  if (Passage unused; !branch.snapshot)
    branch.snapshot = std::make_shared<const Position>(retrace(branch.from, unused));
  Position position = *branch.snapshot;
  position.take(branch.choice, arrival.passage);
  inspect(std::move(position), findingCountOf(*branch.snapshot), arrival);
}

void SearchPass::merge(const Branch &branch, Arrival &arrival) {
  learnt_ |= found_.learn(arrival.passage.found);
  tally_.add(std::move(arrival.findings));
  for (const Choice &variant : arrival.passage.variants)
    stack_.push_back({branch.from, variant, branch.snapshot});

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
    for (const Choice &choice : llvm::reverse(arrival.choices))
      stack_.push_back({*state, choice, arrival.snapshot});
    if (arrival.ending) {
      const Digest digest = arrival.ending->digest;
      if (Outcome *outcome = tally_.add(std::move(*arrival.ending)))
        ends_.push_back({outcome, *state, digest});
      stopped_ = tally_.isFull();
    }
  }
  graph_.connect(branch.from, *state);
}

void SearchPass::runBatch() {
  // Small at first, so that a pass soon reaches the ends, where most is learnt.
  const int64_t affordable = std::clamp<int64_t>((int64_t{128} << 20) / snapshotSize_, 1, 512);
  const size_t count = std::min({stack_.size(), graph_.size() / 16 + 1, size_t(affordable)});
  const auto first = stack_.end() - static_cast<ptrdiff_t>(count);
  std::vector<Branch> branches(std::make_move_iterator(first),
                               std::make_move_iterator(stack_.end()));
  stack_.erase(first, stack_.end());
  firstSnapshot_ = std::min(firstSnapshot_, stack_.size());

  std::vector<Arrival> arrivals(count);
  workers_.run(count, [&](size_t index) { follow(branches[index], arrivals[index]); });
  for (size_t index = 0; index < count && !stopped_; ++index)
    merge(branches[index], arrivals[index]);

  const auto kept = static_cast<size_t>(options_.snapshotBytes / snapshotSize_);
  while (stack_.size() - firstSnapshot_ > kept)
    stack_[firstSnapshot_++].snapshot.reset();
}

// A replay is eager after its last action, so the shortest start that gives the outcome will do.
ScheduleSpec SearchPass::replayOf(StateId state, const Digest &outcome) const {
  Passage passage;
  const uint64_t steps = retrace(state, passage).simulation().machine().stepCount();
  for (const size_t length : {size_t{0}, passage.chosen}) {
    RunOptions run = options_.run;
    run.check = false;
    // Another schedule may never end.
    run.maxSteps = std::min(run.maxSteps, 2 * steps + turnQuantum);
    run.schedule = {ScheduleSpec::Kind::Replay, 0,
                    llvm::ArrayRef(passage.actions).take_front(length)};
    Simulation simulation(program_, run);
    simulation.run();
    if (hasEnded(simulation) && Ending(simulation.machine(), options_.shown).digest == outcome)
      return run.schedule;
  }
  return {ScheduleSpec::Kind::Replay, 0, std::move(passage.actions)};
}

void SearchPass::reportEndlessState() {
  if (graph_.findEndlessState())
    tally_.cutShort("some schedules never end: they reach a loop that keeps writing and that "
                    "nothing can leave",
                    "find the loop with run --max-steps N, under the lazy schedule or a seed");
}

std::optional<Exploration> SearchPass::run() {
  Arrival first;
  inspect(Position(start_, options_.reduce ? &known_ : nullptr, first.passage), 0, first);
  merge({}, first);
  while (!stack_.empty() && !stopped_ && !learnt_) {
    runBatch();
    if (options_.onProgress)
      options_.onProgress(tally_.progress(graph_.size(), stack_.size()));
  }
  if (learnt_ && !stopped_)
    return std::nullopt;

  stack_.clear();
  if (!stopped_)
    reportEndlessState();
  workers_.run(ends_.size(), [&](size_t index) {
    ends_[index].outcome->replay = replayOf(ends_[index].state, ends_[index].digest);
  });
  Exploration result = std::move(tally_).finish();
  result.states = graph_.size();
  return result;
}

} // namespace

Exploration exploreEverySchedule(std::shared_ptr<const Program> program,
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
  while (true) {
    SearchPass pass(program, start, options, known, workers);
    if (std::optional<Exploration> result = pass.run())
      return std::move(*result);
    known.learn(pass.found());
  }
}

} // namespace ptovm
