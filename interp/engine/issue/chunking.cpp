#include "interp/engine/issue/chunking.h"

#include "isa/table/device_rules.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

TensorValue asMatrices(TensorValue tensor, const TileValue &staging) {
  auto &dimensions = tensor.dimensions;
  llvm::erase_if(dimensions, [](const Dimension &each) { return each.extent == 1; });
  // Both sides have one layout, so boxes can travel as the plain elements that they are.
  tensor.layout = Layout::ND;
  while (dimensions.size() < 2)
    dimensions.insert(staging.valid.cols == 1 ? dimensions.end() : dimensions.begin(), Dimension{});
  return tensor;
}

void requireSameShape(const TensorValue &a, const TensorValue &b) {
  if (!std::ranges::equal(a.dimensions, b.dimensions, {}, &Dimension::extent, &Dimension::extent))
    throw Fault(Code::BadOperand,
                formatText("the two tensors must have one shape, but are {} and {}", a.shapeText(),
                           b.shapeText()));
}

Chunking::Chunking(const TensorValue &tensor, const TileValue &staging) : step_(staging.valid) {
  const int64_t elements = tensor.elementCount();
  if (elements == 0)
    return;
  const int64_t cols = tensor.dimensions.back().extent;
  const int64_t rows = tensor.dimensions.end()[-2].extent;
  fitsAtOnce_ = elements / cols <= step_.rows && cols <= step_.cols;
  blocks_ = {llvm::divideCeilSigned(rows, step_.rows), llvm::divideCeilSigned(cols, step_.cols)};
  count_ = fitsAtOnce_ ? 1 : elements / (rows * cols) * blocks_.rows * blocks_.cols;
}

TensorValue Chunking::cut(const TensorValue &tensor, int64_t index) const {
  if (fitsAtOnce_)
    return tensor;
  const Dimension cols = tensor.dimensions.back();
  const Dimension rows = tensor.dimensions.end()[-2];
  const int64_t col = index % blocks_.cols * step_.cols;
  const int64_t row = index / blocks_.cols % blocks_.rows * step_.rows;
  const int64_t matrix = index / blocks_.cols / blocks_.rows;
  TensorValue chunk = tensor;
  chunk.address = tensor.addressOf((matrix * rows.extent + row) * cols.extent + col);
  chunk.dimensions = {{std::min(step_.rows, rows.extent - row), rows.stride},
                      {std::min(step_.cols, cols.extent - col), cols.stride}};
  return chunk;
}

void judgeStagingWidth(const Issue &issue, const TensorValue &tensor, const TileValue &staging) {
  const int64_t elements = tensor.elementCount();
  if (issue.cursor() != 0 || elements == 0 || tensor.dimensions.empty() || isBoxed(tensor.layout) ||
      staging.type.layout != Layout::ND)
    return;
  const int64_t cols = tensor.dimensions.back().extent;
  const int64_t width = staging.valid.cols;
  if (cols % width == 0)
    return;
  const bool fitsAtOnce = cols < width && elements / cols <= staging.valid.rows;
  if (fitsAtOnce || issue.instruction.word<Attribute::Columns>() == ColumnsKnown::Static)
    issue.breaks(fitsAtOnce ? DeviceRule::StagingTooWide : DeviceRule::StagingStaticTail,
                 formatText("a card would move {} elements where a row has only {} left, and so "
                            "write past its end",
                            width, cols % width),
                 fitsAtOnce
                     ? formatText("give the staging tile {} valid columns", cols)
                     : "make the staging tile's valid columns dynamic, or divide the tensor's");
}

TileValue holding(TileValue staging, const TensorValue &chunk) {
  const int64_t cols = chunk.dimensions.back().extent;
  staging.valid = {chunk.elementCount() / cols, cols};
  return staging;
}

llvm::SmallVector<TileValue, 3> stagingTiles(const Issue &issue, size_t first) {
  llvm::SmallVector<TileValue, 3> tiles;
  for (size_t position = first; issue.is<TileRef>(position); ++position) {
    const TileValue tile = issue.tile(position);
    const std::string &name = issue.module.tiles[tile.id].name;
    if (tile.valid.empty())
      throw Fault(Code::BadOperand,
                  formatText("the staging tile %{} has an empty valid region", name));
    for (const TileValue &other : tiles)
      if (other.span().overlaps(tile.span()))
        throw Fault(Code::TileOverlap,
                    formatText("the staging tiles %{} and %{} overlap",
                               issue.module.tiles[other.id].name, name),
                    "give each its own bytes");
    tiles.push_back(tile);
  }
  return tiles;
}

void planChunk(Issue &issue, llvm::ArrayRef<TileValue> tiles, int64_t count,
               llvm::function_ref<Chunk(int64_t)> chunkAt, bool adds) {
  const int64_t index = issue.cursor();
  if (count == 0)
    return;
  const Opcode opcode = issue.instruction.opcode;
  const bool drains = issue.instruction.has(Attribute::Drain) || opcode == Opcode::TGet ||
                      (opcode == Opcode::TPut && (tiles.size() == 2 || count > 1));
  auto slotOf = [&](int64_t chunk) {
    return static_cast<uint8_t>(static_cast<size_t>(chunk) % tiles.size());
  };
  auto loaded = [&](int64_t chunk) { return PipeFlag{Pipe::MTE2, Pipe::MTE3, slotOf(chunk)}; };
  auto stored = [&](int64_t chunk) { return PipeFlag{Pipe::MTE3, Pipe::MTE2, slotOf(chunk)}; };
  auto store = [&](int64_t chunk) {
    const AttributeValue add{Attribute::Add, Absent{}};
    issue.waitFlag(loaded(chunk));
    if (drains)
      issue.drainPipes();
    for (const TensorValue &destination : chunkAt(chunk).destinations)
      issue.enqueueWork(Pipe::MTE3, Opcode::TStore,
                        {destination, holding(tiles[slotOf(chunk)], destination)},
                        llvm::ArrayRef(&add, adds ? 1 : 0));
  };

  issue.beginInnerSteps();
  const bool overlapsPrevious = tiles.size() == 2 && index > 0;
  if (overlapsPrevious)
    store(index - 1);
  const TensorValue source = chunkAt(index).source;
  issue.enqueueWork(Pipe::MTE2, Opcode::TLoad, {holding(tiles[slotOf(index)], source), source});
  if (overlapsPrevious)
    issue.setFlag(stored(index - 1));
  issue.setFlag(loaded(index));
  if (overlapsPrevious)
    issue.waitFlag(stored(index - 1));
  if (tiles.size() == 1 || index + 1 == count) {
    store(index);
    issue.handOver(stored(index));
  }
  if (index + 1 < count)
    issue.continueAt(index + 1);
}

} // namespace ptovm
