#include "interp/schedule/policies.h"
#include "isa/analysis/dataflow.h"

namespace ptovm {

void requireCore(const Machine &machine, CoreId id) {
  if (id >= machine.coreCount())
    throw Fault(Code::Input, "the replay token names a core that this program does not have",
                "a token fits only the program, options and inputs that it was made with");
}

std::optional<CodeIndex> lastFinishedBy(const Core &core) {
  if (core.sequence.started || core.frame.pc == CodeIndex{})
    return std::nullopt;
  return preceding(core.frame.pc);
}

bool hasJustSignalledOrLooked(const Machine &machine, CoreId id) {
  const std::optional<CodeIndex> last = lastFinishedBy(machine.core(id));
  return last && (machine.program().mayReadSignal(*last) || isStore(machine.module().code[*last]));
}

std::unique_ptr<Schedule> makeSchedule(const ScheduleSpec &spec) {
  if (spec.kind == ScheduleSpec::Kind::Lazy)
    return makeLazySchedule();
  if (spec.kind == ScheduleSpec::Kind::Seeded)
    return makeSeededSchedule(spec.seed);
  if (spec.kind == ScheduleSpec::Kind::Slow)
    return spec.slow.lag == SlowCore::Lag::Turns ? makeTurnTakingSchedule(spec.slow)
                                                 : makeSlowCoreSchedule(spec.slow);
  return makeEagerSchedule(spec);
}

} // namespace ptovm
