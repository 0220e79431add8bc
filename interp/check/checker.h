// Watches one run and reports what is unordered, whatever values the schedule happened to give.
#pragma once

#include "interp/engine/observer.h"
#include "interp/state/hasher.h"

#include <memory>

namespace ptovm {

class Checker : public Observer {
public:
  /// A snapshot, to go with a copy of the machine.
  virtual std::unique_ptr<Checker> clone() const = 0;
  /// In the order in which they were first met, once for each code and pair of lines.
  virtual const Diagnostics &findings() const = 0;
  /// Equal for two checkers that, beside equal machines, would report the same from here on.
  virtual void hash(Hasher &hasher) const = 0;
};

/// For a machine that has its inputs and has not started.
std::unique_ptr<Checker> makeChecker(const Machine &machine);

/// An undrained transfer races with the first rank that is signalled. The barrier in that signal
/// leaves later ranks lacking only the `dsb`. This drops their finding, which is on the same lines
/// and names a later step, unless the program expects it.
void dropLaterSteps(Diagnostics &findings);

} // namespace ptovm
