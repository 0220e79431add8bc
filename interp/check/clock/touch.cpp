#include "interp/check/clock/touch.h"

namespace ptovm {

void Touch::describe(Canon &canon) const {
  canon.stamp(stamp);
  canon.add(instruction, route, role, type, inner, cleaned != 0, twinDigest);
  if (cleaned != 0)
    canon.stamp({core(), Lane::Scalar, cleaned});
}

Gap gapBefore(const Touch &earlier, const CoreClock *known) {
  const Count count = earlier.stamp.count;
  if (!known || !known->knows(earlier.stamp.lane, count))
    return Gap::Order;
  if (!earlier.writes() || earlier.isOnPipe() || earlier.route == Touch::Route::Atomic)
    return Gap::None;
  if (earlier.route != Touch::Route::Cached)
    return known->knows(Lane::Posted, count) ? Gap::None : Gap::Fence;
  if (known->knows(Lane::Flushed, count))
    return Gap::None;
  if (earlier.cleaned == 0 || !known->knows(Lane::Scalar, earlier.cleaned))
    return Gap::Clean;
  return earlier.cleaned <= known->prefix(Lane::Posted) ? Gap::None : Gap::Fence;
}

bool mayHaveLostStep(const Touch &earlier, Gap gap, const Clock &clock) {
  const CoreClock *known = clock.find(earlier.core());
  if (!known || gap == Gap::None || gap == Gap::Refresh)
    return false;
  const Lane lane = gap == Gap::Order         ? earlier.stamp.lane
                    : earlier.isOnPipe()      ? fencedLaneOf(earlier.stamp.lane)
                    : earlier.isCachedStore() ? Lane::Flushed
                                              : Lane::Posted;
  return known->mayHaveLost(lane, earlier.stamp.count);
}

} // namespace ptovm
