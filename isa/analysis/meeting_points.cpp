#include "isa/analysis/meeting_points.h"

#include <utility>

namespace ptovm {

std::vector<size_t>
findMeetingPoints(size_t end,
                  llvm::function_ref<llvm::SmallVector<size_t, 2>(size_t)> successorsOf) {
  constexpr size_t unknown = SIZE_MAX;
  std::vector<size_t> points(end + 1, unknown);
  points.back() = end;
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t position = end; position-- > 0;) {
      size_t point = unknown;
      for (size_t other : successorsOf(position)) {
        if (points[other] == unknown)
          continue;
        while (point != unknown && point != other) {
          size_t &lower = point < other ? point : other;
          lower = points[lower];
        }
        point = other;
      }
      changed |= std::exchange(points[position], point) != point;
    }
  }
  return points;
}

} // namespace ptovm
