// Moves between GM and tiles.
#include "interp/semantics/fixpipe.h"
#include "interp/semantics/move_support.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

#include <algorithm>

namespace ptovm {
namespace {

constexpr int64_t dmaBlockBits = 32 * 8;

void requireLoadableRows(const Execution &execution, const TileValue &tile) {
  const int64_t limit = tile.type.space == Space::Vec ? 4095 : 16384;
  if (!execution.profile.isA5() && tile.type.layout != Layout::DN && tile.valid.rows > limit)
    throw Fault(Code::BadOperand,
                formatText("on {} a tload into {} moves at most {} rows, but {} has {}",
                           execution.profile.name, nameOf(tile.type.space), limit,
                           execution.nameOf(tile), tile.valid.rows));
}

/// What the DMA writes in the rest of the last 32-byte block of each row, if anything.
std::optional<Scalar> loadPadding(const TileType &tile, const TensorValue &tensor) {
  if (!isBoxed(tile.layout))
    return tile.padValue();
  if (tile.space == Space::Mat && isBoxed(tile.layout) && !isBoxed(tensor.layout) &&
      tile.fractalBytes == 512)
    return Scalar{0, tile.element};
  return std::nullopt;
}

void padLastBlocks(Execution &execution, const TileValue &tile, Scalar value) {
  const int64_t block = dmaBlockBits / bitsOf(tile.type.element);
  auto restOfBlock = [&](int64_t valid, int64_t allocated) {
    return std::min(roundUpTo(valid, block), allocated) - valid;
  };
  const auto [rows, cols] = tile.valid;
  const bool byColumns = tile.type.layout == Layout::DN || tile.type.layout == Layout::ZN;
  const Rect rest = byColumns ? Rect{{restOfBlock(rows, tile.type.shape.rows), cols}, rows, 0}
                              : Rect{{rows, restOfBlock(cols, tile.type.shape.cols)}, 0, cols};
  if (!rest.extent.empty())
    execution.fill(windowOf(tile, rest), value);
}

void storeAccumulator(Execution &execution, const Window &to, const TileValue &acc) {
  if (isBoxed(execution.tensor(0).layout)) {
    if (acc.valid.cols % 16 != 0)
      throw Fault(Code::BadOperand,
                  formatText("nz output needs a multiple of 16 valid columns, but {} has {}",
                             execution.nameOf(acc), acc.valid.cols));
    if (to.base % 32 != 0)
      throw Fault(
          Code::Misaligned,
          formatText("nz output must be aligned to 32 bytes, but starts at byte {}", to.base));
  }
  moveThroughFixpipe(execution, to, acc, {acc.valid});
}

} // namespace

void execTLoad(Execution &execution) {
  const TileValue &tile = execution.tile(0);
  const TensorValue &tensor = execution.tensor(1);
  if (tile.valid.empty())
    return;
  requireLoadableRows(execution, tile);
  execution.copy(windowOf(tile), windowOf(tensor, tile.valid));
  if (const std::optional<Scalar> padding = loadPadding(tile.type, tensor))
    padLastBlocks(execution, tile, *padding);
}

void execTStore(Execution &execution) {
  const TileValue &tile = execution.tile(1);
  if (tile.valid.empty())
    return;
  const Window to = windowOf(execution.tensor(0), tile.valid);
  if (tile.type.space == Space::Acc)
    return storeAccumulator(execution, to, tile);
  if (tile.type.space == Space::Vec && tile.type.layout == Layout::ND)
    execution.requireWithin(DeviceRule::VecStoreRows, tile.valid.rows);
  storeToGm(execution, to, windowOf(tile));
}

void execTStoreFp(Execution &execution) { execTStore(execution); }

void execTPrefetch(Execution &execution) {
  // Nothing can depend on what a hint read, so it conflicts with no write to GM.
  const TileValue &tile = execution.tile(0);
  execution.clobber(windowOf(tile, {tile.type.shape}));
}

} // namespace ptovm
