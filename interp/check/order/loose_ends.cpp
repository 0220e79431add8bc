#include "interp/check/order/loose_ends.h"

#include "interp/state/random.h"

#include <llvm/ADT/MapVector.h>

#include <deque>

namespace ptovm {

void LooseEnds::noteRole(CoreId core, CodeIndex instruction) {
  const uint64_t bit = uint64_t{1} << mixBits(indexOf(instruction)) % 63;
  if (((*cores_)[core].role & bit) == 0)
    cores_.edit()[core].role |= bit;
}

void LooseEnds::mark(CoreId core, bool Part::*what) {
  if (!((*cores_)[core].*what))
    cores_.edit()[core].*what = true;
}

void LooseEnds::noteSignalRead(CoreId core, bool waits) {
  (waits ? hasPoll_ : hasLook_) = true;
  mark(core, &Part::usesFlags);
}

void LooseEnds::noteSignalWrite(CoreId core) {
  hasSignalWrite_ = true;
  mark(core, &Part::usesFlags);
}

void LooseEnds::noteUnsettledSignal(CoreId core) {
  signalsAreOpen_ = true;
  mark(core, &Part::usesOpenSignal);
}

LooseEnds::Suspects LooseEnds::suspects() const {
  const bool signalsAreOpen =
      pollsAreOpen() || hasUnwrittenSignal_ || (hasLook_ && hasSignalWrite_ && hasReliance_);
  llvm::MapVector<uint64_t, std::deque<CoreId>> roles;
  for (const CoreId core : IdRange(cores_->nextId()))
    if (const Part &part = (*cores_)[core];
        part.usesOpenSignal || (signalsAreOpen && part.usesFlags))
      roles[part.role].push_back(core);

  // The first and the last of a role are where a bound that is off by one shows.
  Suspects suspects{{}, roles.size()};
  for (bool takesLast = false; !roles.empty(); takesLast = !takesLast) {
    for (auto &[role, members] : roles) {
      suspects.cores.push_back(takesLast ? members.back() : members.front());
      takesLast ? members.pop_back() : members.pop_front();
    }
    roles.remove_if([](const auto &role) { return role.second.empty(); });
  }
  return suspects;
}

} // namespace ptovm
