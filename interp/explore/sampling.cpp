#include "interp/explore/tally.h"
#include "interp/explore/workers.h"
#include "interp/run/conclusion.h"

namespace ptovm {

Exploration sampleSchedules(std::shared_ptr<const Program> program, const ExploreOptions &options,
                            const Seeds &seeds) {
  struct Sample {
    Diagnostics findings;
    std::optional<Ending> ending;
  };
  const uint64_t total =
      seeds.count < seeds.shard ? 0 : (seeds.count - seeds.shard) / seeds.shards + 1;
  const auto scheduleOf = [&](uint64_t run) {
    return ScheduleSpec{ScheduleSpec::Kind::Seeded,
                        seeds.first + seeds.shard - 1 + run * seeds.shards};
  };

  Tally tally(program->module(), options);
  Workers workers(options.threads);
  const uint64_t batch = uint64_t{8} * std::max(options.threads, 1U);
  uint64_t done = 0;
  while (done < total && !tally.isFull()) {
    std::vector<Sample> samples(std::min(batch, total - done));
    workers.run(samples.size(), [&](size_t index) {
      RunOptions run = options.run;
      run.schedule = scheduleOf(done + index);
      Simulation simulation(program, run);
      simulation.run();
      samples[index].findings = findingsAtEnd(simulation, options);
      if (!simulation.hasEnded())
        return;
      if (Ending ending(simulation, options.shown); !tally.holds(ending.digest))
        samples[index].ending = std::move(ending);
    });
    for (Sample &sample : samples) {
      if (tally.isFull())
        break;
      tally.add(std::move(sample.findings));
      if (Outcome *outcome = sample.ending ? tally.add(*sample.ending) : nullptr)
        outcome->replay = scheduleOf(done);
      ++done;
    }
    if (options.onProgress)
      options.onProgress(tally.progress(done, total - done));
  }

  // Seeds seldom hold a core back for long.
  if (options.run.check && seeds.shard == 1) {
    RunOptions eager = options.run;
    eager.schedule = {};
    Simulation first(program, eager);
    first.run();
    Diagnostics findings = concludeRun(first, {options.judgeEnd}).findings;
    std::erase_if(findings, [](const Diagnostic &finding) { return finding.replay.empty(); });
    tally.add(std::move(findings));
  }

  Exploration result = std::move(tally).finish();
  result.complete = false;
  result.runs = done;
  return result;
}

} // namespace ptovm
