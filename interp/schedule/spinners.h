// The cores that poll in vain. A loop that counts its tries never comes back to the same state, so
// the machine does not park it, and a schedule that favours its core must take it for waiting.
#pragma once

#include "interp/engine/machine.h"

#include <map>
#include <set>

namespace ptovm {

class Spinners final : public Observer {
public:
  /// A poll may read the same value `patience` times, so that a loop which gives up does so. Once a
  /// line has outlasted that, it gets only a few tries.
  explicit Spinners(uint64_t patience) : patience_(patience) {}

  void observe(const Machine &machine, const Event &event) override;
  /// The next action is this core's.
  void noteAction(const Machine &machine, CoreId core);

  bool isStalled(CoreId core) const { return stalled_.contains(core); }
  /// Those that were stalled until another core wrote what they poll.
  std::vector<CoreId> takeWoken() { return std::exchange(woken_, {}); }
  /// Gives every stalled core a few more tries. Returns false if there is none, or if they have
  /// tried so long with nothing changing that they hang.
  bool wakeAll();
  /// True once for each long stretch of tries.
  bool hasSpunLong();

  /// The core and the poll, if one has just outlasted the patience for the first time.
  std::optional<std::pair<CoreId, CodeIndex>> takeFirstStall() {
    return std::exchange(firstStall_, std::nullopt);
  }
  /// Gives the line its full patience again, for the next wait that runs through it.
  void forgive(CodeIndex poll) { outlasted_.erase(poll); }
  /// The signal reads at which some core has parked or stalled.
  const std::set<CodeIndex> &waitedAt() const { return waitedAt_; }

private:
  using Place = std::pair<Buffer, int64_t>;
  struct Seen {
    ByteRange bytes;
    uint64_t value = 0;
  };
  struct Spinner {
    std::map<Place, Seen> seen;
    std::set<CodeIndex> rereads; ///< Since it last read a new place.
    uint64_t tries = 0;          ///< Reads that showed nothing new.
    uint64_t effort = 0;         ///< The same, with a long pause between two counted as several.
    uint64_t steps = 0;          ///< Since its last signal read.
  };

  void read(CoreId core, CodeIndex instruction, Buffer buffer, Seen seen);
  void write(CoreId writer, Buffer buffer, ByteRange bytes);
  void park(const Core &core);
  void wake(CoreId core);

  uint64_t patience_;
  std::map<CoreId, Spinner> spinners_;
  std::set<CoreId> stalled_;
  std::set<CodeIndex> outlasted_;
  std::set<CodeIndex> waitedAt_;
  std::optional<std::pair<CoreId, CodeIndex>> firstStall_;
  std::vector<CoreId> woken_;
  CoreId acting_{};
  uint64_t stepsBefore_ = 0;
  uint64_t effortInVain_ = 0; ///< Since a poll last saw anything new.
  uint64_t effortSinceGrace_ = 0;
};

} // namespace ptovm
