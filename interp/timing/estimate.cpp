#include "interp/timing/estimate.h"

#include "interp/engine/residence.h"
#include "interp/engine/sections.h"
#include "interp/state/random.h"

#include <llvm/ADT/BitVector.h>

namespace ptovm {
namespace {

PipeUse &useOn(InstructionUse &use, Pipe pipe) {
  for (auto &[known, load] : use.pipes)
    if (known == pipe)
      return load;
  return use.pipes.emplace_back(pipe, PipeUse{}).second;
}

class StepTally final : public StepListener {
public:
  explicit StepTally(const TimedRun &run)
      : run_(run), entries_(run.machine().module().code.size()) {
    estimate_.card = run.costs().card;
    estimate_.isCardBorrowed = run.costs().isBorrowed;
    estimate_.cores.resize(indexOf(run.machine().coreCount()));
  }

  void onStep(const Machine & /*machine*/, const TimedStep &step) override {
    Entry &entry = entryOf(step.instruction);
    CoreUse &core = estimate_.cores[step.lane.core];
    ++core.steps;
    if (step.kind == TimedStep::Kind::Registers)
      entry.use.isSampled = true;
    else if (!entry.cores.test(static_cast<unsigned>(step.lane.core)))
      core.workHash += randomAt(1, indexOf(step.instruction));
    entry.cores.set(static_cast<unsigned>(step.lane.core));
    entry.use.count += step.instructions;

    PipeUse &use = useOn(entry.use, step.lane.pipe);
    use.held += step.start - step.ready;
    use.busy += step.busy;
    if (step.kind == TimedStep::Kind::Work) {
      ++use.steps;
      core.workHash += randomAt(0, indexOf(step.instruction));
    }
    if (!step.cost)
      return;
    use.bytes += step.cost->bytes;
    for (const auto &[loss, cycles] : step.cost->losses) {
      use.losses[indexOf(loss)] += cycles;
      use.rowBytes[indexOf(loss)] = step.cost->rowBytes;
    }
  }

  void onCoreEnded(const Machine & /*machine*/, CoreId id, Cycles start, Cycles end) override {
    CoreUse &core = estimate_.cores[id];
    core.start = core.time == 0 ? start : core.start;
    core.end = end;
    core.time += end - start;
  }

  void onLaunchBegan(const Machine &machine, Cycles /*start*/) override {
    const Residence residence(machine.module(), machine.kernel());
    estimate_.blocksAtOnce = residence.atOnce;
    uint32_t started = 0;
    for (const CoreKind kind : allCoreKinds) {
      const uint32_t count =
          std::min(residence.atOnce, residence.blocks) * coresPerBlock(machine.kernel(), kind);
      uint32_t &most = physicalCores_[indexOf(kind)];
      most = std::max(most, count * machine.module().ranks);
      started = std::max(started, kind == CoreKind::Cube ? count : (count + 1) / 2);
    }
    const CardCosts &costs = run_.costs();
    estimate_.launchMicroseconds += (costs.launchNs + costs.launchNsPerCore * started) / 1000;
  }

  Estimate finish() {
    estimate_.cycles = run_.now();
    estimate_.gmShare =
        run_.memory().gmTime() / static_cast<double>(std::max<Cycles>(run_.now(), 1));
    for (const auto &[key, cycles] : run_.criticalPath().sums()) {
      PipeUse &use =
          useOn(entryOf(static_cast<CodeIndex>(key.first)).use, static_cast<Pipe>(key.second / 2));
      use.critical += cycles;
      use.criticalLatency += key.second % 2 * cycles;
    }
    for (std::unique_ptr<Entry> &entry : entries_) {
      if (!entry)
        continue;
      entry->use.isPoll = run_.machine().program().mayReadSignal(entry->use.instruction);
      entry->use.cores = countPhysical(
          [&](const Core &core) { return entry->cores.test(static_cast<unsigned>(core.id)); });
      for (const auto &[pipe, use] : entry->use.pipes) {
        estimate_.pipes[indexOf(pipe)].busy += use.busy;
        estimate_.pipes[indexOf(pipe)].critical += use.critical;
      }
      estimate_.instructions.push_back(std::move(entry->use));
    }
    for (Pipe pipe : IdRange(Pipe::All)) {
      PipeShare &share = estimate_.pipes[indexOf(pipe)];
      share.cores = countPhysical([&](const Core &core) {
        const CoreUse &use = estimate_.cores[core.id];
        const bool counts =
            use.steps > 0 &&
            (pipe == Pipe::Dma ? share.busy > 0
                               : run_.machine().program().profile().hasPipe(core.kind, pipe));
        share.coreTime += counts ? use.time : 0;
        return counts;
      });
    }
    return std::move(estimate_);
  }

private:
  struct Entry {
    InstructionUse use;
    llvm::BitVector cores;
  };

  Entry &entryOf(CodeIndex instruction) {
    std::unique_ptr<Entry> &entry = entries_[instruction];
    if (!entry)
      entry = std::make_unique<Entry>(
          Entry{{instruction}, llvm::BitVector(static_cast<unsigned>(estimate_.cores.size()))});
    return *entry;
  }

  /// The blocks of later waves run on the same cores of the card.
  uint32_t countPhysical(llvm::function_ref<bool(const Core &)> counts) const {
    std::array<uint32_t, allCoreKinds.size()> ofKind{};
    for (CoreId id : IdRange(run_.machine().coreCount()))
      if (const Core &core = run_.machine().core(id); counts(core))
        ++ofKind[indexOf(core.kind)];
    uint32_t all = 0;
    for (const auto &[count, most] : llvm::zip_equal(ofKind, physicalCores_))
      all += std::min(count, most);
    return all;
  }

  const TimedRun &run_;
  Estimate estimate_;
  IdVector<CodeIndex, std::unique_ptr<Entry>> entries_;
  std::array<uint32_t, allCoreKinds.size()> physicalCores_{};
};

std::optional<Estimate> tryEstimate(const TimedProgram &timed, TimedRun::Values values) {
  TimedRun run(timed, values, [](const TimedRun::PathStep &step) {
    return CriticalPath::Key(indexOf(step.instruction),
                             2 * static_cast<int64_t>(step.lane.pipe) + (step.isLatency ? 1 : 0));
  });
  StepTally tally(run);
  const TimedRun::End end = run.run(tally);
  if (end == TimedRun::End::NeedsValues)
    return std::nullopt;
  Estimate estimate = tally.finish();
  estimate.end = end;
  estimate.needsValues = values == TimedRun::Values::Computed;
  return estimate;
}

} // namespace

Pipe Estimate::bottleneck() const {
  return static_cast<Pipe>(std::ranges::max_element(pipes, {}, &PipeShare::ratio) - pipes.begin());
}

Estimate estimateRun(const TimedProgram &timed, TimedRun::Values values) {
  if (!timed.itinerary && values == TimedRun::Values::Skipped)
    if (std::optional<Estimate> estimate = tryEstimate(timed, TimedRun::Values::Skipped))
      return std::move(*estimate);
  return *tryEstimate(timed, TimedRun::Values::Computed);
}

} // namespace ptovm
