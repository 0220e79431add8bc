// Operations enter the queue of their pipe at issue, and act when they complete.
#include "interp/engine/readiness.h"
#include "interp/engine/transition.h"

namespace ptovm {

void Transition::enqueue(PipeOp op) {
  const IssueId id = op.id = IssueId{core.issued++};
  const Pipe pipe = op.pipe;
  op.instruction = core.frame.pc;
  op.age = machine_.nextAge_++;
  op.holdsScalar |= machine.kernel().sync == SyncMode::Auto && pipe != Pipe::Dma;
  core.held = op.holdsScalar;
  ++core.queued;
  emit(event::Enqueued{core.id, core.queues[indexOf(pipe)].emplace_back(std::move(op))});
  if (!core.held)
    return;
  bool ready = false;
  forEachReadyOp(program.profile(), core, pipe,
                 [&](const PipeOp &each) { ready |= each.id == id; });
  if (ready)
    complete(id);
}

void Transition::perform(const PipeOp &op, Footprint *footprint) {
  switch (op.kind) {
  case PipeOp::Kind::Work: {
    Execution execution(program.module(), *op.work, *this, footprint);
    execute(execution);
    if (op.work->unit == UnitFlag::Final)
      core.unitFlags ^= op.work->unitBlocks;
    break;
  }
  case PipeOp::Kind::SetFlag:
    if (uint16_t &count = core.flags[op.flag.index()]; count < UINT16_MAX)
      ++count;
    break;
  case PipeOp::Kind::WaitFlag:
    --core.flags[op.flag.index()];
    break;
  case PipeOp::Kind::WaitCross:
    --core.crossSignals[op.cross.counter()];
    break;
  case PipeOp::Kind::ClearUnitFlags:
    core.unitFlags.reset();
    break;
  case PipeOp::Kind::SetCross:
  case PipeOp::Kind::Barrier:
  case PipeOp::Kind::GetBuf:
  case PipeOp::Kind::RlsBuf:
    break;
  }
}

void Transition::complete(IssueId id) {
  for (std::vector<PipeOp> &queue : core.queues) {
    const auto position = std::ranges::find(queue, id, &PipeOp::id);
    if (position == queue.end())
      continue;
    const PipeOp op = std::move(*position);
    queue.erase(position);
    --core.queued;
    core.held &= !op.holdsScalar;
    if (indexOf(id) < core.spin.issuedAtRest)
      unpark(core);

    // Kept between instructions for the sake of its capacity.
    thread_local Footprint footprint;
    footprint.accesses.clear();
    footprint.copies.clear();
    footprint.complaints.clear();
    faultSite_ = {op.instruction, op.pipe};
    perform(op, observers_.empty() ? nullptr : &footprint);
    faultSite_.reset();
    emit(event::Completed{core.id, op, footprint});
    if (op.kind == PipeOp::Kind::SetCross)
      arrive(op.cross);
    return;
  }
}

} // namespace ptovm
