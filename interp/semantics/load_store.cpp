// Moves between GM and tiles.
#include "interp/semantics/dma_plan.h"
#include "interp/semantics/fixpipe.h"
#include "interp/semantics/move_support.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

#include <algorithm>

namespace ptovm {
namespace {

constexpr int64_t dmaBlockBits = 32 * 8;

/// The DMA writes the last 32-byte block of each run whole.
void fillLastBlocks(Execution &execution, const TileValue &tile, const TensorValue &tensor,
                    Extent moved) {
  const TileType &type = tile.type;
  const bool makesBoxes =
      type.space == Space::Mat && !isBoxed(tensor.layout) && type.fractalBytes == 512;
  if (isBoxed(type.layout) && !makesBoxes)
    return;
  const int64_t block = dmaBlockBits / bitsOf(type.element);
  auto restOfBlock = [&](int64_t used, int64_t allocated) {
    return std::min(roundUpTo(used, block), allocated) - used;
  };
  const auto [rows, cols] = moved;
  const bool byColumns = type.layout == Layout::DN || type.layout == Layout::ZN;
  const Rect rest = byColumns ? Rect{{restOfBlock(rows, type.shape.rows), cols}, rows, 0}
                              : Rect{{rows, restOfBlock(cols, type.shape.cols)}, 0, cols};
  if (rest.extent.rows <= 0 || rest.extent.cols <= 0)
    return;
  const Window window = windowOf(tile, rest);
  if (const std::optional<Scalar> pad = type.padValue(); pad && !isBoxed(type.layout))
    execution.fill(window, *pad);
  else if (type.space == Space::Mat)
    execution.fill(window, Scalar{0, type.element});
  else
    execution.clobber(window);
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
  execution.requireWithin(DeviceRule::AccColumns, acc.valid.cols,
                          "a card would keep only the low 12 bits; use several stores");
  moveThroughFixpipe(execution, to, acc, {acc.valid});
}

void checkPrefetchReach(Execution &execution, const TileValue &tile, const TensorValue &tensor) {
  const llvm::ArrayRef<Dimension> all = tensor.dimensions;
  if (all.empty() || tile.type.space != Space::Vec)
    return;
  const Extent shape = tile.type.shape;
  const int64_t room = bytesOf(tile.type.element, shape.rows * shape.cols);
  int64_t rows = all.size() > 1 ? all.end()[-2].extent : 1;
  int64_t length = bytesOf(tensor.type, all.back().extent);
  if (length > 0 && rows > room / length) {
    rows = std::min(rows, shape.rows);
    length = std::min(length, bytesOf(tile.type.element, shape.cols));
  }
  if (const int64_t reach = rows * roundUpTo(length, dmaBlockBits / 8); reach > room)
    execution.breaks(DeviceRule::PrefetchFillsBlocks,
                     formatText("a card pads each of these {} rows of {} bytes to whole blocks, so "
                                "it would write {} bytes, but {} has {}",
                                rows, length, reach, execution.nameOf(tile), room),
                     "use a larger tile, or prefetch rows that are multiples of 32 bytes");
}

} // namespace

void execTLoad(Execution &execution) {
  const TileValue &tile = execution.tile(0);
  const TensorValue &tensor = execution.tensor(1);
  if (tile.valid.empty())
    return;
  const Window from = planDma(execution, tile, tensor);
  execution.copy(windowOf(tile, {from.extent()}), from);
  fillLastBlocks(execution, tile, tensor, from.extent());
}

void execTStore(Execution &execution) {
  const TileValue &tile = execution.tile(1);
  if (tile.valid.empty())
    return;
  const TileType &type = tile.type;
  if (type.space == Space::Vec && isBoxed(type.layout) && type.layout != Layout::NZ &&
      (type.shape.rows == 1 || type.shape.cols == 1) &&
      !execution.instruction.has(Attribute::Lenient))
    execution.breaks(DeviceRule::StoreOfBoxedLine,
                     formatText("{} is {}, so a card would store nothing", execution.nameOf(tile),
                                nameOf(type.layout)),
                     "store it through a tile without boxes at the same address");
  const Window to = planDma(execution, tile, execution.tensor(0));
  if (tile.type.space == Space::Acc)
    return storeAccumulator(execution, to, tile);
  storeToGm(execution, to, windowOf(tile, {to.extent()}));
}

void execTStoreFp(Execution &execution) { execTStore(execution); }

void execTPrefetch(Execution &execution) {
  // Nothing can depend on what a hint read, so it conflicts with no write to GM.
  const TileValue &tile = execution.tile(0);
  execution.clobber(windowOf(tile, {tile.type.shape}));
  if (execution.has(1))
    checkPrefetchReach(execution, tile, execution.tensor(1));
}

} // namespace ptovm
