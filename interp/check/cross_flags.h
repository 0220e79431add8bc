// The order that cross-core flags carry, and the discipline of their counters.
#pragma once

#include "interp/check/canon.h"
#include "interp/check/findings.h"

namespace ptovm {

class CrossFlagOrder {
public:
  explicit CrossFlagOrder(CoreId coreCount) : cores_(indexOf(coreCount)) {}

  void set(const PipeOp &op, const Clock &clock);
  void signal(const Machine &machine, Findings &findings, const event::CrossSignalled &event);
  /// Takes the oldest signal and returns what it carried.
  Knowledge wait(const PipeOp &op, Stamp stamp);
  void reportLeftovers(const Machine &machine, Findings &findings) const;
  void describe(Canon &canon) const;

private:
  /// A set that waits for those of its partners.
  struct Arrival {
    CrossFlag flag;
    Party setter;
    Clock clock;
  };
  struct Signal {
    CrossFlag flag;
    Party setter;
    Knowledge knowledge;
  };
  struct Counter {
    size_t index = 0;
    std::vector<Signal> signals;
    /// The latest waits, which no signal is known to follow yet. Each could still be counted.
    llvm::SmallVector<Stamp, 2> waits;
  };
  struct CoreFlags {
    std::vector<Arrival> arrivals;
    std::vector<Counter> counters;

    Counter &counter(size_t index);
  };

  IdVector<CoreId, Shared<CoreFlags>> cores_;
};

} // namespace ptovm
