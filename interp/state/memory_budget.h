#pragma once

#include "interp/state/fault.h"

namespace ptovm {

/// What a machine may hold: `--limit memory`. It counts simulated bytes and not the host's, so a
/// run stops at the same instruction everywhere.
class MemoryBudget {
public:
  void setLimit(int64_t limit) { limit_ = limit; }

  /// Throws a `limit` fault if there is no room. `what` names the bytes, such as "the scratchpads".
  void spend(int64_t bytes, llvm::StringRef what) {
    if (bytes > limit_ - spent_)
      throw Fault(Code::Limit,
                  formatText("{} take the machine past its limit of {} bytes", what, limit_),
                  "raise the limit with --limit memory=BYTES");
    spent_ += bytes;
  }
  int64_t spent() const { return spent_; }
  int64_t left() const { return limit_ - spent_; }
  void refund(int64_t bytes) { spent_ -= bytes; }

private:
  int64_t spent_ = 0;
  int64_t limit_ = INT64_MAX;
};

} // namespace ptovm
