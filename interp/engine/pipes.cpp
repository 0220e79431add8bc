// Operations enter the queue of their pipe at issue, and act when they complete.
#include "interp/engine/crew/crew.h"
#include "interp/engine/effort.h"
#include "interp/engine/readiness.h"
#include "interp/engine/transition.h"
#include "interp/engine/trap.h"
#include "interp/semantics/scratch.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm {

void Transition::enqueue(PipeOp op) {
  const IssueId id = op.id = IssueId{core.issued++};
  const Pipe pipe = op.pipe;
  op.instruction = core.frame.pc;
  op.age = machine_.nextAge_++;
  op.holdsScalar |= machine.kernel().sync == SyncMode::Auto && pipe != Pipe::Dma &&
                    (op.kind != PipeOp::Kind::SetCross || !machine_.options_.queuesCrossSets);
  core.held = op.holdsScalar;
  ++core.queued;
  if (releases_)
    releases_->noteEnqueued(core.id, op);
  emit(event::Enqueued{core.id, core.queues[indexOf(pipe)].emplace_back(std::move(op))});
  if (!core.held)
    return;
  bool ready = false;
  forEachReadyOp(program.profile(), core, pipe,
                 [&](const PipeOp &each) { ready |= each.id == id; });
  if (ready)
    complete(id);
}

void Transition::flipUnitFlags(const PipeOp &op, UnitBlocks blocks) {
  core.unitFlags ^= blocks;
  if (releases_)
    releases_->noteFlips(core.id, op, blocks);
}

uint64_t Transition::carryOut(Execution &execution, const PipeOp &op, Footprint *footprint) const {
  const LibraryCall call(program.profile(), *op.work);
  if (op.isPass()) {
    if (footprint)
      recordPass(execution, call, *op.step, *footprint);
    return 0;
  }
  execute(execution);
  if (footprint && footprint->keepsValues)
    execution.keepResults();
  if (footprint && !machine_.options_.skipsValues)
    useScratch(execution, call, *footprint);
  return effortOf(*op.work, execution.bytesUsed());
}

bool Transition::handOver(Crew &crew, const PipeOp &op, Footprint *footprint) {
  if (footprint && footprint->keepsValues)
    return false;
  const llvm::SaveAndRestore claiming(job_, crew.offer(core.id, op.work));
  if (!job_)
    return false;
  try {
    Execution execution(program.module(), *op.work, *this, footprint, Computing::Later);
    const uint64_t effort = carryOut(execution, op, footprint);
    job_->setComputes(!op.isPass());
    crew.submit(*job_, execution.claimsInGm(), effort);
    machine_.effort_ += effort;
    return true;
  } catch (const ValuesNeeded &) {
    crew.refuse(*op.work);
  } catch (const Fault &) {
    // In place it faults again, and has then written what it would have without threads.
    crew.refuse(*op.work);
  }
  if (footprint)
    footprint->clear();
  return false;
}

void Transition::work(const PipeOp &op, Footprint *footprint) {
  const bool skipsValues = machine_.options_.skipsValues;
  if (skipsValues && !isTransferPipe(op.pipe)) {
    machine_.effort_ += op.isPass() ? 0 : effortOf(*op.work, 0);
    return;
  }
  const auto inPlace = [&] {
    Execution execution(program.module(), *op.work, *this, footprint,
                        skipsValues ? Computing::Never : Computing::Now);
    const uint64_t effort = carryOut(execution, op, footprint);
    machine_.effort_ += effort;
    return effort;
  };
  // A crew is the only kind of pending work.
  auto *crew = static_cast<Crew *>(globalMemory().pending().get());
  if (!crew)
    inPlace();
  else if (!handOver(*crew, op, footprint))
    crew->doInPlace(core.id, *op.work, inPlace);
}

llvm::ArrayRef<OpName> Transition::perform(const PipeOp &op, Footprint *footprint) {
  llvm::ArrayRef<OpName> releasedBy;
  switch (op.kind) {
  case PipeOp::Kind::Work: {
    work(op, footprint);
    if (op.isPass())
      break;
    if (releases_ && op.work->unit != UnitFlag::Off)
      releasedBy = releases_->takeFlips(core.id, op.work->unitBlocks);
    if (op.work->unit == UnitFlag::Final)
      flipUnitFlags(op, op.work->unitBlocks);
    break;
  }
  case PipeOp::Kind::SetFlag:
    if (uint16_t &count = core.flags[op.flag.index()]; count < mostPendingSets) {
      ++count;
      if (releases_)
        releases_->noteSet(core.id, op);
    }
    break;
  case PipeOp::Kind::WaitFlag:
    --core.flags[op.flag.index()];
    if (releases_)
      releasedBy = releases_->takeSet(core.id, op.flag);
    break;
  case PipeOp::Kind::WaitCross:
    --core.crossSignals[op.cross.counter()];
    if (releases_)
      releasedBy = releases_->takeSignal(core.id, op.cross.counter());
    break;
  case PipeOp::Kind::GetBuf:
  case PipeOp::Kind::RlsBuf:
    if (releases_)
      releasedBy = releases_->passMutex(core.id, op);
    break;
  case PipeOp::Kind::ClearUnitFlags:
    flipUnitFlags(op, core.unitFlags);
    break;
  case PipeOp::Kind::SetCross:
  case PipeOp::Kind::Barrier:
    break;
  }
  return releasedBy;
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
    footprint.clear();
    machine_.effort_ += effortOfQueuing;
    const Traps traps = this->traps();
    footprint.keepsValues =
        op.work && (traps.any() || llvm::any_of(observers_, std::mem_fn(&Observer::wantsValues)));
    faultSite_ = {op.instruction, op.pipe};
    const llvm::ArrayRef<OpName> releasedBy =
        perform(op, observers_.empty() && !traps.any() ? nullptr : &footprint);
    emit(event::Completed{core.id, op, footprint, releasedBy});
    // After the event, so that a race which explains the value is reported too.
    if (traps.any() && op.work)
      trapNonFinite(machine, traps, op, footprint);
    faultSite_.reset();
    if (op.kind == PipeOp::Kind::SetCross)
      arrive(op);
    return;
  }
}

} // namespace ptovm
