// A race that shows only while a core is held back is the fault of a wait that let another core run
// ahead. That wait is the one on the word which the late core goes on to signal.
//
// It serves only the wording of findings, so it is not hashed.
#pragma once

#include "interp/check/report/hazard.h"
#include "interp/check/report/reporter.h"

#include <deque>
#include <map>

namespace ptovm {

class WaitBlame {
public:
  struct Wait {
    CodeIndex instruction{};
    CodeIndex test{}; ///< The comparison of a poll, and otherwise the instruction again.
    Buffer buffer;
    ByteRange bytes;
    Count epoch = 0; ///< Accesses from this epoch on come after it.
  };

  explicit WaitBlame(CoreId slowCore) : slowCore_(slowCore) {}

  /// Returns whether it is another wait than the core's last, so that it needs its own epoch.
  bool noteWait(CoreId core, const Wait &wait);
  void noteRace(FindingId finding, const Hazard &hazard);
  void noteSignal(const Reporter &reporter, CoreId core, Buffer buffer, ByteRange bytes);
  /// Where no signal came directly, the latest wait takes the blame.
  void finish(const Reporter &reporter);

private:
  struct Race {
    FindingId finding{};
    CoreId early{};
    CoreId late{};
    std::vector<Wait> waits; ///< Of the early core before its access, newest first.
  };

  static void blame(const Reporter &reporter, const Race &race, const Wait &wait);

  CoreId slowCore_;
  std::map<CoreId, std::deque<Wait>> waits_; ///< The latest few, newest first.
  std::vector<Race> races_;
};

} // namespace ptovm
