// Runs a program under a trace recorder.
#pragma once

#include "interp/run/simulation.h"
#include "interp/timing/trace_recorder.h"

namespace ptovm::test {

struct TracedRun {
  TraceRecorder recorder;
  Observer *observer = &recorder;
  Simulation simulation;
  Trace trace;

  explicit TracedRun(std::shared_ptr<const Program> program, ScheduleSpec schedule = {},
                     size_t sliceLimit = TraceRecorder::defaultSliceLimit)
      : recorder(sliceLimit), simulation(std::move(program), {std::move(schedule)}, observer) {
    recorder.follow(simulation.checker());
    simulation.run(observer);
    trace = recorder.finish(simulation.machine(), simulation.findings());
  }

  std::vector<Slice> workOn(Pipe pipe) const {
    std::vector<Slice> work;
    for (const Slice &slice : trace.slices)
      if (slice.kind == Slice::Kind::Work && slice.lane.pipe == pipe)
        work.push_back(slice);
    return work;
  }
  std::string svg() const { return toTimelineSvg(trace, simulation.machine()); }
};

inline std::string toChromeTrace(const Trace &trace, const Machine &machine) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  writeChromeTrace(stream, trace, machine);
  return text;
}

inline const std::array<ScheduleSpec, 5> tracedSchedules{{{ScheduleSpec::Kind::Eager},
                                                          {ScheduleSpec::Kind::Lazy},
                                                          {ScheduleSpec::Kind::Seeded, 1},
                                                          {ScheduleSpec::Kind::Seeded, 2},
                                                          {ScheduleSpec::Kind::Seeded, 11}}};

} // namespace ptovm::test
