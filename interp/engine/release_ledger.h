// Who is behind each raised counter and bit of a core, so that an operation that passes can name
// what released it. The rules report to it; it decides nothing, and is no part of the state's hash.
#pragma once

#include "interp/engine/observer.h"

#include <deque>
#include <map>

namespace ptovm {

/// Each list of names lasts until the next call.
class ReleaseLedger {
public:
  void noteEnqueued(CoreId core, const PipeOp &op);
  llvm::ArrayRef<OpName> passDrain(CoreId core);

  void noteSet(CoreId core, const PipeOp &set);
  llvm::ArrayRef<OpName> takeSet(CoreId core, PipeFlag flag);

  /// The set waits for those of its partners.
  void noteArrival(CoreId core, const PipeOp &set);
  /// The oldest arrival of each sender has become a signal.
  void noteSignal(const event::CrossSignalled &signal);
  /// The set has become a signal by itself.
  void noteSignal(OpName set, CoreId receiver, size_t counter);
  llvm::ArrayRef<OpName> takeSignal(CoreId core, size_t counter);

  llvm::ArrayRef<OpName> passMutex(CoreId core, const PipeOp &op);

  void noteFlips(CoreId core, const PipeOp &op, const UnitBlocks &blocks);
  /// Names each flip once: later work on a block follows the first that waited for it.
  llvm::ArrayRef<OpName> takeFlips(CoreId core, const UnitBlocks &blocks);

private:
  /// One entry for each count of a counter. A program may raise one for ever, so the oldest go.
  template <typename Entry>
  class Backlog {
  public:
    void add(Entry entry);
    std::optional<Entry> take();

  private:
    std::deque<Entry> entries_;
    uint64_t forgotten_ = 0;
  };

  /// The receivers of a barrier share one list of its sets.
  using Signal = std::shared_ptr<const std::vector<OpName>>;

  struct Release {
    PipeOp op;
    std::bitset<pipeCount> awaitedBy; ///< The pipes that a `get_buf` holds until it has run.
  };

  struct CoreBook {
    std::map<size_t, Backlog<IssueId>> sets;
    std::map<std::pair<CrossMode, uint8_t>, Backlog<IssueId>> arrivals;
    std::map<size_t, Backlog<Signal>> signals;
    std::map<uint8_t, std::vector<Release>> releases; ///< At most one for each pipe.
    std::map<IssueId, std::vector<OpName>> awaitedReleases;
    std::map<size_t, IssueId> flips;
    /// The newest operation of each pipe, and of each mutex that the pipe waits for aside.
    std::map<std::pair<Pipe, std::optional<uint8_t>>, IssueId> undrained;
  };

  void noteMutex(CoreId core, const PipeOp &op);

  std::map<CoreId, CoreBook> cores_;
  std::vector<OpName> names_;
};

} // namespace ptovm
