#include "interp/timing/trace_recorder.h"

#include "interp/engine/describe.h"
#include "interp/engine/describe_code.h"
#include "isa/support/overloaded.h"

namespace ptovm {
namespace {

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

} // namespace

void TraceRecorder::noteHappened(SliceId slice) {
  placer_.noteHappened(slice);
  graph_[slice].finished = true;
}

void TraceRecorder::noteIssue(const Machine &machine, Origin origin) {
  CoreTrack &track = tracks_[origin.core];
  track.fresh.reset();
  const SliceId id = scalarStep(machine, origin, Slice::Kind::Issue, CostModel::ofIssue());
  track.fresh = id;
}

SliceId TraceRecorder::scalarStep(const Machine &machine, Origin origin, Slice::Kind kind,
                                  Duration cost) {
  std::optional<SliceId> id = std::exchange(tracks_[origin.core].fresh, std::nullopt);
  if (!id)
    id = graph_.append(
        {.lane = {origin.core, Pipe::S},
         .instruction = origin.instruction,
         .name = infoOf(machine.module().code[origin.instruction].opcode).mnemonic.str()});
  graph_[*id].kind = kind;
  graph_.setCost(*id, cost);
  noteHappened(*id);
  return *id;
}

void TraceRecorder::noteAccess(const Machine &machine, const event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const Origin origin = access.origin;
  std::optional<SliceId> &lastPoll = tracks_[origin.core].lastPoll;
  const Duration cost = costs_.of(access);
  const bool isPoll =
      origin.inner && (access.kind == Kind::CachedLoad || access.kind == Kind::BypassLoad);
  // How often a wait polls is the schedule's doing, so all its polls are one slice.
  if (isPoll && (!lastPoll || lastPoll != graph_.lastOn({origin.core, Pipe::S})))
    lastPoll = scalarStep(machine, origin, Slice::Kind::Sync, CostModel::ofPolls());
  const SliceId id = isPoll ? *lastPoll : scalarStep(machine, origin, Slice::Kind::Scalar, cost);
  graph_[id].bytes = bytesOf(access.value.type);
  const int64_t line = access.address.line().offset();
  placer_.noteTouched(id, Buffer(access.address), {line, line + cacheLineBytes});
  noteSources(machine, id, access.address, access.sources);
  if (access.write)
    sliceOfWrite_[*access.write] = id;
}

void TraceRecorder::noteSources(const Machine &machine, SliceId reader, GmAddress address,
                                llvm::ArrayRef<WriteId> sources) {
  for (WriteId source : sources)
    graph_.addArrow(sliceOfWrite_.at(source), reader,
                    describeElements(machine, address, graph_[reader].bytes));
}

void TraceRecorder::noteCacheCommand(const Machine &machine, const event::CacheCommand &command) {
  const Duration cost = costs_.of(command);
  if (!command.atExit && !command.origin.inner)
    scalarStep(machine, command.origin, Slice::Kind::Scalar, cost);
}

void TraceRecorder::noteDrain(const Machine &machine, const event::PipesDrained &drain) {
  const SliceId id = scalarStep(machine, drain.origin, Slice::Kind::Sync, CostModel::of(drain));
  for (OpName releaser : drain.releasedBy)
    graph_.addWait(id, sliceOfOp_.at(releaser));
}

void TraceRecorder::noteEnqueued(const Machine &machine, const event::Enqueued &queued) {
  const PipeOp &op = queued.op;
  SliceId id =
      scalarStep(machine, {queued.core, op.instruction}, Slice::Kind::Issue, CostModel::ofIssue());
  const Slice onPipe{.lane = {queued.core, op.pipe}, .instruction = op.instruction};
  if (op.waitsAside())
    id = graph_.appendAside(onPipe, id);
  else if (op.pipe != Pipe::S)
    id = graph_.append(onPipe, id);
  Slice &slice = graph_[id];
  slice.kind = op.work ? Slice::Kind::Work : Slice::Kind::Sync;
  slice.name = describeOp(machine.module(), op);
  slice.finished = false;
  if (op.work)
    slice.tileAddress = firstTileAddress(*op.work);
  placer_.notePending(id);
  sliceOfOp_[{queued.core, op.id}] = id;
}

void TraceRecorder::noteCompleted(const Machine &machine, const event::Completed &completion) {
  const PipeOp &op = completion.op;
  const SliceId id = sliceOfOp_.at({completion.core, op.id});
  noteHappened(id);
  for (const Access &access : completion.footprint.accesses)
    placer_.noteTouched(id, access.buffer, access.region.bounds());
  graph_[id].bytes = bytesHandled(completion.footprint);
  graph_.setCost(id, CostModel::of(completion));
  for (OpName releaser : completion.releasedBy)
    graph_.addArrow(sliceOfOp_.at(releaser), id, describeAwaited(op));
  if (op.holdsScalar && graph_.lastOn({completion.core, Pipe::S}) != id) {
    const SliceId held =
        scalarStep(machine, {completion.core, op.instruction}, Slice::Kind::Sync, 0);
    graph_.addWait(held, id);
  }
}

void TraceRecorder::observe(const Machine &machine, const Event &event) {
  // A barrier of many cores has an arrow for each pair, so arrows count against the limit too.
  isCut_ |= graph_.size() >= sliceLimit_ || graph_.arrowCount() >= sliceLimit_;
  if (isCut_)
    return;
  placer_.beginEvent();
  std::visit(Overloaded{
                 [&](const event::Issued &issued) { noteIssue(machine, issued.origin); },
                 [&](const event::ScalarAccess &access) { noteAccess(machine, access); },
                 [&](const event::SignalPassed &pass) {
                   noteSources(machine, *tracks_[pass.origin.core].lastPoll, pass.address,
                               pass.releasedBy);
                 },
                 [&](const event::CacheCommand &command) { noteCacheCommand(machine, command); },
                 [&](const event::Fenced &fence) {
                   scalarStep(machine, fence.origin, Slice::Kind::Sync, CostModel::of(fence));
                 },
                 [&](const event::PipesDrained &drain) { noteDrain(machine, drain); },
                 [&](const event::Enqueued &queued) { noteEnqueued(machine, queued); },
                 [&](const event::Completed &completion) { noteCompleted(machine, completion); },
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
  const Phrasebook phrases = machine.phrasebook();
  for (Slice &slice : trace.slices)
    slice.name = phrases.reword(slice.name);
  for (Arrow &arrow : trace.arrows)
    arrow.name = phrases.reword(arrow.name);
  for (const Diagnostic &finding : findings)
    trace.marks.push_back({finding, placer_.place(finding, trace, machine)});
  graph_.sortByCore(trace);
  return trace;
}

} // namespace ptovm
