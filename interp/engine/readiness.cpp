#include "interp/engine/readiness.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

bool isWork(const PipeOp &op) { return op.kind == PipeOp::Kind::Work; }

/// The order inside a pipe, beyond what barriers and waits give.
bool mustFollow(const Profile &profile, const PipeOp &op, const PipeOp &earlier) {
  if (op.followsWork() && isWork(earlier))
    return true;
  if (op.kind != earlier.kind)
    return false;
  if (op.kind == PipeOp::Kind::SetFlag)
    return op.flag == earlier.flag;
  if (op.kind == PipeOp::Kind::SetCross)
    return op.cross == earlier.cross;
  if (op.kind == PipeOp::Kind::RlsBuf)
    return op.mutex.id == earlier.mutex.id;
  if (!isWork(op))
    return false;
  if (op.pipe == Pipe::V && profile.has(Feature::OrderedVector))
    return true;
  const Work &work = *op.work;
  return (work.followsClaims && work.claim.overlaps(earlier.work->claim)) ||
         (work.unit != UnitFlag::Off && (work.unitBlocks & earlier.work->unitBlocks).any());
}

bool waitsForMutex(const PipeOp &op) { return op.holdsPipe() || op.waitsAside(); }

bool hasEarlierRelease(const Core &core, const PipeOp &op) {
  for (const std::vector<PipeOp> &queue : core.queues)
    for (const PipeOp &other : queue)
      if (awaitsRelease(op, other))
        return true;
  return false;
}

} // namespace

bool awaitsRelease(const PipeOp &op, const PipeOp &other) {
  return other.kind == PipeOp::Kind::RlsBuf && other.mutex.id == op.mutex.id &&
         other.pipe != op.pipe && other.id < op.id && waitsForMutex(op);
}

bool isSignalled(const Core &core, const PipeOp &op) {
  switch (op.kind) {
  case PipeOp::Kind::WaitFlag:
    return core.flags[op.flag.index()] > 0;
  case PipeOp::Kind::WaitCross:
    return core.crossSignals[op.cross.counter()] > 0;
  case PipeOp::Kind::GetBuf:
  case PipeOp::Kind::RlsBuf:
    return !waitsForMutex(op) || !hasEarlierRelease(core, op);
  case PipeOp::Kind::Work:
    if (op.work->unit == UnitFlag::Off)
      return true;
    return (op.work->unitBlocks & (op.pipe == Pipe::M ? core.unitFlags : ~core.unitFlags)).none();
  default:
    return true;
  }
}

void forEachReadyOp(const Profile &profile, const Core &core, Pipe pipe,
                    llvm::function_ref<void(const PipeOp &)> visit) {
  const llvm::ArrayRef<PipeOp> queue = core.queue(pipe);
  for (size_t position = 0; position < queue.size(); ++position) {
    const PipeOp &op = queue[position];
    auto blocks = [&](const PipeOp &earlier) { return mustFollow(profile, op, earlier); };
    if (llvm::none_of(queue.take_front(position), blocks) && isSignalled(core, op))
      visit(op);
    if (op.holdsPipe())
      return;
  }
}

void forEachReadyWrite(const Core &core, llvm::function_ref<void(const PostedWrite &)> visit) {
  llvm::SmallDenseSet<int64_t, 8> linesWrittenBack;
  for (const PostedWrite &write : core.posted)
    if (write.kind != PostedWrite::Kind::WriteBack ||
        linesWrittenBack.insert(write.address.raw() / cacheLineBytes).second)
      visit(write);
}

std::optional<PipeFlag> findDoubledFlag(const Core &core) {
  constexpr size_t nameable = PipeFlag{Pipe::Dma, Pipe::S, 0}.index();
  uint16_t all = 0;
  for (size_t index = 0; index < nameable; ++index)
    all |= core.flags[index];
  for (size_t index = 0; all > 1 && index < nameable; ++index)
    if (core.flags[index] > 1)
      return PipeFlag::at(index);
  return std::nullopt;
}

bool mayTake(const Profile &profile, const Core &core, const Step &step) {
  switch (step.kind) {
  case Step::Kind::Enqueue:
    return core.queue(step.op.pipe).size() < profile.queueDepth(core.kind, step.op.pipe);
  case Step::Kind::DrainPipes:
    return core.queued == core.queue(undrainedPipe).size() && !findDoubledFlag(core);
  case Step::Kind::Fence: {
    const bool all = step.domain == FenceDomain::All;
    const bool awaitsGm = (all || step.domain == FenceDomain::Ddr) && !core.posted.empty();
    const bool awaitsUb =
        (all || step.domain == FenceDomain::Ub) && llvm::any_of(core.queue(Pipe::S), isWork);
    return !awaitsGm && !awaitsUb;
  }
  default:
    return true;
  }
}

} // namespace ptovm
