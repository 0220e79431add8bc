// The policies that choose among what the hardware may do.
#pragma once

#include "interp/engine/machine.h"

#include <llvm/Support/Error.h>

namespace ptovm {

class Spinners;

class Schedule {
public:
  virtual ~Schedule() = default;
  virtual std::unique_ptr<Schedule> clone() const = 0;

  /// Looks again at these cores. Call it with `Machine::affectedCores` after every change.
  virtual void update(const Machine &machine, llvm::ArrayRef<CoreId> cores) = 0;
  /// A possible action, or none if only evictions are left. Throws a `Fault` with `Code::Input`
  /// if a replay does not fit the program.
  virtual std::optional<Action> choose(const Machine &machine) = 0;
  /// Null unless its choices depend on them. They must see the machine's events.
  virtual Spinners *spinners() { return nullptr; }
};

/// A schedule under which one core is held back.
struct SlowCore {
  enum class Lag : uint8_t {
    Steps,  ///< At every step, so its own waits pass as late as they can.
    Writes, ///< Only in telling others what it has done. Its own waits pass at once.
    Lazy,   ///< At every step, while all cores complete their work as late as they can.
    Turns,  ///< Only in going last, while all cores take turns at their signal reads and stores.
  };
  static constexpr uint64_t usualPatience = 4096;

  CoreId core{};
  Lag lag = Lag::Steps;
  /// The core first goes ahead of all others, for this many of its stores and signal reads.
  uint64_t headStart = 0;
  /// How often a poll may fail before its core counts as waiting.
  uint64_t patience = usualPatience;
};

struct ScheduleSpec {
  enum class Kind : uint8_t { Eager, Lazy, Seeded, Replay, Slow };
  Kind kind = Kind::Eager;
  uint64_t seed = 0;
  /// A replay takes these, and is eager from there on.
  std::vector<Action> actions;
  SlowCore slow;
  /// Whether `actions` include the steps that SYNC rows add to instructions.
  bool countsLibrarySteps = false;

  std::optional<CoreId> slowCore() const {
    return kind == Kind::Slow ? std::optional(slow.core) : std::nullopt;
  }
  std::optional<uint64_t> garbageSeed() const {
    return kind == Kind::Seeded ? std::optional(seed) : std::nullopt;
  }
};

std::unique_ptr<Schedule> makeSchedule(const ScheduleSpec &spec);

/// A versioned word for `--replay` that needs no quoting in a shell.
std::string toReplayToken(const ScheduleSpec &spec);
llvm::Expected<ScheduleSpec> parseReplayToken(llvm::StringRef token);

} // namespace ptovm
