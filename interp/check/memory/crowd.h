// Thousands of blocks may do the same thing at one place. Their records are filed together, as a
// crowd, so that an access which has met one of them can often pass the others by.
#pragma once

#include "interp/check/clock/touch.h"
#include "interp/state/random.h"

namespace ptovm {

/// The first cores belong to no crowd, so a small run counts every meeting of two lines.
enum class Crowd : uint64_t { None };

inline bool joinsCrowd(const Touch &touch) { return touch.core() >= CoreId{32}; }

/// `place` is a digest of whatever else the records of one crowd must have in common.
inline Crowd crowdOf(const Touch &touch, uint64_t place = 0) {
  if (!joinsCrowd(touch))
    return Crowd::None;
  const uint64_t deed = indexOf(touch.instruction) << 32 | indexOf(touch.type) << 16 |
                        indexOf(touch.route) << 8 | indexOf(touch.role);
  return Crowd{mixBits(mixBits(deed) ^ place) | 1};
}

/// What an access has found out about one earlier record.
enum class Meeting : uint8_t {
  Kept,
  Replaced,
  /// Kept, and the other cores of its crowd can show nothing new.
  SpeaksForCrowd,
};

} // namespace ptovm
