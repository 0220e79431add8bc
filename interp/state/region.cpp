#include "interp/state/region.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

/// A region without the allocation, so that the overlap test can peel off one level at a time.
struct RegionView {
  int64_t base;
  int64_t runBytes;
  llvm::ArrayRef<Repeat> repeats;

  int64_t length() const { return lengthOf(runBytes, repeats); }
  int64_t outerStride() const { return repeats.empty() ? 0 : repeats.back().stride; }
  RegionView part(int64_t index) const {
    return {base + index * outerStride(), runBytes, repeats.drop_back()};
  }
};

ByteRange findOverlap(RegionView a, RegionView b) {
  const ByteRange common{std::max(a.base, b.base),
                         std::min(a.base + a.length(), b.base + b.length())};
  if (common.empty() || (a.repeats.empty() && b.repeats.empty()))
    return common;
  if (a.outerStride() < b.outerStride())
    std::swap(a, b);
  const int64_t stride = a.outerStride();
  const int64_t partLength = a.part(0).length();
  const int64_t first =
      std::max<int64_t>(0, llvm::divideFloorSigned(b.base - a.base - partLength, stride) + 1);
  int64_t last = std::min(a.repeats.back().count - 1, (common.end - 1 - a.base) / stride);
  // At equal pitch the pattern repeats, so the first few parts decide.
  if (b.outerStride() == stride)
    last = std::min(last, first + (partLength + b.part(0).length()) / stride + 1);
  for (int64_t index = first; index <= last; ++index)
    if (const ByteRange overlap = findOverlap(a.part(index), b); !overlap.empty())
      return overlap;
  return {};
}

void visitRuns(RegionView region, llvm::function_ref<void(ByteRange)> visit) {
  if (region.repeats.empty())
    return visit({region.base, region.base + region.runBytes});
  for (int64_t index = 0; index < region.repeats.back().count; ++index)
    visitRuns(region.part(index), visit);
}

} // namespace

void Region::normalise() {
  for (Repeat &repeat : repeats) {
    if (repeat.count == 0)
      runBytes = 0;
    if (repeat.stride < 0) {
      base += (repeat.count - 1) * repeat.stride;
      repeat.stride = -repeat.stride;
    }
  }
  std::ranges::sort(repeats, {}, &Repeat::stride);
  size_t kept = 0;
  for (const Repeat &repeat : repeats) {
    if (repeat.count == 1 || runBytes == 0)
      continue;
    if (kept == 0 && repeat.stride <= runBytes)
      runBytes += (repeat.count - 1) * repeat.stride;
    else if (kept > 0 && repeat.stride == repeats[kept - 1].stride * repeats[kept - 1].count)
      repeats[kept - 1].count *= repeat.count;
    else
      repeats[kept++] = repeat;
  }
  repeats.truncate(kept);
}

int64_t Region::byteCount() const {
  int64_t bytes = runBytes;
  for (const Repeat &repeat : repeats)
    bytes *= repeat.count;
  return bytes;
}

void Region::forEachRun(llvm::function_ref<void(ByteRange)> visit) const {
  visitRuns({base, runBytes, repeats}, visit);
}

ByteRange Region::firstOverlap(const Region &other) const {
  return findOverlap({base, runBytes, repeats}, {other.base, other.runBytes, other.repeats});
}

} // namespace ptovm
