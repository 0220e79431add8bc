#include "interp/kernels/row_kernels.h"

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

bool isOneLongRow(const RowKernelCall &call) {
  const int64_t cols = call.out.extent.cols;
  auto continues = [&](const BlockIn &block) {
    if (!block.data || (block.isSplat && block.pitch == 0))
      return true;
    return !block.isSplat && block.pitch == bytesOf(block.type, cols);
  };
  return continues(call.out) && std::ranges::all_of(call.in, continues);
}

/// Runs the kernel on rows shorter than a vector, by packing several of them into one padded row.
void runPackedRows(RowKernel kernel, const RowKernelCall &call, int64_t lanes) {
  constexpr int64_t capacity = 32;
  alignas(64) std::byte staging[4][capacity * sizeof(uint64_t)] = {};
  const auto [rows, cols] = call.out.extent;
  const int64_t outBytes = bytesOf(call.out.type, cols);
  const int64_t batch = capacity / cols;
  for (int64_t first = 0; first < rows; first += batch) {
    const int64_t count = std::min(batch, rows - first);
    RowKernelCall packed = call;
    packed.out = {staging[3], 0, call.out.type, {1, (count * cols + lanes - 1) & -lanes}};
    for (size_t source = 0; source < 3 && call.in[source].data; ++source) {
      const BlockIn in = call.in[source].from(first, 0);
      if (in.isSplat && in.pitch == 0)
        continue;
      const int64_t pieces = in.isSplat ? cols : 1;
      const auto pieceBytes = static_cast<size_t>(bytesOf(in.type, in.isSplat ? 1 : cols));
      std::byte *next = staging[source];
      for (int64_t row = 0; row < count; ++row)
        for (int64_t piece = 0; piece < pieces; ++piece, next += pieceBytes)
          std::memcpy(next, in.data + row * in.pitch, pieceBytes);
      packed.in[source] = {staging[source], 0, in.type};
    }
    kernel(packed);
    for (int64_t row = 0; row < count; ++row)
      std::memcpy(call.out.data + (first + row) * call.out.pitch, staging[3] + row * outBytes,
                  static_cast<size_t>(outBytes));
  }
}

} // namespace

void runRowKernel(RowKernel kernel, RowKernelCall call) {
  Extent &extent = call.out.extent;
  if (extent.empty())
    return;
  if (extent.rows > 1 && isOneLongRow(call))
    extent = {1, extent.rows * extent.cols};
  const int64_t lanes = mapKernels().lanes;
  const int64_t tail = extent.cols & (lanes - 1);
  extent.cols -= tail;
  const int64_t done = extent.cols;
  if (done > 0)
    kernel(call);
  if (tail == 0)
    return;
  call.out = call.out.slice({{extent.rows, tail}, 0, done});
  for (BlockIn &in : call.in)
    if (in.data)
      in = in.from(0, done);
  runPackedRows(kernel, call, lanes);
}

} // namespace ptovm
