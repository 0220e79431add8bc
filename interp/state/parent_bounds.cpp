#include "interp/state/parent_bounds.h"

#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

std::string nameOfParent(const Module &module, const Window &window, const Overhang &overhang) {
  return "%" + (window.buffer.isGm() ? module.views[static_cast<ViewId>(overhang.parent)].name
                                     : module.tiles[static_cast<TileId>(overhang.parent)].name);
}

void requireInsideBytes(const Module &module, const Window &window, const Overhang &overhang) {
  for (const Region &region : window.regions()) {
    const ByteRange bounds = region.bounds();
    if (bounds.begin >= overhang.start && bounds.end <= overhang.start + overhang.extent)
      continue;
    throw Fault(Code::OutOfBounds,
                formatText("the access covers bytes {} to {} of {}, which has {}",
                           bounds.begin - overhang.start, bounds.end - 1 - overhang.start,
                           nameOfParent(module, window, overhang), overhang.extent),
                "a window may reach past what it was cut from, but an access may not");
  }
}

void requireInsideDimension(const Module &module, const Window &window, const Axis &axis,
                            const Overhang &overhang) {
  int64_t first = axis.first / overhang.inner;
  int64_t last = (axis.first + axis.count - 1) / overhang.inner;
  // An access that goes on into the next round of the dimension touches both of its ends.
  const bool wraps = first / overhang.length != last / overhang.length;
  first = overhang.start + (wraps ? 0 : first % overhang.length);
  last = overhang.start + (wraps ? overhang.length - 1 : last % overhang.length);
  if (first >= 0 && last < overhang.extent)
    return;
  throw Fault(Code::OutOfBounds,
              formatText("the access covers {} of dimension {} of {}, whose extent is {}",
                         first == last ? formatText("element {}", first)
                                       : formatText("elements {} to {}", first, last),
                         overhang.dimension, nameOfParent(module, window, overhang),
                         overhang.extent),
              "check the window's offset; for a tail, shrink the window and the tile's valid "
              "region to what is left");
}

} // namespace

void requireInsideParents(const Module &module, const Window &window) {
  if (window.extent().empty())
    return;
  for (const Axis *axis : {&window.rows, &window.cols})
    for (const Overhang &overhang : axis->overhangs) {
      if (overhang.isInBytes())
        requireInsideBytes(module, window, overhang);
      else
        requireInsideDimension(module, window, *axis, overhang);
    }
}

void requireInsideParents(const Module &module, TensorValue tensor) {
  if (tensor.overhangs.empty())
    return;
  tensor.layout = Layout::ND;
  requireInsideParents(module, windowOf(tensor));
}

ByteRange bytesInsideParents(const TensorValue &tensor) {
  const int64_t base = tensor.address.offset();
  int64_t lowest = tensor.startsAtOddNibble ? 1 : 0;
  int64_t highest = lowest;
  for (const auto &[axis, dimension] : llvm::enumerate(tensor.dimensions)) {
    int64_t first = 0;
    int64_t last = dimension.extent - 1;
    for (const Overhang &overhang : tensor.overhangs)
      if (overhang.dimension == static_cast<int64_t>(axis)) {
        first = std::max(first, overhang.before());
        last = std::min(last, dimension.extent - 1 - overhang.after());
      }
    if (first > last)
      return {base, base};
    lowest += std::min(first * dimension.stride, last * dimension.stride);
    highest += std::max(first * dimension.stride, last * dimension.stride);
  }
  const int64_t bits = bitsOf(tensor.type);
  ByteRange bytes{base + (lowest * bits >> 3), base + (((highest + 1) * bits + 7) >> 3)};
  for (const Overhang &overhang : tensor.overhangs)
    if (overhang.isInBytes())
      bytes = {std::max(bytes.begin, overhang.start),
               std::min(bytes.end, overhang.start + overhang.extent)};
  return bytes.empty() ? ByteRange{base, base} : bytes;
}

} // namespace ptovm
