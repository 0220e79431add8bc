#include "interp/state/overhang.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

/// Keeps sums from overflowing. Such an index is far outside any parent.
int64_t clampIndex(int64_t index) {
  constexpr int64_t limit = int64_t{1} << 60;
  return std::clamp(index, -limit, limit);
}

/// Whether no other overhang of its dimension leaves out more on that side. The oldest wins a tie.
bool isTightest(const Overhangs &all, const Overhang &one, int64_t (Overhang::*outside)() const) {
  return (one.*outside)() > 0 && llvm::none_of(all, [&](const Overhang &other) {
           return other.dimension == one.dimension &&
                  std::pair((other.*outside)(), &one) > std::pair((one.*outside)(), &other);
         });
}

} // namespace

void cutDimension(Overhangs &overhangs, size_t parent, size_t dimension, int64_t extent,
                  int64_t start, int64_t length) {
  Overhang own{static_cast<int64_t>(parent), static_cast<int64_t>(dimension), 0, extent};
  if (overhangs.empty() && start >= 0 && length >= 0 && start <= extent - length)
    return;
  overhangs.push_back(own);
  for (Overhang &each : overhangs)
    if (each.dimension == own.dimension) {
      each.start = clampIndex(each.start + clampIndex(start));
      each.length = clampIndex(length);
    }
  // At most two stay for each dimension, however often a loop cuts a view from itself.
  Overhangs kept;
  for (const Overhang &each : overhangs)
    if (each.dimension != own.dimension || isTightest(overhangs, each, &Overhang::before) ||
        isTightest(overhangs, each, &Overhang::after))
      kept.push_back(each);
  overhangs = std::move(kept);
}

Overhangs OverhangTable::of(size_t binding) const {
  Overhangs overhangs;
  if (!entries_.empty())
    for (const Entry &entry : std::ranges::equal_range(entries_, binding, {}, &Entry::binding))
      overhangs.push_back(entry.overhang);
  return overhangs;
}

void OverhangTable::assign(size_t binding, llvm::ArrayRef<Overhang> overhangs) {
  const auto old = std::ranges::equal_range(entries_, binding, {}, &Entry::binding);
  auto place = entries_.erase(old.begin(), old.end());
  for (const Overhang &overhang : overhangs)
    place = entries_.insert(place, {binding, overhang}) + 1;
}

} // namespace ptovm
