#include "interp/schedule/policies.h"

namespace ptovm {

std::unique_ptr<Schedule> makeSchedule(const ScheduleSpec &spec) {
  if (spec.kind == ScheduleSpec::Kind::Lazy)
    return makeLazySchedule();
  if (spec.kind == ScheduleSpec::Kind::Seeded)
    return makeSeededSchedule(spec.seed);
  return makeEagerSchedule(spec.actions);
}

} // namespace ptovm
