#include "interp/kernels/elementwise.h"

#include "interp/kernels/row_kernels.h"

#include <cstring>

namespace ptovm {
namespace {

void copyBlockRows(const BlockOut &out, const BlockIn &in) {
  const auto rowBytes = static_cast<size_t>(bytesOf(out.type, out.extent.cols));
  for (int64_t row = 0; row < out.extent.rows; ++row)
    std::memmove(out.data + row * out.pitch, in.data + row * in.pitch, rowBytes);
}

} // namespace

BlockOut mapBlock(MapOp op, const BlockOut &out, const BlockIn &a, const BlockIn &b,
                  const BlockIn &c) {
  if (out.extent.empty() || out.isLater)
    return out;
  if (op == MapOp::Copy && !a.isSplat) {
    copyBlockRows(out, a);
  } else if (const RowKernel kernel = mapKernels().findMap(op, out.type)) {
    runRowKernel(kernel, {out, {a, b, c}});
  } else {
    for (int64_t row = 0; row < out.extent.rows; ++row)
      for (int64_t col = 0; col < out.extent.cols; ++col) {
        auto element = [&](const BlockIn &in) { return in.data ? in.at(row, col) : Scalar{}; };
        out.set(row, col, evaluate(op, element(a), element(b), element(c)));
      }
  }
  return out;
}

BlockOut reducePairs(MapOp op, const BlockOut &out, const BlockIn &in) {
  if (out.isLater)
    return out;
  if (const RowKernel kernel = mapKernels().findPairs(op, out.type)) {
    const ElementType pair = unsignedTypeOf(2 * bitsOf(out.type));
    runRowKernel(kernel, {out, {{in.data, in.pitch, pair}}});
  } else {
    for (int64_t row = 0; row < out.extent.rows; ++row)
      for (int64_t col = 0; col < out.extent.cols; ++col)
        out.set(row, col, evaluate(op, in.at(row, 2 * col), in.at(row, 2 * col + 1)));
  }
  return out;
}

} // namespace ptovm
