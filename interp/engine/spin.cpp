// A core that returns to the same state having written nothing is waiting.
#include "interp/engine/transition.h"

#include <bit>

namespace ptovm {
namespace {

/// A loop that reads more than this is computing, not polling.
constexpr int64_t maxWatchedBytes = 64 * 1024;
constexpr size_t maxWatches = 4096;

void forEachWatchedLine(const Core &core, llvm::function_ref<void(GmAddress)> visit) {
  for (const Watch &watch : core.spin.watches) {
    const GmAddress end = watch.address + static_cast<int64_t>(watch.bytes.size());
    for (GmAddress line = watch.address.line(); line < end; line = line + cacheLineBytes)
      visit(line);
  }
}

} // namespace

void Transition::lookForSpin() {
  SpinDetector &spin = core.spin;
  if (spin.wrote) {
    spin.wrote = spin.marked = false;
    spin.looks = 0;
  } else if (spin.marked && spin.mark == core.frame) {
    Hasher hasher;
    machine.awaitScratchpads(core.id);
    core.hashStorage(hasher);
    const Digest rest = hasher.finish();
    if (spin.restAtMark == rest && watchesHold(core))
      return park();
    spin.restAtMark = rest;
    spin.issuedAtRest = core.issued;
    spin.watches.clear();
    return;
  } else if (std::has_single_bit(++spin.looks)) {
    spin.mark = core.frame;
    spin.marked = true;
  } else {
    return;
  }
  spin.restAtMark.reset();
  spin.watches.clear();
}

void Transition::watch(GmAddress address, int64_t size) {
  SpinDetector &spin = core.spin;
  if (!spin.restAtMark || spin.wrote || spin.parked)
    return;
  if (size > maxWatchedBytes || spin.watches.size() == maxWatches) {
    spin.wrote = true;
    return;
  }
  spin.watches.push_back({address, std::vector<std::byte>(static_cast<size_t>(size))});
  machine.memory().read(address, spin.watches.back().bytes);
}

bool Transition::watchesHold(const Core &sleeper) const {
  llvm::SmallVector<std::byte, cacheLineBytes> now;
  for (const Watch &watch : sleeper.spin.watches) {
    now.resize(watch.bytes.size());
    machine.memory().read(watch.address, now);
    if (llvm::ArrayRef(now) != llvm::ArrayRef(watch.bytes))
      return false;
  }
  return true;
}

void Transition::parkOn(GmAddress address, int64_t size) {
  // The wait starts the search for an enclosing loop afresh, so it can use the detector's fields.
  core.spin = {};
  core.spin.restAtMark.emplace();
  core.spin.issuedAtRest = core.issued;
  watch(address, size);
  core.spin.restAtMark.reset();
  park();
}

void Transition::park() {
  core.spin.parked = true;
  forEachWatchedLine(core, [&](GmAddress line) { machine_.watchers_.emplace(line, core.id); });
  emit(event::Parked{origin()});
}

void Transition::unpark(Core &sleeper) {
  if (!sleeper.spin.parked)
    return;
  sleeper.spin.parked = false;
  forEachWatchedLine(sleeper, [&](GmAddress line) {
    auto watcher = machine_.watchers_.lower_bound(line);
    while (watcher->second != sleeper.id)
      ++watcher;
    machine_.watchers_.erase(watcher);
  });
}

} // namespace ptovm
