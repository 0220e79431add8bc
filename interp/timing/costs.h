// How long each step takes. The costs are invented: they only have to rank the steps sensibly.
#pragma once

#include "interp/engine/observer.h"

#include <map>
#include <set>

namespace ptovm {

/// In logical units.
using Duration = int64_t;

/// The larger of what it reads and what it writes, so a copy counts its bytes once.
int64_t bytesHandled(const Footprint &footprint);

/// It is asked once for each event, in order. No answer depends on the schedule.
class CostModel {
public:
  /// Of an instruction on the scalar unit, unless one of its steps says otherwise.
  static Duration ofIssue();
  /// Of all the polls of one wait.
  static Duration ofPolls();
  static Duration of(const event::Fenced &fence);
  static Duration of(const event::PipesDrained &drain);
  static Duration of(const event::Completed &completion);
  Duration of(const event::CacheCommand &command);
  Duration of(const event::ScalarAccess &access);

private:
  /// The lines that each core has used and not cleaned. The machine's hits will not do, since a
  /// schedule may evict any line.
  std::map<CoreId, std::set<GmAddress>> warmLines_;
};

} // namespace ptovm
