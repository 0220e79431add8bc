// What one run leaves open: the waits that could have passed at another moment, or never, had the
// cores moved at other speeds. It decides only which schedules are tried next, so it is not hashed.
#pragma once

#include "interp/state/address.h"
#include "interp/state/shared.h"

#include <vector>

namespace ptovm {

class LooseEnds {
public:
  explicit LooseEnds(CoreId coreCount) : cores_(IdVector<CoreId, Part>(indexOf(coreCount))) {}

  /// The instruction reads or writes a word that cores signal through. Cores that do so with the
  /// same instructions play the same role.
  void noteRole(CoreId core, CodeIndex instruction);
  /// A load of a loop that polls, or with `waits` false a single look, such as a returning atomic.
  void noteSignalRead(CoreId core, bool waits);
  void noteSignalWrite(CoreId core);
  /// The core waits for or sends a signal whose history does not settle a wait.
  void noteUnsettledSignal(CoreId core);
  /// A signal was read from a tensor that began unwritten, so an earlier read might find garbage.
  void noteUnwrittenSignal() { hasUnwrittenSignal_ = true; }
  /// An access has relied on its order after one of another core.
  void noteReliance() { hasReliance_ = true; }
  void noteFloatAtomic() { hasFloatAtomic_ = true; }

  /// The cores that are worth holding back.
  struct Suspects {
    std::vector<CoreId> cores; ///< One of each role first. Empty if the run settles all.
    size_t roles = 0;
  };
  Suspects suspects() const;
  /// Whether values that change with the schedule mean a fault. They do not where tickets are drawn
  /// with no wait, or where floats are rounded in the order of their arrival.
  bool valuesMustHold() const { return (pollsAreOpen() || signalsAreOpen_) && !hasFloatAtomic_; }

private:
  struct Part {
    uint64_t role = 0; ///< A bit for each instruction, which others may share.
    bool usesFlags = false;
    bool usesOpenSignal = false;
  };

  bool pollsAreOpen() const { return hasPoll_ && hasSignalWrite_; }
  void mark(CoreId core, bool Part::*what);

  Shared<IdVector<CoreId, Part>> cores_;
  bool hasPoll_ = false;
  bool hasLook_ = false;
  bool hasSignalWrite_ = false;
  bool signalsAreOpen_ = false;
  bool hasUnwrittenSignal_ = false;
  bool hasReliance_ = false;
  bool hasFloatAtomic_ = false;
};

} // namespace ptovm
