#include "interp/timing/signal_tracker.h"

namespace ptovm {

void SignalTracker::publish(const Write &write) {
  Cell &cell = cells_[write.address];
  if (!write.extends)
    cell = {};
  cell.writes.push_back(write);
}

std::vector<SliceId> SignalTracker::read(CoreId core, GmAddress address) {
  std::vector<SliceId> writers;
  const auto found = cells_.find(address);
  if (found == cells_.end())
    return writers;
  Cell &cell = found->second;
  for (size_t &seen = cell.seen[core]; seen < cell.writes.size(); ++seen)
    if (cell.writes[seen].core != core)
      writers.push_back(cell.writes[seen].slice);
  return writers;
}

std::vector<SliceId> SignalTracker::noteAccess(const event::ScalarAccess &access, SliceId slice) {
  using Kind = event::ScalarAccess::Kind;
  const CoreId core = access.origin.core;
  const Write write{access.address, core, slice,
                    access.kind == Kind::Atomic || access.kind == Kind::PostedAdd};
  std::vector<SliceId> writers;
  if (access.kind == Kind::BypassLoad || access.kind == Kind::Atomic ||
      (access.kind == Kind::CachedLoad && !access.hit))
    writers = read(core, access.address);
  if (access.kind == Kind::Atomic)
    publish(write);
  else if (access.kind == Kind::CachedStore)
    dirtyLines_[{core, access.address.line()}].push_back(write);
  else if (access.kind == Kind::BypassStore || access.kind == Kind::PostedAdd)
    posted_[{core, access.posted}].push_back(write);
  return writers;
}

void SignalTracker::noteRemoval(const event::LineRemoved &removal) {
  auto line = dirtyLines_.extract({removal.origin.core, removal.line});
  if (line && removal.writeBack)
    posted_[{removal.origin.core, *removal.writeBack}] = std::move(line.mapped());
}

void SignalTracker::noteLanding(const event::Landed &landed) {
  if (const auto writes = posted_.extract({landed.core, landed.write.id}))
    for (const Write &write : writes.mapped())
      publish(write);
}

} // namespace ptovm
