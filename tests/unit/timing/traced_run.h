// Runs a program, and then times and traces it as `--timeline` does.
#pragma once

#include "interp/timing/views/core_choice.h"
#include "interp/timing/views/trace_recorder.h"

namespace ptovm::test {

struct TracedRun {
  RunOptions options;
  Simulation simulation;
  Estimate estimate;
  Trace trace;

  explicit TracedRun(const std::shared_ptr<const Program> &program,
                     const TraceRequest &request = {})
      : simulation(program, options), estimate(estimateRun(program, options)) {
    simulation.run();
    trace = recordTrace({program, options}, estimate, request, simulation.machine(),
                        simulation.findings());
  }

  std::vector<Slice> workOn(Pipe pipe) const {
    std::vector<Slice> work;
    for (const Slice &slice : trace.slices)
      if (slice.kind == TimedStep::Kind::Work && slice.lane.pipe == pipe)
        work.push_back(slice);
    return work;
  }
  std::string svg() const { return toTimelineSvg(trace, simulation.machine()); }
  std::string chromeTrace() const {
    std::string text;
    llvm::raw_string_ostream stream(text);
    writeChromeTrace(stream, trace, simulation.machine());
    return text;
  }
};

} // namespace ptovm::test
