// How a `set_cross_core` becomes signals: who must set, and whose counter gains one.
#include "interp/engine/transition.h"

namespace ptovm {
namespace {

using CoreGroup = llvm::SmallVector<CoreId, 4>;

/// Empty unless all the numbered cores take part in the launch.
CoreGroup launchedCores(const Machine &machine, RankId rank, CoreKind kind, uint32_t first,
                        uint32_t count) {
  CoreGroup group;
  for (uint32_t number = first; number < first + count; ++number) {
    const Core *core = machine.findCore(rank, kind, number);
    if (!core || core->status == Core::Status::Idle)
      return {};
    group.push_back(core->id);
  }
  return group;
}

} // namespace

void Transition::signal(const PipeOp &set, llvm::ArrayRef<CoreId> senders,
                        llvm::ArrayRef<CoreId> receivers, size_t counter) {
  if (senders.empty() || receivers.empty())
    return;
  const CrossFlag flag = set.cross;
  if (flag.mode != CrossMode::OneCore) {
    const size_t mode = indexOf(flag.mode);
    for (CoreId sender : senders)
      if (machine.core(sender).crossArrivals[mode][flag.id] == 0)
        return;
    for (CoreId sender : senders)
      --editOther(sender).crossArrivals[mode][flag.id];
  }
  for (CoreId receiver : receivers)
    ++editOther(receiver).crossSignals[counter];
  const event::CrossSignalled signalled{flag, senders, receivers, counter};
  if (releases_ && flag.mode == CrossMode::OneCore)
    releases_->noteSignal({core.id, set.id}, receivers.front(), counter);
  else if (releases_)
    releases_->noteSignal(signalled);
  emit(signalled);
}

void Transition::arrive(const PipeOp &set) {
  const CrossFlag flag = set.cross;
  core.spin.wrote = true;
  if (flag.mode != CrossMode::OneCore) {
    ++core.crossArrivals[indexOf(flag.mode)][flag.id];
    if (releases_)
      releases_->noteArrival(core.id, set);
  }
  auto cores = [&](CoreKind kind, uint32_t first, uint32_t count) {
    return launchedCores(machine, core.rank, kind, first, count);
  };
  const auto [block, sub, subs] = core.placement;

  if (flag.mode == CrossMode::AllOfKind) {
    const uint32_t count = program.module().blocks * subs;
    // Looking at the next core first keeps a barrier of n cores from costing n squared.
    const Core &next = *machine.findCore(core.rank, core.kind, (core.number + 1) % count);
    if (next.crossArrivals[indexOf(flag.mode)][flag.id] == 0)
      return;
    const CoreGroup all = cores(core.kind, 0, count);
    return signal(set, all, all, flag.counter());
  }
  if (core.kind == CoreKind::Unified)
    return signal(set, core.id, core.id, flag.counter());
  const bool isCube = core.kind == CoreKind::Cube;
  const uint32_t perBlock = machine.kernel().subs;
  if (flag.mode == CrossMode::VectorPair) {
    const CoreGroup pair = cores(core.kind, core.number / perBlock * perBlock, perBlock);
    return signal(set, pair, pair, flag.counter());
  }
  const CoreGroup cube = cores(CoreKind::Cube, block, 1);
  if (flag.mode == CrossMode::Block) {
    const CoreGroup vectors = cores(CoreKind::Vector, perBlock * block, perBlock);
    return signal(set, isCube ? cube : vectors, isCube ? vectors : cube, flag.counter());
  }
  // The cube core's ids 0 to 15 pair with vector core 0's, and 16 to 31 with vector core 1's.
  constexpr uint32_t ids = CrossFlag::idCount;
  const CrossFlag received{flag.mode,
                           static_cast<uint8_t>(isCube ? flag.id % ids : flag.id + ids * sub)};
  if (flag.id / ids < perBlock)
    signal(set, core.id,
           isCube ? cores(CoreKind::Vector, perBlock * block + flag.id / ids, 1) : cube,
           received.counter());
}

} // namespace ptovm
