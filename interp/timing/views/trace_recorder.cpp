// It knows no rule of the machine: each arrow is a dependency that an event names.
#include "interp/timing/views/trace_recorder.h"

#include "interp/engine/describe.h"
#include "interp/engine/describe_code.h"
#include "interp/timing/views/core_choice.h"
#include "interp/timing/views/finding_placer.h"

namespace ptovm {
namespace {

constexpr Cycles mostStretchesInLane = 400;
constexpr Cycles mostStretchesForAllCores = 100'000;
/// The critical path is kept to within this share of the window.
constexpr Cycles finestPathShare = 200'000;

/// The name of the arrows that lead to it.
std::string describeAwaited(const PipeOp &op) {
  switch (op.kind) {
  case PipeOp::Kind::WaitFlag:
    return "flag " + describeFlag(op.flag);
  case PipeOp::Kind::WaitCross:
    return "cross-core flag " + std::to_string(op.cross.id);
  case PipeOp::Kind::GetBuf:
  case PipeOp::Kind::RlsBuf:
    return "buffer " + std::to_string(op.mutex.id);
  default:
    return "unit flag";
  }
}

std::optional<int64_t> firstTileAddress(const Work &work) {
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand))
      return tile->address;
  return std::nullopt;
}

class TraceRecorder final : public StepListener, public Observer {
public:
  TraceRecorder(Trace &trace, const ShownCores &choice, size_t mostSlices, const TimedRun &run,
                const Checker *checker)
      : trace_(trace), choice_(choice), mostSlices_(mostSlices), run_(run), placer_(checker) {}

  const FindingPlacer &placer() const { return placer_; }
  bool wantsDependencies() const override {
    return trace_.hasSlices && run_.now() <= trace_.window.to;
  }

  void observe(const Machine &machine, const Event &event) override {
    placer_.noteEvent(run_.now());
    if (!trace_.hasSlices)
      return;
    if (const auto *completion = std::get_if<event::Completed>(&event)) {
      noteCompleted(*completion);
    } else if (const auto *access = std::get_if<event::ScalarAccess>(&event)) {
      const int64_t line = access->address.line().offset();
      turn_.effect.touch(Buffer(access->address), {line, line + cacheLineBytes});
      turn_.bytes = bytesOf(access->value.type);
      turn_.write = access->write;
      noteSources(machine, access->address, access->sources);
    } else if (const auto *pass = std::get_if<event::SignalPassed>(&event)) {
      noteSources(machine, pass->address, pass->releasedBy);
    }
  }

  void onStep(const Machine &machine, const TimedStep &step) override {
    const bool isTurn = !step.op && step.kind != TimedStep::Kind::Registers;
    Turn turn = isTurn ? std::exchange(turn_, {}) : Turn{};
    turn.effect.happened = step.isFinished ? placer_.eventCount() : StepEffect::never;
    if (step.op)
      if (auto work = effectsOfWork_.extract({step.lane.core, step.op->id}))
        turn.effect = std::move(work.mapped());
    if (!isShown(step.lane.core) || step.end < trace_.window.from || step.ready > trace_.window.to)
      return;
    summarise(step);
    if (trace_.hasSlices && trace_.slices.size() + awaits_.size() >= mostSlices_)
      dropSlices();
    if (trace_.hasSlices)
      addSlice(machine, step, std::move(turn));
  }

  void onLaunchBegan(const Machine &machine, Cycles start) override {
    if (machine.launchNumber() > 0 && start >= trace_.window.from && start <= trace_.window.to)
      trace_.launches.push_back(start);
  }

  /// Work may be released before the step that releases it has ended, so this comes last.
  void addArrowsBetweenPipes() {
    for (const auto &[from, to, name] : awaits_)
      if (sliceOfOp_.contains(from) && sliceOfOp_.contains(to))
        addArrow(sliceOfOp_.at(from), sliceOfOp_.at(to), name);
  }

private:
  /// What the events have told of the scalar unit's next step.
  struct Turn {
    StepEffect effect;
    int64_t bytes = 0;
    std::optional<WriteId> write;
    std::vector<std::pair<WriteId, std::string>> sources;
  };

  bool isShown(CoreId id) const { return choice_.standIns[id] == id; }

  void noteSources(const Machine &machine, GmAddress address, llvm::ArrayRef<WriteId> sources) {
    for (WriteId source : sources)
      if (sliceOfWrite_.contains(source))
        turn_.sources.emplace_back(source, describeElements(machine, address, turn_.bytes));
  }

  void noteCompleted(const event::Completed &completion) {
    if (!isShown(completion.core))
      return;
    const OpName name{completion.core, completion.op.id};
    if (completion.op.work) {
      StepEffect &effect = effectsOfWork_[name];
      effect.happened = placer_.eventCount();
      for (const Access &access : completion.footprint.accesses)
        effect.touch(access.buffer, access.region.bounds());
    }
    for (OpName releaser : completion.releasedBy)
      if (isShown(releaser.core) && run_.now() >= trace_.window.from)
        awaits_.emplace_back(releaser, name, describeAwaited(completion.op));
  }

  void summarise(const TimedStep &step) {
    std::vector<LaneStretch> &stretches = trace_.stretches[step.lane];
    const TimeSpan window = trace_.window;
    stretches.resize(
        static_cast<size_t>(llvm::divideCeilSigned(window.length(), trace_.stretchLength)));
    if (step.kind == TimedStep::Kind::Sync)
      return;
    for (auto index = static_cast<size_t>(std::max<Cycles>(step.start - window.from, 0) /
                                          trace_.stretchLength);
         index < stretches.size() && trace_.spanOfStretch(index).from < step.end; ++index) {
      LaneStretch &stretch = stretches[index];
      const Cycles cycles = trace_.spanOfStretch(index).overlapWith({step.start, step.end});
      stretch.busy += cycles;
      stretch.lead += stretch.instruction == step.instruction ? cycles : -cycles;
      if (stretch.lead < 0)
        stretch = {stretch.busy, step.instruction, -stretch.lead};
    }
  }

  void dropSlices() {
    trace_.hasSlices = false;
    trace_.slices = {};
    trace_.arrows = {};
    awaits_ = {};
  }

  void addSlice(const Machine &machine, const TimedStep &step, Turn turn) {
    const Module &module = machine.module();
    const bool isWork = step.op && step.op->work;
    const SliceId id = trace_.slices.add(
        {.kind = step.kind,
         .lane = step.lane,
         .instruction = step.instruction,
         .name = step.op ? describeOp(module, *step.op)
                 : step.kind == TimedStep::Kind::Registers
                     ? "scalar code"
                     : infoOf(module.code[step.instruction].opcode).mnemonic.str(),
         .bytes = isWork && step.cost ? step.cost->bytes : turn.bytes,
         .tileAddress = isWork ? firstTileAddress(*step.op->work) : std::nullopt,
         .finished = step.isFinished,
         .ready = step.ready,
         .began = step.began,
         .start = step.start,
         .end = step.end});
    placer_.add(std::move(turn.effect));
    if (step.op)
      sliceOfOp_[{step.lane.core, step.op->id}] = id;
    if (turn.write)
      sliceOfWrite_[*turn.write] = id;
    for (const auto &[source, name] : turn.sources)
      addArrow(sliceOfWrite_.at(source), id, name);
  }

  /// Perfetto points an arrow from whichever slice starts first.
  void addArrow(SliceId from, SliceId to, const std::string &name) {
    Slice &receiver = trace_.slices[to];
    const Cycles earliest = trace_.slices[from].start + 1;
    if (earliest >= receiver.end)
      return;
    receiver.start = std::max(receiver.start, earliest);
    trace_.arrows.push_back({from, to, name});
  }

  Trace &trace_;
  const ShownCores &choice_;
  size_t mostSlices_;
  const TimedRun &run_;
  FindingPlacer placer_;
  Turn turn_;
  std::map<OpName, StepEffect> effectsOfWork_; ///< From its start to its end.
  std::map<OpName, SliceId> sliceOfOp_;
  std::map<WriteId, SliceId> sliceOfWrite_;
  std::vector<std::tuple<OpName, OpName, std::string>> awaits_;
};

uint64_t keyOfLane(TimedLane lane) { return indexOf(lane.core) * pipeCount + indexOf(lane.pipe); }

void addCriticalPath(Trace &trace, const CriticalPath &path, const ShownCores &choice,
                     const Estimate &estimate) {
  std::vector<LaneSpan> own;
  for (const auto &[key, cycles] : path.sums()) {
    const TimedLane lane{static_cast<CoreId>(key.first / pipeCount),
                         static_cast<Pipe>(key.first % pipeCount)};
    const TimeSpan time{key.second, key.second + cycles};
    if (time.overlapWith(trace.window) == 0 || !choice.standIns[lane.core])
      continue;
    const CoreId shown = *choice.standIns[lane.core];
    if (time.overlapWith({estimate.cores[shown].start, estimate.cores[shown].end}) > 0)
      trace.criticalPath.push_back({{shown, lane.pipe}, time});
    if (choice.standIns[lane.core] == lane.core)
      own.push_back({lane, time});
  }
  std::ranges::sort(trace.criticalPath, {}, [](const LaneSpan &span) {
    return std::tuple(span.time.from, span.lane, span.time.to);
  });
  const auto byLane = [](const LaneSpan &span) { return std::pair(span.lane, span.time.from); };
  std::ranges::sort(own, {}, byLane);
  for (Slice &slice : trace.slices) {
    Cycles covered = 0;
    const auto later = std::ranges::lower_bound(own, std::pair(slice.lane, slice.end), {}, byLane);
    for (const LaneSpan &span : llvm::reverse(llvm::make_range(own.begin(), later))) {
      if (span.lane != slice.lane || span.time.to <= slice.start)
        break;
      covered += span.time.overlapWith({slice.start, slice.end});
    }
    slice.isCritical = 2 * covered > slice.end - slice.start;
  }
}

} // namespace

Trace recordTrace(const TimedProgram &timed, const Estimate &estimate, const TraceRequest &request,
                  const Machine &machine, const Diagnostics &findings) {
  const ShownCores choice = chooseCores(machine, estimate, request.cores, findings);
  Trace trace{estimate.card, estimate.cycles, request.window, choice.shown};
  trace.window.to = std::max(std::min(trace.window.to, estimate.cycles), trace.window.from + 1);
  const Cycles stretches = std::clamp<Cycles>(
      mostStretchesForAllCores / (std::ssize(trace.cores) + 1), 1, mostStretchesInLane);
  trace.stretchLength = llvm::divideCeilSigned(trace.window.length(), stretches);

  // A checker beside the timed run tells in which round of a loop each finding is met.
  const bool checks = timed.options.check && llvm::any_of(findings, [](const Diagnostic &finding) {
                        return !finding.sites.empty() && finding.sites.front().actor;
                      });
  const Cycles grain = trace.window.length() / finestPathShare + 1;
  const TimeSpan window = trace.window;
  TimedRun run(timed,
               checks || estimate.needsValues ? TimedRun::Values::Computed
                                              : TimedRun::Values::Skipped,
               [=](const TimedRun::PathStep &step) {
                 const TimeSpan time = step.time;
                 const bool isSeen = time.overlapWith(window) > 0;
                 return CriticalPath::Key(keyOfLane(step.lane),
                                          isSeen ? time.from / grain * grain : window.to);
               });
  const std::unique_ptr<Checker> checker = checks ? makeChecker(run.machine(), {}) : nullptr;
  TraceRecorder recorder(trace, choice, request.mostSlices, run, checker.get());
  llvm::SmallVector<Observer *, 2> observers{&recorder};
  if (checker)
    observers.insert(observers.begin(), checker.get());
  run.run(recorder, observers);

  recorder.addArrowsBetweenPipes();
  addCriticalPath(trace, run.criticalPath(), choice, estimate);
  const Phrasebook phrases = machine.phrasebook();
  for (Slice &slice : trace.slices)
    slice.name = phrases.reword(slice.name);
  for (Arrow &arrow : trace.arrows)
    arrow.name = phrases.reword(arrow.name);
  for (const Diagnostic &finding : findings)
    trace.marks.push_back({finding, recorder.placer().place(finding, trace, machine)});
  return trace;
}

} // namespace ptovm
