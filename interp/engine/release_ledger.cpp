#include "interp/engine/release_ledger.h"

#include "interp/engine/readiness.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

template <typename Entry>
void ReleaseLedger::Backlog<Entry>::add(Entry entry) {
  if (entries_.size() == mostPendingSets) {
    entries_.pop_front();
    ++forgotten_;
  }
  entries_.push_back(std::move(entry));
}

template <typename Entry>
std::optional<Entry> ReleaseLedger::Backlog<Entry>::take() {
  if (forgotten_ > 0) {
    --forgotten_;
    return std::nullopt;
  }
  if (entries_.empty()) // An earlier program has left the flag raised.
    return std::nullopt;
  std::optional<Entry> oldest = std::move(entries_.front());
  entries_.pop_front();
  return oldest;
}

void ReleaseLedger::noteEnqueued(CoreId core, const PipeOp &op) {
  if (op.pipe != undrainedPipe)
    cores_[core].undrained[{op.pipe, op.waitsAside() ? std::optional(op.mutex.id) : std::nullopt}] =
        op.id;
  if (op.kind == PipeOp::Kind::GetBuf || op.kind == PipeOp::Kind::RlsBuf)
    noteMutex(core, op);
}

llvm::ArrayRef<OpName> ReleaseLedger::passDrain(CoreId core) {
  names_.clear();
  for (const auto &[lane, id] : std::exchange(cores_[core].undrained, {}))
    names_.push_back({core, id});
  return names_;
}

void ReleaseLedger::noteSet(CoreId core, const PipeOp &set) {
  cores_[core].sets[set.flag.index()].add(set.id);
}

llvm::ArrayRef<OpName> ReleaseLedger::takeSet(CoreId core, PipeFlag flag) {
  names_.clear();
  if (const std::optional<IssueId> set = cores_[core].sets[flag.index()].take())
    names_.push_back({core, *set});
  return names_;
}

void ReleaseLedger::noteArrival(CoreId core, const PipeOp &set) {
  cores_[core].arrivals[{set.cross.mode, set.cross.id}].add(set.id);
}

void ReleaseLedger::noteSignal(const event::CrossSignalled &signal) {
  const auto sets = std::make_shared<std::vector<OpName>>();
  for (CoreId sender : signal.senders)
    if (const auto set = cores_[sender].arrivals[{signal.flag.mode, signal.flag.id}].take())
      sets->push_back({sender, *set});
  for (CoreId receiver : signal.receivers)
    cores_[receiver].signals[signal.counter].add(sets);
}

void ReleaseLedger::noteSignal(OpName set, CoreId receiver, size_t counter) {
  cores_[receiver].signals[counter].add(std::make_shared<std::vector<OpName>>(1, set));
}

llvm::ArrayRef<OpName> ReleaseLedger::takeSignal(CoreId core, size_t counter) {
  names_.clear();
  if (const std::optional<Signal> sets = cores_[core].signals[counter].take())
    names_ = **sets;
  return names_;
}

/// A mutex goes by the order of issue, so its releasers are known before any of them has run.
void ReleaseLedger::noteMutex(CoreId core, const PipeOp &op) {
  CoreBook &book = cores_[core];
  std::vector<Release> &releases = book.releases[op.mutex.id];
  const size_t pipe = indexOf(op.pipe);
  std::vector<OpName> &awaited = book.awaitedReleases[op.id];
  for (Release &release : releases)
    if (awaitsRelease(op, release.op) && !release.awaitedBy[pipe]) {
      awaited.push_back({core, release.op.id});
      release.awaitedBy[pipe] = op.holdsPipe();
    }
  if (op.kind != PipeOp::Kind::RlsBuf)
    return;
  // It stands for the releases that it follows.
  std::erase_if(releases, [&](const Release &release) {
    return release.op.pipe == op.pipe || release.awaitedBy[pipe];
  });
  releases.push_back({op});
}

llvm::ArrayRef<OpName> ReleaseLedger::passMutex(CoreId core, const PipeOp &op) {
  names_ = std::move(cores_[core].awaitedReleases.extract(op.id).mapped());
  return names_;
}

void ReleaseLedger::noteFlips(CoreId core, const PipeOp &op, const UnitBlocks &blocks) {
  std::map<size_t, IssueId> &flips = cores_[core].flips;
  for (size_t block = 0; block < blocks.size(); ++block)
    if (blocks[block])
      flips[block] = op.id;
}

llvm::ArrayRef<OpName> ReleaseLedger::takeFlips(CoreId core, const UnitBlocks &blocks) {
  names_.clear();
  std::erase_if(cores_[core].flips, [&](const auto &flip) {
    const OpName name{core, flip.second};
    if (blocks[flip.first] && !llvm::is_contained(names_, name))
      names_.push_back(name);
    return blocks[flip.first];
  });
  return names_;
}

} // namespace ptovm
