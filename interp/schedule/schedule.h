// The policies that choose among what the hardware may do.
#pragma once

#include "interp/engine/machine.h"

#include <llvm/Support/Error.h>

namespace ptovm {

class Schedule {
public:
  virtual ~Schedule() = default;
  virtual std::unique_ptr<Schedule> clone() const = 0;

  /// Looks again at these cores. Call it with `Machine::affectedCores` after every change.
  virtual void update(const Machine &machine, llvm::ArrayRef<CoreId> cores) = 0;
  /// A possible action, or none if only evictions are left. Throws a `Fault` with `Code::Input`
  /// if a replay does not fit the program.
  virtual std::optional<Action> choose(const Machine &machine) = 0;
};

struct ScheduleSpec {
  enum class Kind : uint8_t { Eager, Lazy, Seeded, Replay };
  Kind kind = Kind::Eager;
  uint64_t seed = 0;
  /// A replay takes these, and is eager from there on.
  std::vector<Action> actions;

  std::optional<uint64_t> garbageSeed() const {
    return kind == Kind::Seeded ? std::optional(seed) : std::nullopt;
  }
};

std::unique_ptr<Schedule> makeSchedule(const ScheduleSpec &spec);

/// A versioned word for `--replay` that needs no quoting in a shell.
std::string toReplayToken(const ScheduleSpec &spec);
llvm::Expected<ScheduleSpec> parseReplayToken(llvm::StringRef token);

} // namespace ptovm
