// Goes over a debugged run again, to learn the way that each core took.
#pragma once

#include "interp/debug/history.h"
#include "interp/timing/model/itinerary.h"

namespace ptovm {

/// `observer`, which may be null, sees the events of the whole history.
Itinerary retrace(const History &history, Observer *observer);

} // namespace ptovm
