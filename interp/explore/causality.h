// Which actions the machine itself holds back until which others are done. This is not the
// checker's happens-before, and shares no code with it, so that each can test the other. An edge
// that is missing here only costs states; one too many would lose schedules.
#pragma once

#include "interp/engine/machine.h"

#include <map>

namespace ptovm {

/// A numbered stream of one core's accesses: a pipe, the scalar unit or the posted writes.
enum class Stream : uint32_t {};

struct StreamStamp {
  Stream stream{};
  uint64_t number = 0; ///< From 1.
};

/// For each stream, the number up to which all its accesses are done.
class Past {
public:
  bool holds(StreamStamp stamp) const;
  void add(StreamStamp stamp);
  void add(const Past &other);
  llvm::ArrayRef<StreamStamp> stamps() const { return stamps_; }

private:
  llvm::SmallVector<StreamStamp, 4> stamps_; ///< Sorted by stream.
};

/// The earliest point at which something can happen.
struct Moment {
  size_t launch = 0;
  Past past;
};

/// Gives a number its place among those of its stream that still matter; 0 if it is below them all.
using Renumbering = llvm::function_ref<uint64_t(StreamStamp)>;

class Causality {
public:
  explicit Causality(CoreId coreCount) : cores_(indexOf(coreCount)) {}

  /// Call it after the event's accesses have been judged.
  void advance(const Machine &machine, const Event &event);

  /// What precedes the next step of the scalar unit.
  Moment ofScalarUnit(CoreId core) const { return {launch_, cores_[core]->scalar}; }
  /// What precedes a queued operation or a posted write.
  const Moment &ofPending(CoreId core, IssueId id) const { return cores_[core]->pending.at(id); }
  /// What preceded the first fill of a line since its last `dcci`. Under other evictions, its
  /// bytes could have been read or written at any time since.
  const Moment &ofFill(CoreId core, GmAddress line) const { return cores_[core]->fills.at(line); }
  bool hasCachedLines() const;

  StreamStamp stampScalarAccess(CoreId core);
  StreamStamp stampCompletion(CoreId core, const PipeOp &op);
  static StreamStamp stampLanding(CoreId core, IssueId id);
  /// For an access that nothing in its launch is sure to follow.
  static StreamStamp stampUnawaited(CoreId core);

  /// Passes order through a line of GM. Only for actions that the search tries in every order.
  void publish(GmAddress line, const Past &past);
  void acquire(GmAddress line, CoreId core);
  /// Orders one core's scalar unit after all that another has waited for, whether or not it is so.
  void pretendOrder(CoreId first, CoreId second);

  void hash(Hasher &hasher, Renumbering renumber) const;

private:
  /// What is handed from a set to its wait, or from a release to the next holder.
  enum class Channel : uint8_t { Flag, CrossArrival, CrossSignal, Mutex };
  using ChannelKey = std::pair<Channel, size_t>;

  struct Handed {
    std::vector<Past> pasts; ///< Oldest first.
    uint64_t forgotten = 0;  ///< Later sets of a loop that only sets. They order nothing.
  };

  struct CoreOrder {
    Past scalar;
    uint64_t scalarAccesses = 0;
    std::array<Past, pipeCount> pipes; ///< What precedes all that is queued from now on.
    std::map<IssueId, Moment> pending;
    std::map<GmAddress, Moment> fills;
    std::map<ChannelKey, Handed> channels; ///< None is empty.

    void give(ChannelKey key, const Past &past);
    Past take(ChannelKey key);
  };

  void enqueue(const Profile &profile, CoreId core, const PipeOp &op);
  void complete(const Core &core, const PipeOp &op);
  void signal(const event::CrossSignalled &signalled);
  void forgetEvictedLines(const Machine &machine, const event::CacheCommand &command);
  void drain(const Core &core);

  IdVector<CoreId, Shared<CoreOrder>> cores_;
  Shared<std::map<GmAddress, Past>> published_;
  size_t launch_ = 0;
};

} // namespace ptovm
