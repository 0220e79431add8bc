// How long a program takes on a card, and where the time goes.
#pragma once

#include "interp/timing/model/timed_run.h"

namespace ptovm {

/// The work of one instruction on one pipe, summed over all cores.
struct PipeUse {
  Cycles busy = 0;
  Cycles critical = 0;
  Cycles criticalLatency = 0; ///< The part of that in which a transfer waits for its last byte.
  Cycles held = 0;            ///< Waiting, as a flag or a barrier does.
  uint64_t steps = 0;
  int64_t bytes = 0;
  std::array<double, lossCount> losses{};
  std::array<int64_t, lossCount> rowBytes{}; ///< Of the last step that had each loss.
};

struct InstructionUse {
  CodeIndex instruction{};
  uint64_t count = 0; ///< On all cores. For a register instruction in a long run it is sampled.
  bool isSampled = false;
  bool isPoll = false;
  uint32_t cores = 0; ///< The card's cores that ran it.
  llvm::SmallVector<std::pair<Pipe, PipeUse>, 2> pipes;
};

struct PipeShare {
  uint32_t cores = 0; ///< The card's cores that took part and have the pipe.
  Cycles busy = 0;    ///< Summed over them, as is the next.
  Cycles coreTime = 0;
  Cycles critical = 0;

  Cycles meanBusy() const { return busy / std::max(cores, 1U); }
  double ratio() const {
    return coreTime > 0 ? static_cast<double>(busy) / static_cast<double>(coreTime) : 0;
  }
};

struct CoreUse {
  Cycles start = 0;
  Cycles end = 0;
  Cycles time = 0;       ///< Without the gaps between its launches.
  uint64_t steps = 0;    ///< None if it had no code to run.
  uint64_t workHash = 0; ///< Equal for cores that ran the same code, and its work as often.
};

struct Estimate {
  Card card{};
  bool isCardBorrowed = false; ///< The profile has none of its own.
  TimedRun::End end{};
  bool needsValues = false; ///< The way through the program may depend on what tiles hold.
  Cycles cycles = 0;
  double launchMicroseconds = 0;
  double gmShare = 0;        ///< Of the time, for which the busiest rank's GM is at work.
  uint32_t blocksAtOnce = 0; ///< That the card holds, of the last launch.
  std::array<PipeShare, pipeCount> pipes{};
  std::vector<InstructionUse> instructions; ///< Those that ran, in the order of the code.
  IdVector<CoreId, CoreUse> cores;

  bool isComplete() const { return end == TimedRun::End::Finished; }
  /// With the launches.
  double microseconds() const {
    return launchMicroseconds + static_cast<double>(cycles) / infoOf(card).megahertz;
  }
  /// The pipe with the highest ratio.
  Pipe bottleneck() const;
};

/// Makes a run of its own, so the options' schedule and checker play no part. Throws `Cancelled`.
/// Without values, it does not notice a fault of vector or cube work.
Estimate estimateRun(const TimedProgram &timed,
                     TimedRun::Values values = TimedRun::Values::Skipped);
inline Estimate estimateRun(std::shared_ptr<const Program> program, const RunOptions &options) {
  return estimateRun({std::move(program), options});
}

} // namespace ptovm
