#include "interp/run/view_fit.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// Whether merging and splitting neighbouring dimensions turns one shape into the other.
bool rowsNest(llvm::ArrayRef<int64_t> a, llvm::ArrayRef<int64_t> b) {
  std::vector<int64_t> strides;
  for (const llvm::ArrayRef<int64_t> shape : {a, b})
    for (size_t axis = 0; axis < shape.size(); ++axis)
      strides.push_back(productOfExtents(shape.drop_front(axis)));
  llvm::sort(strides);
  return std::ranges::adjacent_find(strides, [](int64_t inner, int64_t outer) {
           return outer % inner != 0;
         }) == strides.end();
}

} // namespace

std::vector<int64_t> arrayShapeOf(const TensorValue &view) {
  auto dimensions = view.dimensions;
  llvm::erase_if(dimensions, [](Dimension each) { return each.extent == 1 || each.stride == 0; });
  std::ranges::sort(dimensions, std::greater(), &Dimension::stride);
  if (dimensions.empty() || dimensions.back().stride != 1)
    dimensions.push_back({1, 1});
  std::vector<int64_t> shape{dimensions.front().extent};
  for (const auto &[outer, inner] : llvm::zip(dimensions, llvm::drop_begin(dimensions))) {
    if (outer.stride % inner.stride != 0 || outer.stride / inner.stride < inner.extent)
      return {};
    shape.push_back(outer.stride / inner.stride);
  }
  return shape;
}

int64_t reachOf(const TensorValue &view) {
  int64_t reach = 1;
  for (const auto [extent, stride] : view.dimensions)
    reach += std::max<int64_t>(0, (extent - 1) * stride);
  return reach;
}

ViewFit fitOfView(const TensorValue &view, int64_t inputBytes, llvm::ArrayRef<int64_t> shape) {
  const int64_t reach = reachOf(view);
  if (bytesOf(view.type, reach) > inputBytes)
    return ViewFit::Shorter;
  const std::vector<int64_t> viewed = arrayShapeOf(view);
  const int64_t count = productOfExtents(viewed);
  if (viewed.empty())
    return ViewFit::Fits;
  // A view with gaps is a window on something larger, which may go on after it too.
  if (bytesOf(view.type, count) != inputBytes)
    return count == reach && count == view.elementCount() ? ViewFit::Longer : ViewFit::Fits;

  std::vector<int64_t> given = shape.vec();
  std::erase(given, 1);
  // Boxes are saved in the shape of their matrix, and other types count in other units.
  if (given == viewed || isBoxed(view.layout) || productOfExtents(given) != count)
    return ViewFit::Fits;
  if (std::ranges::is_permutation(given, viewed))
    return ViewFit::Transposed;
  return rowsNest(given, viewed) ? ViewFit::Fits : ViewFit::OtherShape;
}

} // namespace ptovm
