#include "isa/support/suggest.h"

#include "isa/support/format.h"

#include <algorithm>
#include <tuple>

namespace ptovm {

Suggester &Suggester::consider(llvm::StringRef candidate) {
  constexpr size_t longestName = 100;
  if (typed_.size() > longestName || candidate.empty())
    return *this;
  const std::string lower = candidate.lower();
  const size_t reach = std::clamp<size_t>((typed_.size() + 1) / 3, 1, 3);
  const size_t edits = llvm::StringRef(typed_).edit_distance(lower, true, unsigned(reach + 1));
  // Two swapped letters are the likeliest slip, though they count as two edits.
  const bool swapped = edits == 2 && std::ranges::is_permutation(typed_, lower);
  if (!swapped && (edits > reach || edits >= std::max(typed_.size(), lower.size())))
    return *this;
  const size_t distance = swapped ? 1 : 2 * edits;
  if (best_.empty() ||
      std::tuple(distance, candidate) < std::tuple(bestDistance_, llvm::StringRef(best_))) {
    best_ = candidate;
    bestDistance_ = distance;
  }
  return *this;
}

Suggester &Suggester::considerWords(llvm::StringRef words) {
  for (; !words.empty(); words = words.split(' ').second)
    consider(words.split(' ').first);
  return *this;
}

std::string Suggester::hint(llvm::StringRef prefix) const {
  return best_.empty() ? "" : formatText("; did you mean '{}{}'?", prefix, best_);
}

} // namespace ptovm
