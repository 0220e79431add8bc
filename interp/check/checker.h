// Watches one run and reports what is unordered, whatever values the schedule happened to give.
#pragma once

#include "interp/engine/observer.h"
#include "interp/state/hasher.h"

#include <memory>

namespace ptovm {

class Definedness;
class LooseEnds;

class Checker : public Observer {
public:
  /// A snapshot, to go with a copy of the machine.
  virtual std::unique_ptr<Checker> clone() const = 0;
  /// In the order in which they were first met, once for each code and pair of lines.
  virtual const Diagnostics &findings() const = 0;
  virtual const Definedness &definedness() const = 0;
  virtual Definedness &definedness() = 0;
  /// Of the launches that have ended.
  virtual const LooseEnds &looseEnds() const = 0;
  /// About what its records take, counted alike on every host. It walks them.
  virtual int64_t heldBytes() const = 0;
  /// Equal for two checkers that, beside equal machines, would report the same from here on.
  virtual void hash(Hasher &hasher) const = 0;
};

/// For a machine that has its inputs and has not started. `slowCore` is the one that the schedule
/// holds back, if it does.
std::unique_ptr<Checker> makeChecker(const Machine &machine, std::optional<CoreId> slowCore);

} // namespace ptovm
