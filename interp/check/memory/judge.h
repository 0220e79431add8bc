// Decides what, if anything, is missing between one access and each earlier one that it meets.
#pragma once

#include "interp/check/memory/line_log.h"
#include "interp/check/order/loose_ends.h"
#include "interp/check/order/signals.h"
#include "interp/check/order/wait_blame.h"

namespace ptovm {

class Judge {
public:
  /// A `line-clobber` whose write-back is still to come.
  struct OpenClobber {
    FindingId finding{};
    CoreId core{};
    GmAddress line;
  };

  /// What judging an access needs besides the access.
  struct Context {
    const Reporter &reporter;
    Signals &signals;
    LooseEnds &looseEnds;
    const ClockTree &earlierLaunches;
    WaitBlame *blame = nullptr; ///< Null unless the schedule holds a core back.
    /// If given, a stale read goes here and is not reported.
    std::vector<Hazard> *staleReads = nullptr;
  };

  Judge(const Context &context, std::vector<OpenClobber> &openClobbers, Buffer buffer,
        const Touch &touch, const Clock &clock)
      : context_(context), openClobbers_(openClobbers), buffer_(buffer), touch_(touch),
        clock_(clock) {}

  /// True if the earlier access needs no closer look, wherever its bytes are. An instruction reads
  /// and writes in one step, so it never races with itself.
  bool followsPipeAccess(const Touch &earlier) const {
    return earlier.stamp == touch_.stamp ||
           (gapAfter(earlier) == Gap::None && !isOnlyAssumed(earlier));
  }

  /// The two share bytes if the ranges are equal, and else a line that one of them writes through
  /// the cache. `copy` is given if the current access uses what that copy holds of `earlierBytes`.
  /// Returns whether the earlier access is complete before the current one.
  bool meet(const Touch &earlier, ByteRange earlierBytes, ByteRange ownBytes, const LineCopy *copy);

  /// Two atomics never conflict, whichever core makes the earlier one.
  bool commutesWith(const Touch &earlier) const;
  /// Whether `meet` has just found a race that it would find with any other core which does the
  /// same as `earlier` to the same bytes. That is one finding.
  bool racesWithAllLike(const Touch &earlier) const;
  Meeting meetingWith(const Touch &earlier) const {
    return commutesWith(earlier) || racesWithAllLike(earlier) ? Meeting::SpeaksForCrowd
                                                              : Meeting::Kept;
  }

private:
  Gap gapAfter(const Touch &earlier) const;
  bool isOnlyAssumed(const Touch &earlier) const {
    return earlier.core() != clock_.core && !clock_.others.assumptions().empty() &&
           !clock_.others.certain().knows(earlier.stamp);
  }
  std::optional<Code> codeOf(const Touch &earlier, Gap gap, bool sharesBytes) const;
  bool breaksVendorOrder(const Touch &earlier) const;
  void report(const Hazard &hazard);

  const Context &context_;
  std::vector<OpenClobber> &openClobbers_;
  Buffer buffer_;
  const Touch &touch_;
  const Clock &clock_;
  std::optional<CodeIndex> lastRival_; ///< The latest that another core was found to race in.
};

} // namespace ptovm
