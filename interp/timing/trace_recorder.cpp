#include "interp/timing/trace_recorder.h"

#include "interp/engine/describe.h"
#include "interp/engine/describe_code.h"
#include "isa/support/overloaded.h"

namespace ptovm {
namespace {

// The costs are in logical units. They only have to rank the steps sensibly.
constexpr int64_t costOfIssue = 1;
constexpr int64_t costOfMemoryTrip = 8;

int64_t costOfWork(Pipe pipe, int64_t bytes) {
  const int64_t bytesPerUnit = pipe == Pipe::V || pipe == Pipe::MTE1 ? 128 : 64;
  return costOfMemoryTrip + bytes / bytesPerUnit;
}

/// The larger of what it reads and what it writes, so a copy counts its bytes once.
int64_t bytesHandled(const Footprint &footprint) {
  int64_t read = 0;
  int64_t written = 0;
  for (const Access &access : footprint.accesses)
    if (access.kind != AccessKind::Clobber)
      (isWrite(access.kind) ? written : read) += access.region.byteCount();
  return std::max(read, written);
}

template <typename Value>
std::optional<Value> takeOldest(std::deque<Value> &queue) {
  if (queue.empty())
    return std::nullopt;
  Value oldest = std::move(queue.front());
  queue.pop_front();
  return oldest;
}

} // namespace

void TraceRecorder::noteHappened(SliceId slice) {
  placer_.noteHappened(slice);
  graph_[slice].finished = true;
}

void TraceRecorder::noteIssue(const Machine &machine, Origin origin) {
  CoreTrack &track = tracks_[origin.core];
  track.fresh.reset();
  const SliceId id =
      scalarStep(machine, origin.core, origin.instruction, Slice::Kind::Issue, costOfIssue);
  track.fresh = id;
}

SliceId TraceRecorder::scalarStep(const Machine &machine, CoreId core, CodeIndex instruction,
                                  Slice::Kind kind, int64_t cost) {
  std::optional<SliceId> id = std::exchange(tracks_[core].fresh, std::nullopt);
  if (!id)
    id = graph_.append({.lane = {core, Pipe::S},
                        .instruction = instruction,
                        .name = infoOf(machine.module().code[instruction].opcode).mnemonic.str()});
  graph_[*id].kind = kind;
  graph_.setCost(*id, cost);
  noteHappened(*id);
  return *id;
}

void TraceRecorder::noteAccess(const Machine &machine, const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const Origin origin = access.origin;
  CoreTrack &track = tracks_[origin.core];
  const bool isPoll =
      origin.inner && (access.kind == Kind::CachedLoad || access.kind == Kind::BypassLoad);
  // How often a wait polls is the schedule's doing, so all its polls are one slice.
  SliceId id{};
  if (isPoll && track.lastPoll && track.lastPoll == graph_.lastOn({origin.core, Pipe::S}))
    id = *track.lastPoll;
  else
    id = scalarStep(machine, origin.core, origin.instruction,
                    isPoll ? Slice::Kind::Sync : Slice::Kind::Scalar,
                    access.hit && !isPoll ? costOfIssue : costOfMemoryTrip);
  if (isPoll)
    track.lastPoll = id;
  graph_[id].bytes = bytesOf(access.value.type);
  const int64_t line = access.address.line().offset();
  placer_.noteTouched(id, Buffer(access.address), {line, line + cacheLineBytes});
  for (SliceId writer : signals_.noteAccess(access, id))
    graph_.addArrow(writer, id, describeElements(machine, access.address, graph_[id].bytes));
}

void TraceRecorder::noteDrain(const Machine &machine, Origin origin) {
  const SliceId id =
      scalarStep(machine, origin.core, origin.instruction, Slice::Kind::Sync, costOfIssue);
  for (Pipe pipe : IdRange(Pipe::V, Pipe::Dma))
    if (const std::optional<SliceId> last = graph_.lastOn({origin.core, pipe}))
      graph_.addWait(id, *last);
}

void TraceRecorder::noteEnqueued(const Machine &machine, const event::Enqueued &queued) {
  const PipeOp &op = queued.op;
  SliceId id = scalarStep(machine, queued.core, op.instruction, Slice::Kind::Issue, costOfIssue);
  if (op.pipe != Pipe::S) {
    id = graph_.append({.lane = {queued.core, op.pipe}, .instruction = op.instruction}, id);
    if (op.holdsScalar)
      graph_.addWait(scalarStep(machine, queued.core, op.instruction, Slice::Kind::Sync, 0), id);
  }
  Slice &slice = graph_[id];
  slice.kind = op.work ? Slice::Kind::Work : Slice::Kind::Sync;
  slice.name = describeOp(machine.module(), op);
  slice.finished = false;
  placer_.notePending(id);
  CoreTrack &track = tracks_[queued.core];
  track.queued[op.id] = id;
  if (!op.work)
    return;

  for (const OperandValue &operand : op.work->operands)
    if (const auto *tile = std::get_if<TileValue>(&operand); tile && !slice.tileAddress)
      slice.tileAddress = tile->address;
}

void TraceRecorder::noteCompleted(const event::Completed &completion) {
  const PipeOp &op = completion.op;
  CoreTrack &track = tracks_[completion.core];
  const auto entry = track.queued.extract(op.id);
  if (!entry)
    return;
  const SliceId id = entry.mapped();
  noteHappened(id);
  switch (op.kind) {
  case PipeOp::Kind::Work:
    for (const Access &access : completion.footprint.accesses)
      placer_.noteTouched(id, access.buffer, access.region.bounds());
    graph_[id].bytes = bytesHandled(completion.footprint);
    graph_.setCost(id, op.pipe == Pipe::S ? costOfIssue : costOfWork(op.pipe, graph_[id].bytes));
    if (op.work->unit != UnitFlag::Off)
      if (const auto other = std::exchange(track.lastUnitFlagUser, id);
          other && graph_[*other].lane != graph_[id].lane)
        graph_.addArrow(*other, id, "unit flag");
    break;
  case PipeOp::Kind::SetFlag:
    track.flagSets[op.flag.index()].push_back(id);
    break;
  case PipeOp::Kind::WaitFlag:
    if (const std::optional<SliceId> set = takeOldest(track.flagSets[op.flag.index()]))
      graph_.addArrow(*set, id, "flag " + describeFlag(op.flag));
    break;
  case PipeOp::Kind::SetCross:
    track.crossSets[{op.cross.mode, op.cross.id}].push_back(id);
    break;
  case PipeOp::Kind::WaitCross:
    if (const auto sets = takeOldest(track.crossSignals[op.cross.counter()]))
      for (SliceId set : *sets)
        graph_.addArrow(set, id, "cross-core flag " + std::to_string(op.cross.id));
    break;
  case PipeOp::Kind::RlsBuf:
    track.releases[op.mutex.id] = id;
    break;
  case PipeOp::Kind::GetBuf:
    if (const auto release = track.releases.extract(op.mutex.id))
      graph_.addArrow(release.mapped(), id, "buffer " + std::to_string(op.mutex.id));
    break;
  case PipeOp::Kind::Barrier:
  case PipeOp::Kind::ClearUnitFlags:
    break;
  }
}

void TraceRecorder::noteCrossSignal(const event::CrossSignalled &signal) {
  std::vector<SliceId> sets;
  for (CoreId sender : signal.senders)
    if (const auto set = takeOldest(tracks_[sender].crossSets[{signal.flag.mode, signal.flag.id}]))
      sets.push_back(*set);
  for (CoreId receiver : signal.receivers)
    tracks_[receiver].crossSignals[signal.counter].push_back(sets);
}

void TraceRecorder::observe(const Machine &machine, const Event &event) {
  // A barrier of many cores has an arrow for each pair, so arrows count against the limit too.
  isCut_ |= graph_.size() >= sliceLimit_ || graph_.arrowCount() >= sliceLimit_;
  if (isCut_)
    return;
  placer_.beginEvent();
  const auto step = [&](Origin origin, Slice::Kind kind, int64_t cost) {
    scalarStep(machine, origin.core, origin.instruction, kind, cost);
  };
  std::visit(Overloaded{
                 [&](const event::Issued &issued) { noteIssue(machine, issued.origin); },
                 [&](const event::ScalarAccess &access) { noteAccess(machine, access); },
                 [&](const event::CacheCommand &command) {
                   if (!command.atExit && !command.origin.inner)
                     step(command.origin, Slice::Kind::Scalar, costOfIssue);
                 },
                 [&](const event::LineRemoved &removal) { signals_.noteRemoval(removal); },
                 [&](const event::Landed &landed) { signals_.noteLanding(landed); },
                 [&](const event::Fenced &fence) {
                   step(fence.origin, Slice::Kind::Sync, costOfMemoryTrip);
                 },
                 [&](const event::PipesDrained &drain) { noteDrain(machine, drain.origin); },
                 [&](const event::Enqueued &queued) { noteEnqueued(machine, queued); },
                 [&](const event::Completed &completion) { noteCompleted(completion); },
                 [&](const event::CrossSignalled &signal) { noteCrossSignal(signal); },
                 [&](const event::LaunchEnded &ended) {
                   if (!ended.isLast)
                     graph_.join();
                 },
                 [](const auto &) {},
             },
             event);
}

Trace TraceRecorder::finish(const Machine &machine, const Diagnostics &findings) const {
  Trace trace = graph_.layOut();
  trace.isCut = isCut_;
  for (const Diagnostic &finding : findings)
    trace.marks.push_back({finding, placer_.place(finding, trace, machine)});
  return trace;
}

} // namespace ptovm
