#include "interp/engine/write_ledger.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// At least this many of the newest writes are kept, and at most twice as many.
constexpr uint64_t rememberedWrites = 128 * 1024;
/// How far back a wait looks for the write that let it pass, so that each takes bounded time.
constexpr size_t mostNeedlessWrites = 4096;

} // namespace

WriteLedger::Write WriteLedger::begin(event::ScalarAccess &access) {
  access.write = WriteId{begun_++};
  return {*access.write, access.origin.core, access.address, access.value.type,
          access.kind == event::ScalarAccess::Kind::PostedAdd};
}

void WriteLedger::publish(const Write &write, Scalar before, Scalar after) {
  words_[write.address].arrivals.push_back({write, now_, before, after});
  now_ = Stamp{indexOf(now_) + 1};
  if (indexOf(now_) % rememberedWrites != 0)
    return;
  const Stamp oldest{indexOf(now_) - rememberedWrites};
  for (auto &[address, word] : words_)
    if (std::erase_if(word.arrivals, [&](const Arrival &each) { return each.stamp < oldest; }) > 0)
      word.arrivals.shrink_to_fit();
  std::erase_if(words_, [](const auto &word) { return word.second.arrivals.empty(); });
}

llvm::ArrayRef<WriteId> WriteLedger::read(CoreId core, GmAddress address, Scalar value, Stamp asOf,
                                          Trim trim) {
  const auto word = words_.find(address);
  if (word == words_.end())
    return {};
  Stamp &namedUpTo = word->second.namedUpTo[core];
  const auto firstFrom = [&](Stamp stamp) {
    return std::to_address(
        std::ranges::lower_bound(word->second.arrivals, stamp, {}, &Arrival::stamp));
  };
  llvm::ArrayRef<Arrival> unnamed(firstFrom(std::min(namedUpTo, asOf)), firstFrom(asOf));
  // Another value means that a transfer, or a neighbour's line, has overwritten them.
  if (unnamed.empty() || (bytesOf(unnamed.back().after.type) == bytesOf(value.type) &&
                          Scalar::fromBits(unnamed.back().after.bits, value.type) != value))
    return {};
  if (trim)
    trim(unnamed);
  if (!unnamed.empty())
    namedUpTo = Stamp{indexOf(unnamed.back().stamp) + 1};
  names_.clear();
  for (const Arrival &arrival : llvm::reverse(unnamed)) {
    if (arrival.write.core != core)
      names_.push_back(arrival.write.id);
    if (!arrival.write.isAddend)
      break;
  }
  return names_;
}

void WriteLedger::name(event::ScalarAccess &access) {
  using Kind = event::ScalarAccess::Kind;
  const CoreId core = access.origin.core;
  // The loads of a wait are named when it passes.
  const bool isPoll = access.origin.inner;
  switch (access.kind) {
  case Kind::CachedLoad:
    if (const Line &line = lines_.at({core, access.address.line()});
        !isPoll && std::ranges::count(line.stores, access.address, &Write::address) == 0)
      access.sources = read(core, access.address, access.value, line.filled);
    return;
  case Kind::BypassLoad:
    if (!isPoll)
      access.sources = read(core, access.address, access.value, now_);
    return;
  case Kind::CachedStore: {
    std::vector<Write> &stores = lines_.at({core, access.address.line()}).stores;
    std::erase_if(stores, [&](const Write &store) { return store.address == access.address; });
    stores.push_back(begin(access));
    return;
  }
  case Kind::BypassStore:
  case Kind::PostedAdd:
    posted_[{core, access.posted}] = {begin(access)};
    return;
  case Kind::Atomic:
    access.sources = read(core, access.address, access.previous, now_);
    if (access.value != access.previous)
      publish(begin(access), access.previous, access.value);
    return;
  case Kind::Preload:
  case Kind::DroppedStore:
    return;
  }
}

void WriteLedger::name(event::SignalPassed &pass, Scalar polled) {
  const CoreId core = pass.origin.core;
  // A write is needless if the wait would have passed without it. The waiter's own addends come
  // before its wait, wherever they happened to land.
  const auto dropNeedless = [&](llvm::ArrayRef<Arrival> &arrivals) {
    uint64_t ownSum = 0;
    for (size_t count = 0; count < mostNeedlessWrites && !arrivals.empty(); ++count) {
      const Arrival &last = arrivals.back();
      const bool isOwn = last.write.core == core;
      const auto without = static_cast<int32_t>(last.before.bits + ownSum);
      if (isOwn ? !last.write.isAddend : !holds(pass.comparison, without, pass.value))
        return;
      ownSum += isOwn ? last.after.bits - last.before.bits : 0;
      arrivals = arrivals.drop_back();
    }
  };
  pass.releasedBy = read(core, pass.address, polled, now_, dropNeedless);
}

void WriteLedger::noteFill(const event::LineFilled &fill) {
  // A copy of the core's own write-back shows it nothing new.
  lines_[{fill.origin.core, fill.line}] = {fill.fromPosted ? Stamp{} : now_};
}

void WriteLedger::noteRemoval(const event::LineRemoved &removal) {
  auto line = lines_.extract({removal.origin.core, removal.line});
  if (removal.writeBack)
    posted_[{removal.origin.core, *removal.writeBack}] = std::move(line.mapped().stores);
}

void WriteLedger::noteLanding(const event::Landed &landing, const LineBytes &before,
                              const GlobalMemory &memory) {
  const auto posted = posted_.extract({landing.core, landing.write.id});
  for (const Write &write : posted.mapped())
    publish(write, loadElement(before.data() + write.address.offsetInLine(), 0, write.type),
            memory.load(write.address, write.type));
}

} // namespace ptovm
