#include "interp/timing/model/memory_system.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ptovm {
namespace {

template <typename Key>
void addTo(llvm::SmallVectorImpl<std::pair<Key, double>> &sums, Key key, double amount) {
  if (auto *known = std::ranges::find(sums, key, &std::pair<Key, double>::first);
      known != sums.end())
    known->second += amount;
  else if (amount > 0)
    sums.emplace_back(key, amount);
}

} // namespace

Cycles Transit::advance(Cycles now) {
  // Counting from the start keeps the rounding of the pieces from adding up.
  const auto ownTimeOf = [&](int64_t count) {
    return std::round(cost.occupancy * static_cast<double>(count) / static_cast<double>(pieces));
  };
  const double alone = static_cast<double>(now) + ownTimeOf(taken + 1) - ownTimeOf(taken);
  ++taken;
  double end = alone;
  const Channel *slowest = nullptr;
  for (const auto &[channel, cycles] : demands) {
    const double service = cycles / static_cast<double>(pieces);
    channel->freeAt = std::max(channel->freeAt, static_cast<double>(now)) + service;
    channel->busy += service;
    if (const double served = channel->freeAt - (channel->loss == Loss::GmBandwidth ? slack : 0);
        served > end)
      std::tie(end, slowest) = std::pair(served, channel);
  }
  if (slowest)
    addTo(cost.losses, slowest->loss, end - alone);
  return static_cast<Cycles>(end);
}

MemorySystem::Device &MemorySystem::deviceOf(RankId rank) {
  const auto known = devices_.find(rank);
  return known != devices_.end()
             ? known->second
             : devices_.emplace(rank, Device{L2Cache(costs_.l2Bytes)}).first->second;
}

double MemorySystem::linkLatency(RankId from, RankId to) const {
  return from == to ? 0 : costs_.cyclesOf(costs_.linkLatencyNs);
}

MemorySystem::Traffic MemorySystem::touch(const Access &access, bool bypasses, Cycles now) {
  L2Cache &cache = deviceOf(access.buffer.rank()).cache;
  const L2Cache::Use use = bypasses               ? L2Cache::Use::Bypass
                           : isWrite(access.kind) ? L2Cache::Use::Write
                                                  : L2Cache::Use::Read;
  const auto alignment = static_cast<int64_t>(costs_.alignmentBytes);
  Traffic traffic;
  access.region.forEachRun([&](ByteRange run) {
    const int64_t skew = run.begin & (alignment - 1);
    const bool isMisaligned = skew != 0 && skew + run.size() > alignment;
    traffic.bytes += static_cast<double>(run.size());
    const L2Cache::Outcome outcome = cache.touch(
        access.buffer.tensor(), run, use,
        now + static_cast<Cycles>(costs_.missLatency + traffic.bytes / costs_.missRate));
    const int64_t missed = outcome.missed * L2Cache::lineBytes;
    traffic.arrival = std::max(traffic.arrival, outcome.arrival);
    traffic.runs += 1;
    traffic.misalignedRuns += isMisaligned ? 1 : 0;
    // Past L2, nothing fetches the rest of a line.
    traffic.missedBytes += static_cast<double>(bypasses ? std::min(missed, run.size()) : missed);
    traffic.refetchedBytes += isMisaligned && missed > 0 ? costs_.misalignedRowBytes : 0;
  });
  return traffic;
}

double MemorySystem::addDemands(Transit &transit, RankId rank, const Access &access,
                                const Traffic &traffic, bool bypasses) {
  const RankId owner = access.buffer.rank();
  Device &device = deviceOf(owner);
  const bool writes = isWrite(access.kind);
  const bool fetches = !writes || access.kind == AccessKind::Accumulate;
  const double fetched = fetches ? traffic.missedBytes + traffic.refetchedBytes : 0;
  const double written = !bypasses ? traffic.missedBytes * device.cache.dirtyShare()
                         : writes  ? traffic.bytes
                                   : 0;
  const auto demand = [&](Channel &channel, double nanoseconds) {
    addTo(transit.demands, &channel, costs_.cyclesOf(nanoseconds));
  };
  demand(device.gm, fetched / costs_.gmReadRate + written / costs_.gmWriteRate);
  demand(device.l2,
         (traffic.bytes + traffic.misalignedRuns * costs_.misalignedRowBytes) / costs_.l2Rate);
  if (owner != rank)
    demand(links_
               .try_emplace(writes ? std::pair(rank, owner) : std::pair(owner, rank),
                            Channel{Loss::LinkBandwidth})
               .first->second,
           traffic.bytes / costs_.linkRate);
  return linkLatency(rank, owner) + (writes        ? costs_.storeLatency
                                     : fetched > 0 ? costs_.missLatency
                                                   : costs_.hitLatency);
}

double MemorySystem::rateOf(const Requester &core, Pipe pipe,
                            llvm::ArrayRef<Access> accesses) const {
  if (pipe == Pipe::Dma) // It handles each byte twice: as it reads it, and as it writes it.
    return 2 * costs_.asyncRate / costs_.cyclesOf(1);
  if (pipe == Pipe::FIX)
    return costs_.fixpipeStoreRate;
  if (pipe == Pipe::MTE3)
    return costs_.storeRate;
  const bool reachesUb = llvm::any_of(accesses, [](const Access &access) {
    return !access.buffer.isGm() && access.buffer.space() == Space::Vec;
  });
  return reachesUb      ? costs_.loadRateToUb
         : core.readsL1 ? costs_.loadRateToBusyL1
                        : costs_.loadRateToL1;
}

Transit MemorySystem::begin(const Requester &core, Pipe pipe, llvm::ArrayRef<Access> accesses,
                            bool bypasses) {
  const double rate = rateOf(core, pipe, accesses);
  Transit transit;
  WorkCost &cost = transit.cost;
  double runs = 0;
  double wastedBytes = 0;
  double timeOfMisses = 0; // Beyond what hits would take.
  Cycles arrival = 0;
  for (const Access &access : accesses) {
    if (!access.buffer.isGm() || access.kind == AccessKind::Clobber)
      continue;
    const Traffic traffic = touch(access, bypasses, core.now);
    cost.tail = std::max(cost.tail, addDemands(transit, core.rank, access, traffic, bypasses));
    cost.rowBytes = access.region.runBytes;
    cost.bytes += access.region.byteCount();
    runs += traffic.runs;
    wastedBytes += traffic.misalignedRuns * costs_.misalignedRowBytes;
    if (isWrite(access.kind))
      continue;
    timeOfMisses += std::min(traffic.missedBytes, traffic.bytes) *
                    std::max(1 / costs_.missRate - 1 / rate, 0.0);
    arrival = std::max(arrival, traffic.arrival);
  }
  if (pipe == Pipe::MTE3 || pipe == Pipe::FIX)
    transit.slack = costs_.writeBackSlack;
  if (pipe == Pipe::Dma)
    cost.tail = costs_.cyclesOf(costs_.asyncLatencyNs);

  const double moved = static_cast<double>(cost.bytes) + wastedBytes;
  const double byBytes = moved / rate + timeOfMisses;
  const double byRows = std::max(byBytes, runs * costs_.leastRowTime);
  cost.occupancy = std::max(byRows, costs_.leastTransferTime);
  cost.lose(Loss::Misalignment, wastedBytes / rate);
  cost.lose(Loss::ShortRows, byRows - byBytes);
  cost.lose(Loss::SmallTransfers, cost.occupancy - byRows);
  // It cannot get ahead of a transfer that is still fetching its lines.
  const auto untilArrival = static_cast<double>(arrival - core.now);
  cost.occupancy = std::max(cost.occupancy, untilArrival - costs_.missLatency);
  cost.tail = std::max(cost.tail, untilArrival - cost.occupancy);
  transit.pieces = std::max<int64_t>(1, static_cast<int64_t>(std::ceil(moved / costs_.pieceBytes)));
  return transit;
}

llvm::SmallVector<Access, 1> MemorySystem::readsOfHint(const TensorValue &tensor) const {
  llvm::SmallVector<Access, 1> reads;
  double bytes = bitsOf(tensor.type) / 8.0;
  for (const Dimension &dimension : tensor.dimensions)
    bytes *= static_cast<double>(dimension.extent);
  if (bytes <= 0 || bytes > static_cast<double>(costs_.l2Bytes) || isBoxed(tensor.layout))
    return reads;
  const Window window = windowOf(tensor);
  for (Region &region : window.regions())
    if (region.base >= 0)
      reads.push_back({window.buffer, std::move(region), AccessKind::CopyRead, window.type});
  return reads;
}

void MemorySystem::prefetch(const Requester &core, const TensorValue &tensor) {
  Transit transit = begin(core, Pipe::Dma, readsOfHint(tensor), false);
  transit.pieces = 1;
  transit.advance(core.now);
}

double MemorySystem::gmTime() const {
  double most = 0;
  for (const auto &[rank, device] : devices_)
    most = std::max(most, device.gm.busy);
  return most;
}

Cycles MemorySystem::latencyOfRead(RankId rank, GmAddress address) {
  const L2Cache::Outcome outcome =
      deviceOf(address.rank())
          .cache.touch(address.tensor(), bytesAt(address, ElementType::U8), L2Cache::Use::Read, 0);
  return std::llround(linkLatency(rank, address.rank()) +
                      (outcome.missed > 0 ? costs_.missLatency : costs_.hitLatency));
}

Cycles MemorySystem::latencyOfPostedWrite(RankId rank, GmAddress address) const {
  return std::llround(linkLatency(rank, address.rank()) + costs_.cyclesOf(costs_.postedWriteNs));
}

} // namespace ptovm
