// From an estimate to what its kernel's author could change. A cause counts for the share of the
// critical path that it explains.
#include "interp/engine/describe_code.h"
#include "interp/timing/views/time_report.h"
#include "isa/diag/own_file.h"

#include <llvm/ADT/StringExtras.h>

#include <numeric>

namespace ptovm {
namespace {

constexpr double leastWeight = 0.08;
constexpr size_t mostTips = 4;

double shareOf(Cycles part, Cycles whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

Cycles busyOnOneCore(const InstructionUse &instruction, const PipeUse &use) {
  return use.busy / std::max(instruction.cores, 1U);
}

/// Without the time in which its transfers are only on their way.
double heldTimeOf(const PipeUse &use) {
  return std::max(static_cast<double>(use.busy) - use.losses[indexOf(Loss::Latency)], 1.0);
}

Tip wordLoss(Loss loss, const PipeUse &use, const CardCosts &costs) {
  const int64_t row = use.rowBytes[indexOf(loss)];
  const auto alignment = static_cast<int64_t>(costs.alignmentBytes);
  const std::string each =
      describeSize(use.bytes / static_cast<int64_t>(std::max<uint64_t>(use.steps, 1)));
  switch (loss) {
  case Loss::Misalignment:
  case Loss::ShortRows:
    if (loss == Loss::ShortRows && row % alignment == 0)
      return {formatText("rows of {} bytes are too short for full speed", row),
              "move longer rows, or rows that follow each other in GM"};
    return {formatText("rows of {} bytes {} off the {}-byte alignment", row,
                       row % alignment == 0 ? "start" : "are", alignment),
            formatText("make the rows, and their pitch in GM, multiples of {} bytes", alignment)};
  case Loss::SmallTransfers:
    return {formatText("transfers of {} are too small for full speed", each),
            "move 16 KiB or more at a time"};
  case Loss::Latency:
    return {formatText("transfers of {} wait out the latency of memory", each),
            "move more at a time, or start the next transfer before this one ends, into a second "
            "buffer"};
  case Loss::GmBandwidth:
    return {"the cores use all the bandwidth of GM",
            "move fewer bytes, reuse data while it is in L2, or let data that is read only once "
            "bypass L2"};
  case Loss::L2Bandwidth:
    return {"the cores use all the bandwidth of L2",
            "use larger tiles, so that each byte is loaded less often"};
  case Loss::LinkBandwidth:
    return {"a link between devices is full", "send fewer bytes, or send to several peers at once"};
  case Loss::BankConflicts:
    return {"operands meet in the banks of UB",
            costs.isA5 ? "make the pitch between blocks an odd number of blocks"
                       : "place two sources an odd multiple of 256 bytes apart, and make a pitch "
                         "between blocks an odd number of blocks"};
  case Loss::StartUps:
    return {"instructions are so short that their start-up counts", "use larger tiles"};
  case Loss::PartRepeats:
    return {formatText("rows of {} bytes leave part of each 256-byte repeat unused", row),
            "use rows that are multiples of 256 bytes, or treat a dense tile as one long row"};
  case Loss::PartBoxes:
    return {"matrices are padded to whole boxes",
            "make m and n multiples of 16, and k a multiple of 32 bytes"};
  case Loss::ElementLoops:
    return {"the vendor's library does this on the scalar unit, one element at a time",
            "use a type or a shape that the vector pipe takes"};
  case Loss::CacheMisses:
    return {"the scalar unit waits for GM",
            "keep values in registers, or bring them into UB with one transfer"};
  }
  return {};
}

class TipFinder {
public:
  TipFinder(const Estimate &estimate, const Module &module)
      : estimate_(estimate), module_(module), costs_(module) {}

  std::vector<Tip> find() {
    for (Loss loss : IdRange(static_cast<Loss>(lossCount)))
      addLoss(loss);
    addScalarCode();
    addTurnTaking();
    addWaitsForCores();
    addPostedWrites();
    addPlainWork();
    std::ranges::stable_sort(tips_, std::greater(), &Tip::weight);
    tips_.resize(std::min(tips_.size(), mostTips - 1));
    addIdleCores();
    return std::move(tips_);
  }

private:
  bool isGmFull() const { return estimate_.gmShare >= 0.85; }

  /// Adds up what `weigh` gives, and finds where it gives most.
  struct Heaviest {
    double all = 0;
    double most = 0;
    const PipeUse *use = nullptr;
    std::optional<LocationId> location;
  };
  Heaviest
  weighAll(llvm::function_ref<double(const InstructionUse &, Pipe, const PipeUse &)> weigh) const {
    Heaviest found;
    for (const InstructionUse &instruction : estimate_.instructions)
      for (const auto &[pipe, use] : instruction.pipes) {
        const double weight = weigh(instruction, pipe, use);
        found.all += weight;
        if (weight > found.most)
          found = {found.all, weight, &use,
                   inOwnFile(module_.sources, module_.code[instruction.instruction].location)};
      }
    return found;
  }

  double heldShareOf(const InstructionUse &instruction, const PipeUse &use) const {
    return shareOf(use.held, estimate_.cycles) / std::max(instruction.cores, 1U);
  }

  void add(Tip tip, double weight, std::optional<LocationId> location) {
    if (weight < leastWeight)
      return;
    if (const auto known = std::ranges::find(tips_, tip.cause, &Tip::cause); known != tips_.end())
      known->weight += weight;
    else
      tips_.push_back({std::move(tip.cause), std::move(tip.remedy), location, weight});
  }

  /// The share of the run that is this many of the cycles in which the instruction holds its pipe.
  double weightOf(double cycles, const PipeUse &use) const {
    return std::min(cycles / heldTimeOf(use), 1.0) *
           shareOf(use.critical - use.criticalLatency, estimate_.cycles);
  }

  void addLoss(Loss loss) {
    const Heaviest found =
        weighAll([&](const InstructionUse &instruction, Pipe, const PipeUse &use) {
          const auto lost = [&](Loss kind) { return use.losses[indexOf(kind)]; };
          const double shared = lost(Loss::GmBandwidth) + lost(Loss::L2Bandwidth);
          // Misaligned rows move more bytes, and so are to blame for a part of the wait for
          // bandwidth.
          const double wasted =
              std::min(lost(Loss::Misalignment) / std::max(heldTimeOf(use) - shared, 1.0), 1.0);
          switch (loss) {
          case Loss::Latency: // Some is always there, and the other causes are more particular.
            return isGmFull() ? 0 : shareOf(use.criticalLatency, estimate_.cycles) / 2;
          case Loss::Misalignment:
            return weightOf(lost(loss) + wasted * shared, use);
          case Loss::GmBandwidth:
          case Loss::L2Bandwidth:
            return weightOf(lost(loss) * (1 - wasted), use);
          default:
            return instruction.isPoll ? 0 : weightOf(lost(loss), use);
          }
        });
    // GM may be full although each transfer waits only a little for it.
    const double least = loss == Loss::GmBandwidth && isGmFull() ? estimate_.gmShare / 2 : 0;
    if (found.use)
      add(wordLoss(loss, *found.use, costs_), std::max(found.all, least), found.location);
  }

  /// The busiest pipe's own work. It counts for less than a loss, which is easier to get rid of.
  void addPlainWork() {
    const Pipe busiest = estimate_.bottleneck();
    const Heaviest found = weighAll([&](const InstructionUse &, Pipe pipe, const PipeUse &use) {
      const double lost = std::accumulate(use.losses.begin(), use.losses.end(), 0.0);
      return pipe == busiest ? weightOf(static_cast<double>(use.busy) - lost, use) : 0;
    });
    const double weight = found.all * estimate_.pipes[indexOf(busiest)].ratio() / 4;
    if (weight < leastWeight * 3 / 2 && !tips_.empty())
      return;
    if (busiest != Pipe::S || tips_.empty())
      tips_.push_back({formatText("{} works at about its best rate", nameOf(busiest)),
                       isTransferPipe(busiest)
                           ? "move fewer bytes: use each tile for more work, or a narrower type"
                           : "do less work there, or use a narrower type",
                       found.location, weight});
  }

  void addPostedWrites() {
    const Heaviest found =
        weighAll([&](const InstructionUse &instruction, Pipe pipe, const PipeUse &use) {
          const Instruction &code = module_.code[instruction.instruction];
          const bool posts = pipe == Pipe::S && (code.has(Trait::Store | Trait::DropsCache) ||
                                                 code.opcode == Opcode::Dcci);
          const Cycles waited = use.critical - busyOnOneCore(instruction, use);
          return posts && !instruction.isSampled && instruction.pipes.size() == 1 && waited > 0
                     ? shareOf(waited, estimate_.cycles)
                     : 0;
        });
    add({"cores wait for scalar writes to reach GM", "signal less often, for more data each time"},
        found.all, found.location);
  }

  void addScalarCode() {
    const Heaviest found =
        weighAll([&](const InstructionUse &instruction, Pipe pipe, const PipeUse &use) {
          if (pipe != Pipe::S || use.losses != decltype(use.losses){})
            return 0.0;
          return shareOf(instruction.isSampled
                             ? use.critical
                             : std::min(use.critical, busyOnOneCore(instruction, use)),
                         estimate_.cycles);
        });
    if (found.all >= 2 * leastWeight)
      add({"scalar code sets the pace",
           "use larger tiles, take arithmetic out of inner loops, or leave it to the vector pipe"},
          found.all, found.location);
  }

  void addTurnTaking() {
    const PipeShare &busiest = estimate_.pipes[indexOf(estimate_.bottleneck())];
    std::vector<llvm::StringRef> pipes;
    double all = 0;
    double most = 0;
    for (Pipe pipe : IdRange(Pipe::V, Pipe::Dma)) {
      // What a pipe does only once has nothing to overlap with.
      const double share =
          weighAll([&](const InstructionUse &instruction, Pipe own, const PipeUse &use) {
            return own == pipe && use.steps > instruction.cores
                       ? shareOf(use.critical, estimate_.cycles)
                       : 0;
          }).all;
      all += share;
      most = std::max(most, share);
      if (share >= leastWeight / 2)
        pipes.push_back(nameOf(pipe));
    }
    if (pipes.size() < 2)
      return;
    const Heaviest barrier =
        weighAll([&](const InstructionUse &instruction, Pipe pipe, const PipeUse &use) {
          const Instruction &code = module_.code[instruction.instruction];
          const bool drains = code.opcode == Opcode::PipeBarrier &&
                              isInOwnFile(module_.sources, code.location) && pipe == Pipe::S &&
                              instruction.count > instruction.cores;
          return drains ? heldShareOf(instruction, use) : 0;
        });
    const bool blamesBarrier = barrier.all >= 2 * leastWeight;
    const llvm::StringRef last = pipes.back();
    pipes.pop_back();
    add({formatText("{} and {} take turns", llvm::join(pipes, ", "), last),
         blamesBarrier ? "replace the barrier on all pipes with flags, as ptovm trim does"
                       : "give their tiles more buffers, and set each flag as early as it may be"},
        std::min(all - most, 1 - busiest.ratio()) / (isGmFull() ? 4 : 1),
        blamesBarrier ? barrier.location : std::nullopt);
  }

  void addWaitsForCores() {
    const Heaviest found =
        weighAll([&](const InstructionUse &instruction, Pipe, const PipeUse &use) {
          if (module_.code[instruction.instruction].has(Trait::WaitsForCore | Trait::TestsSignal))
            return heldShareOf(instruction, use);
          return instruction.isPoll ? shareOf(busyOnOneCore(instruction, use), estimate_.cycles)
                                    : 0;
        });
    const Pipe busiest = estimate_.bottleneck();
    add({"cores wait for each other",
         "hand over more at a time or through more slots, and even out the work"},
        std::min(found.most,
                 busiest == Pipe::S ? 1 : 1 - estimate_.pipes[indexOf(busiest)].ratio()) /
            2,
        found.location);
  }

  /// This comes last, since a small run is often only a trial of a larger one.
  void addIdleCores() {
    const PipeShare &busiest = estimate_.pipes[indexOf(estimate_.bottleneck())];
    const uint32_t blocks = module_.blocks;
    const uint32_t room = estimate_.blocksAtOnce;
    const double idle =
        1 - shareOf(busiest.coreTime, estimate_.cycles) / std::max(busiest.cores, 1U);
    if (isGmFull())
      return;
    // More blocks help until GM is full, and take longer to launch.
    const double shrunk = std::max(shareOf(blocks, room), estimate_.gmShare);
    const double launches = costs_.cyclesOf(costs_.launchNsPerCore) * blocks * (1 / shrunk - 1) /
                            (estimate_.pipes[indexOf(Pipe::M)].cores > 0 ? 1 : 2);
    if (blocks < room)
      add({formatText("the launch has {}, but the card holds {}", countOf(blocks, "block"), room),
           "spread the work over more blocks"},
          (1 - shrunk - launches / static_cast<double>(estimate_.cycles)) / 2, {});
    else if (blocks % room != 0)
      add({formatText("the last wave has only {} of {} blocks", blocks % room, room),
           formatText("launch a multiple of {} blocks", room)},
          idle, {});
    else
      add({"some cores end long before others", "even out the work"}, idle / 2, {});
  }

  const Estimate &estimate_;
  const Module &module_;
  CardCosts costs_;
  std::vector<Tip> tips_;
};

} // namespace

std::vector<Tip> findTips(const Estimate &estimate, const Module &module) {
  if (estimate.cycles == 0 || estimate.end == TimedRun::End::Stopped)
    return {};
  return TipFinder(estimate, module).find();
}

} // namespace ptovm
