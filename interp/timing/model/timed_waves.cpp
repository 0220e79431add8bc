// A launch starts as many blocks as the card holds, and one more as each of them ends.
#include "interp/engine/residence.h"
#include "interp/engine/sections.h"
#include "interp/timing/model/timed_run.h"

namespace ptovm {

void TimedRun::endActiveCores() {
  for (std::unique_ptr<ActiveCore> &active : cores_)
    if (const std::unique_ptr<ActiveCore> core = std::move(active))
      listener_->onCoreEnded(machine_, core->id, core->start, now_);
}

void TimedRun::beginLaunch() {
  endActiveCores();
  launch_ = machine_.launchNumber();
  listener_->onLaunchBegan(machine_, now_);
  coresLeftInBlock_.clear();
  nextBlocks_.assign(machine_.module().ranks, 0);
  const Residence residence(machine_.module(), machine_.kernel());
  for (RankId rank : IdRange(nextBlocks_.nextId()))
    for (uint32_t block = 0; block < std::min(residence.atOnce, residence.blocks); ++block)
      admitBlock(rank);
}

bool TimedRun::admitBlock(RankId rank) {
  if (nextBlocks_[rank] == machine_.module().blocks || launch_ != machine_.launchNumber())
    return false;
  const uint32_t block = nextBlocks_[rank]++;
  for (const CoreKind kind : allCoreKinds) {
    const uint32_t count = coresPerBlock(machine_.kernel(), kind);
    for (uint32_t sub = 0; sub < count; ++sub) {
      const Core &state = *machine_.findCore(rank, kind, block * count + sub);
      auto core = std::make_unique<ActiveCore>();
      core->id = state.id;
      core->block = {rank, block};
      core->start = now_;
      core->sample = state.frame.pc;
      for (Lane &lane : core->lanes)
        lane.lastEnd = now_;
      cores_[state.id] = std::move(core);
      ++coresLeftInBlock_[{rank, block}];
      wake(state.id);
    }
  }
  return true;
}

void TimedRun::release(CoreId id) {
  const std::unique_ptr<ActiveCore> core = std::move(cores_[id]);
  listener_->onCoreEnded(machine_, id, core->start, now_);
  const auto block = coresLeftInBlock_.find(core->block);
  if (--block->second > 0)
    return;
  coresLeftInBlock_.erase(block);
  admitBlock(core->block.first);
}

} // namespace ptovm
