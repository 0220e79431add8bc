#include "interp/check/clock/clock.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

constexpr size_t maxAssumptions = 6;
/// A sender's own assumptions travel with its signal only while they are this few.
constexpr size_t maxInheritedAssumptions = 2;

bool listsAssumption(llvm::ArrayRef<Assumption> list, const Assumption &wanted) {
  return llvm::any_of(
      list, [&](const Assumption &assumption) { return assumption.waits == wanted.waits; });
}

} // namespace

void Knowledge::join(CoreId core, const CoreClock &clock) {
  all_.join(core, clock);
  if (!doubts_)
    return;
  auto doubts = std::make_shared<Doubts>(*doubts_);
  doubts->certain.join(core, clock);
  doubts_ = std::move(doubts);
}

void Knowledge::merge(const Knowledge &other) {
  if (!doubts_ && !other.doubts_)
    return all_.join(other.all_);
  if (!other.doubts_ && other.all_.empty())
    return;
  if (!doubts_ && all_.empty()) {
    *this = other;
    return;
  }

  Doubts merged{certain(), {}};
  merged.certain.join(other.certain());
  const auto keep = [&](const Knowledge &side) {
    for (const Assumption &assumption : side.assumptions())
      if (!listsAssumption(merged.assumptions, assumption) &&
          !merged.certain.covers(assumption.gain))
        merged.assumptions.push_back(assumption);
  };
  keep(*this);
  keep(other);
  while (merged.assumptions.size() > maxAssumptions) {
    merged.certain.join(merged.assumptions.front().gain);
    merged.assumptions.erase(merged.assumptions.begin());
  }

  // Sharing the result with one side makes the next join of the two free.
  const auto equals = [&](const Knowledge &side) {
    return merged.certain.isSameAs(side.certain()) &&
           merged.assumptions.size() == side.assumptions().size() &&
           llvm::all_of(merged.assumptions, [&](const Assumption &assumption) {
             return listsAssumption(side.assumptions(), assumption);
           });
  };
  if (merged.assumptions.empty()) {
    *this = Knowledge(merged.certain);
  } else if (equals(other)) {
    *this = other;
  } else if (!equals(*this)) {
    all_.join(other.all_);
    doubts_ = std::make_shared<Doubts>(std::move(merged));
  }
}

Knowledge Knowledge::condensed() const {
  return assumptions().size() <= maxInheritedAssumptions ? *this : Knowledge(all_);
}

Knowledge Knowledge::through(WaitId wait) const {
  auto doubts = std::make_shared<Doubts>();
  const Knowledge source = condensed();
  llvm::append_range(doubts->assumptions, source.assumptions());
  doubts->assumptions.push_back({source.certain(), {}});
  for (Assumption &assumption : doubts->assumptions)
    assumption.waits.push_back(wait);
  Knowledge result(all_);
  result.doubts_ = std::move(doubts);
  return result;
}

} // namespace ptovm
