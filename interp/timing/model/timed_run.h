// A run that is paced by a card's clock. It is a schedule: each of the machine's actions is taken
// at the cycle at which the card would take it. What may happen is the machine's to say, so locks,
// polls and queues behave as they would at that pace, and nothing is kept of a step that has ended.
#pragma once

#include "interp/run/simulation.h"
#include "interp/state/random.h"
#include "interp/timing/model/alarm_queue.h"
#include "interp/timing/model/critical_path.h"
#include "interp/timing/model/data_order.h"
#include "interp/timing/model/itinerary.h"
#include "interp/timing/model/memory_system.h"
#include "interp/timing/model/timed_step.h"

#include <llvm/ADT/DenseSet.h>

namespace ptovm {

/// What is run, which no schedule is part of.
struct TimedProgram {
  std::shared_ptr<const Program> program;
  const RunOptions &options;
  const Itinerary *itinerary = nullptr;
  /// As `RunOptions::cancel`, for a caller that no longer wants the result.
  const std::atomic<bool> *abandoned = nullptr;
};

class TimedRun final : private Observer {
public:
  struct PathStep {
    TimedLane lane;
    CodeIndex instruction{};
    TimeSpan time;
    bool isLatency = false; ///< A transfer waits for its last byte.
  };
  /// Under which key the critical path counts each.
  using PathKeys = std::function<CriticalPath::Key(const PathStep &)>;

  /// Most programs take the same way whatever their tiles hold, and run far faster without values.
  enum class Values : uint8_t { Skipped, Computed };
  enum class End : uint8_t { Finished, Limited, Stopped, NeedsValues };

  TimedRun(const TimedProgram &timed, Values values, PathKeys keys);

  const Machine &machine() const { return machine_; }
  const CardCosts &costs() const { return costs_; }
  Cycles now() const { return now_; }
  const MemorySystem &memory() const { return memory_; }

  /// Runs once. Throws `Cancelled`.
  End run(StepListener &listener, Observers observers = {});
  /// Its sums add up to `now`.
  const CriticalPath &criticalPath() const { return cause_; }

private:
  /// A bit for each pipe.
  using PipeSet = uint8_t;
  static constexpr PipeSet everyPipe = UINT8_MAX;
  static PipeSet only(Pipe pipe) { return static_cast<PipeSet>(1U << indexOf(pipe)); }

  /// An operation from its issue to its end. The machine completes work when it starts here.
  struct Job {
    PipeOp op;
    bool isComplete = false; ///< In the machine.
    bool isDrain = false;    ///< No operation: the scalar unit waits for `after`.
    bool holdsScalar = false;
    /// How many jobs each pipe must have ended before this one starts.
    std::optional<std::array<uint64_t, pipeCount>> after;
    PipeSet afterStarts = 0; ///< On these pipes it is enough that they have started.
    DataUse data;
    Transit transit;
    std::optional<Cycles> reached;
    Cycles start = 0;
    std::optional<Cycles> end;
    std::optional<Cycles> succeeded; ///< When the next work of its pipe started, if before its end.
    CriticalPath pathToTail;
    std::vector<CoreId> wakes; ///< The cores that wait for what it writes.
  };

  struct Lane {
    llvm::SmallVector<std::unique_ptr<Job>, 0> jobs; ///< Oldest first.
    size_t started = 0;
    size_t issued = 0; ///< The others are of an instruction that the scalar unit has not reached.
    uint64_t ended = 0;
    Cycles lastEnd = 0;
    bool isOccupied = false;
    bool isEnding = false;
  };

  /// A core while its block is on the card.
  struct ActiveCore {
    CoreId id{};
    std::pair<RankId, uint32_t> block;
    Cycles start = 0;
    std::array<Lane, pipeCount> lanes;
    std::vector<PipeOp> asides; ///< Releases that wait without holding their pipe.
    uint32_t jobs = 0;
    uint32_t holders = 0; ///< The jobs that hold the scalar unit.
    uint32_t alarms = 0;
    PipeSet awake = 0; ///< The pipes that may be able to go on.
    PipeSet fed = 0;   ///< Those that get jobs in this turn.
    bool isAwake = false;
    bool isInTurn = false;
    bool hasHalted = false;
    uint32_t spent = 0; ///< Of the machine's quantum.
    IssueId nextPosted{};
    CodeIndex sample{};
    uint32_t untilSample = 0;
  };

  /// A part of the time until an alarm rings, and the instruction that takes it.
  struct Leg {
    CodeIndex instruction{};
    Cycles cycles = 0;
    bool isLatency = false;
  };

  struct Alarm {
    enum class Kind : uint8_t { TurnOver, PieceOver, JobOver, SetArrives, WriteLands };
    Kind kind{};
    TimedLane lane;
    IssueId id{};
    CriticalPath path; ///< Up to the legs, which are added as it rings: few paths are shared then.
    std::array<Leg, 2> legs;
  };

  /// What the machine has told of the scalar unit's turn.
  struct Turn {
    std::optional<CodeIndex> instruction;
    TimedStep::Kind kind = TimedStep::Kind::Issue;
    bool begins = false;
    bool halts = false;
    WorkCost stall;
  };

  struct Progress {
    uint64_t instructions = 0;
    size_t jumps = 0;
  };

  // timed_run.cpp
  void observe(const Machine &machine, const Event &event) override;
  void apply(const Action &action, PipeSet pipes = everyPipe);
  /// It rings when the leg is over, which begins now with the present cause.
  Alarm &setAlarm(Alarm::Kind kind, TimedLane lane, Leg leg);
  Alarm &setAlarmAt(Cycles time, Alarm::Kind kind, TimedLane lane, Leg last);
  void ringNextAlarm();
  void wake(CoreId id, PipeSet pipes = everyPipe);
  void settle();
  bool breakStandstill();
  void reportUnfinished(ActiveCore &core);

  // timed_waves.cpp
  void endActiveCores();
  void beginLaunch();
  bool admitBlock(RankId rank);
  void release(CoreId id);

  // timed_scalar.cpp
  bool mayIssue(ActiveCore &core);
  /// How many instructions the core may take before its itinerary has a say again.
  uint64_t followItinerary(ActiveCore &core);
  void takeTurn(ActiveCore &core);
  void noteAccess(const event::ScalarAccess &access);
  void notePrefetch(Origin origin);
  void postWrites(ActiveCore &core);

  // timed_pipes.cpp
  Job &addJob(ActiveCore &core, Pipe pipe, const PipeOp &op);
  void addDrain(ActiveCore &core, CodeIndex instruction, const DataUse *data);
  void noteEnqueued(const event::Enqueued &queued);
  void noteCompleted(const event::Completed &completion);
  void orderByData(ActiveCore &core, Job &job, const Footprint &footprint);
  bool mayStart(const ActiveCore &core, const Lane &lane, const Job &job) const;
  void advance(ActiveCore &core, Pipe pipe);
  void takePiece(ActiveCore &core, Pipe pipe);
  void beginTail(Job &job) const;
  void endJob(ActiveCore &core, Pipe pipe);
  void completeSet(CoreId core, IssueId id);
  void passAsides(ActiveCore &core);
  bool isAuto() const { return machine_.kernel().sync == SyncMode::Auto; }

  const TimedProgram &timed_;
  Values values_;
  PathKeys keys_;
  Machine machine_;
  CardCosts costs_;
  MemorySystem memory_{costs_};
  StepListener *listener_ = nullptr;
  llvm::SmallVector<Observer *, 4> observers_;

  Cycles now_ = 0;
  CriticalPath cause_; ///< Of the alarm that rings, and so of all that it lets start.
  AlarmQueue<Alarm> alarms_;
  std::vector<CoreId> awake_;

  IdVector<CoreId, std::unique_ptr<ActiveCore>> cores_;
  IdVector<CoreId, Progress> progress_;
  size_t launch_ = 0;
  IdVector<RankId, uint32_t> nextBlocks_;
  std::map<std::pair<RankId, uint32_t>, uint32_t> coresLeftInBlock_;

  Turn turn_;
  uint64_t registerInstructions_ = 0;
  Random sampleGaps_{0};
  std::vector<std::unique_ptr<Job>> spareJobs_;
  llvm::DenseSet<uint64_t> tensorsWithoutValues_;
  bool needsValues_ = false;
};

} // namespace ptovm
