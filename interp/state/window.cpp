#include "interp/state/window.h"

#include "interp/state/fault.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// A regular part of an axis: its levels in full, from `offset`.
struct AxisBlock {
  int64_t offset = 0;
  llvm::SmallVector<Repeat, 4> levels;
};

/// Cuts an axis into the fewest regular blocks: a ragged start, whole boxes, a ragged end.
llvm::SmallVector<AxisBlock, 3> cutIntoBlocks(const Axis &axis) {
  llvm::SmallVector<AxisBlock, 3> blocks;
  for (int64_t index = 0; index < axis.count;) {
    AxisBlock &block = blocks.emplace_back(AxisBlock{axis.offset(index), {}});
    int64_t position = axis.first + index;
    int64_t unit = 1;
    for (const Repeat &level : axis.levels) {
      int64_t count = (axis.count - index) / unit;
      const bool isOutermost = &level == &axis.levels.back();
      if (!isOutermost)
        count = std::min(count, level.count - position % level.count);
      block.levels.push_back({count, level.stride});
      unit *= count;
      if (isOutermost || count < level.count)
        break;
      position /= level.count;
    }
    index += unit;
  }
  return blocks;
}

Axis axisOfTile(const AxisLayout &layout, int64_t first, int64_t count) {
  if (layout.box == 1)
    return {count, first, {{count, layout.boxStride}}};
  return {count, first, {{layout.box, layout.stride}, {count, layout.boxStride}}};
}

/// Folds dimensions, outermost first, into one axis.
Axis foldDimensions(llvm::ArrayRef<Dimension> dimensions) {
  Axis axis{1, 0, {}};
  for (const Dimension &dimension : llvm::reverse(dimensions)) {
    axis.count *= dimension.extent;
    if (dimension.extent > 1)
      axis.levels.push_back({dimension.extent, dimension.stride});
  }
  if (axis.levels.empty())
    axis.levels.push_back({1, 1});
  return axis;
}

/// Gives each overhang to the axis along which its dimension runs. In the tensor's row-major order,
/// one row follows another after `pitch` elements, `rowCount` times; the rest belongs to the
/// columns.
void shareOverhangs(const TensorValue &tensor, Axis &rows, Axis &cols, int64_t pitch,
                    int64_t rowCount) {
  if (rows.count == 0 || cols.count == 0)
    return;
  for (Overhang overhang : tensor.overhangs) {
    const bool isInnermost = overhang.inner * overhang.length <= pitch;
    const bool isRows = !isInnermost && rowCount > 1 && overhang.inner / pitch < rowCount;
    if (!isInnermost)
      overhang.inner /= isRows ? pitch : rowCount;
    // The columns then count from 1.
    if (tensor.startsAtOddNibble && !isRows && overhang.length > 1) {
      --overhang.start;
      ++overhang.length;
    }
    (isRows ? rows : cols).overhangs.push_back(overhang);
  }
}

Window windowOfAxes(const TensorValue &tensor, Axis rows, Axis cols) {
  const int64_t offset = tensor.address.offset();
  if (tensor.startsAtOddNibble) {
    if (cols.levels.size() != 1 || cols.levels[0].stride != 1)
      throw Fault(Code::Misaligned, "a strided 4-bit operand must start on a byte");
    cols.first = 1;
  }
  return {Buffer(tensor.address), offset, tensor.type, std::move(rows), std::move(cols), {}};
}

/// For axes that between them hold all of the tensor.
Window windowOfWhole(const TensorValue &tensor, Axis rows, Axis cols) {
  shareOverhangs(tensor, rows, cols,
                 tensor.dimensions.empty() ? 1 : tensor.dimensions.back().extent, rows.count);
  return windowOfAxes(tensor, std::move(rows), std::move(cols));
}

/// An NZ tensor is `[..., column boxes, row boxes, 16, box width]`, or dense and `[rows, cols]`.
Window windowOfBoxedTensor(const TensorValue &tensor) {
  const llvm::ArrayRef<Dimension> all = tensor.dimensions;
  if (all.size() == 2) {
    const Extent shape{all[0].extent, all[1].extent};
    const MatrixLayout layout =
        layOut(tensor.layout, shape, boxOf(tensor.layout, tensor.type, 512));
    return windowOfWhole(tensor, axisOfTile(layout.rows, 0, shape.rows),
                         axisOfTile(layout.cols, 0, shape.cols));
  }
  if (all.size() < 4)
    throw Fault(Code::BadOperand, "a view with a boxed layout has 2, 4 or 5 dimensions");
  llvm::SmallVector<Dimension, 3> cols(all.drop_back(3));
  cols.push_back(all.back());
  return windowOfWhole(tensor, foldDimensions(all.drop_back().take_back(2)), foldDimensions(cols));
}

Window windowFromOrigin(const TensorValue &tensor, Extent extent) {
  llvm::ArrayRef<Dimension> room = tensor.dimensions;
  // A last dimension of extent 1 pairs with the one column of a tile, and otherwise does not count.
  if (extent.cols > 1 && !room.empty() && room.back() == Dimension{})
    room = room.drop_back();
  auto take = [&](int64_t count, const char *what) {
    const Dimension dimension = room.empty() ? Dimension{} : room.back();
    if (count > dimension.extent && !extent.empty())
      throw Fault(
          Code::OutOfBounds,
          formatText("the tile has {} valid {}, but the tensor has only {} from this element on",
                     count, what, dimension.extent),
          "shrink the tile's valid region with tsetvalid");
    room = room.empty() ? room : room.drop_back();
    return Axis::strided(count, dimension.stride);
  };
  const bool isColumn = extent.cols == 1 && room.size() == 1;
  const int64_t pitch = isColumn || room.empty() ? 1 : room.back().extent;
  Axis cols = isColumn ? Axis::strided(1, 1) : take(extent.cols, "columns");
  Axis rows = take(extent.rows, "rows");
  shareOverhangs(tensor, rows, cols, pitch, INT64_MAX);
  return windowOfAxes(tensor, std::move(rows), std::move(cols));
}

} // namespace

int64_t Axis::offset(int64_t index) const {
  index += first;
  int64_t total = 0;
  for (size_t level = 0; level + 1 < levels.size(); ++level) {
    total += index % levels[level].count * levels[level].stride;
    index /= levels[level].count;
  }
  return total + index * levels.back().stride;
}

Window Window::slice(Rect rect) const {
  Window part = *this;
  part.rows.first += rect.row;
  part.rows.count = rect.extent.rows;
  part.cols.first += rect.col;
  part.cols.count = rect.extent.cols;
  return part;
}

Window Window::transposed() const { return {buffer, base, type, cols, rows, tile}; }

llvm::SmallVector<Region, 1> Window::regions() const {
  llvm::SmallVector<Region, 1> all;
  const int64_t bits = bitsOf(type);
  // Most windows are plain rows, and every instruction asks for its own.
  if (rows.levels.size() == 1 && cols.levels.size() == 1 && bits >= 8 && !extent().empty()) {
    const int64_t size = bits / 8;
    const int64_t rowStride = rows.levels[0].stride * size;
    const int64_t colStride = cols.levels[0].stride * size;
    Region &region = all.emplace_back();
    region.base = base + rows.first * rowStride + cols.first * colStride;
    if (colStride == size && (rows.count == 1 || rowStride == cols.count * size)) {
      region.runBytes = rows.count * cols.count * size;
      return all;
    }
    region.runBytes = size;
    region.repeats = {{cols.count, colStride}, {rows.count, rowStride}};
    region.normalise();
    return all;
  }
  const llvm::SmallVector<AxisBlock, 3> colBlocks = cutIntoBlocks(cols);
  for (const AxisBlock &rowBlock : cutIntoBlocks(rows))
    for (const AxisBlock &colBlock : colBlocks) {
      // Merged in elements first, so that the nibbles of a row become one run.
      Region region{rowBlock.offset + colBlock.offset, 1, {}};
      region.repeats.append(colBlock.levels.begin(), colBlock.levels.end());
      region.repeats.append(rowBlock.levels.begin(), rowBlock.levels.end());
      region.normalise();
      const int64_t begin = region.base * bits >> 3;
      region.runBytes = bytesOf(type, region.base + region.runBytes) - begin;
      region.base = base + begin;
      for (Repeat &repeat : region.repeats) {
        // Rows of 4-bit elements at an odd pitch start on either half of a byte.
        if (repeat.stride * bits % 8 != 0)
          region.runBytes += repeat.count / 2;
        repeat.stride = repeat.stride * bits >> 3;
      }
      if (bits < 8)
        region.normalise();
      all.push_back(std::move(region));
    }
  return all;
}

bool Window::sharesBytesWith(const Window &other) const {
  if (buffer != other.buffer)
    return false;
  const llvm::SmallVector<Region, 1> others = other.regions();
  for (const Region &mine : regions())
    for (const Region &theirs : others)
      if (!mine.firstOverlap(theirs).empty())
        return true;
  return false;
}

Window windowOf(const TileValue &tile, Rect rect) {
  const MatrixLayout layout = tile.type.matrixLayout();
  Window window{tile.buffer(),
                tile.address,
                tile.type.element,
                axisOfTile(layout.rows, rect.row, rect.extent.rows),
                axisOfTile(layout.cols, rect.col, rect.extent.cols),
                tile.id};
  for (const Overhang &overhang : tile.overhangs)
    (overhang.dimension == 0 ? window.rows : window.cols).overhangs.push_back(overhang);
  return window;
}

Window flatWindowOf(const TileValue &tile, int64_t firstElement, int64_t count) {
  Axis cols{count, firstElement, {{count, 1}}};
  llvm::copy_if(tile.overhangs, std::back_inserter(cols.overhangs),
                std::mem_fn(&Overhang::isInBytes));
  return {tile.buffer(),       tile.address,    tile.type.element,
          Axis::strided(1, 0), std::move(cols), tile.id};
}

Window windowOf(const TensorValue &tensor) {
  if (isBoxed(tensor.layout))
    return windowOfBoxedTensor(tensor);
  const llvm::ArrayRef<Dimension> all = tensor.dimensions;
  const size_t leading = all.empty() ? 0 : all.size() - 1;
  return windowOfWhole(tensor, foldDimensions(all.take_front(leading)),
                       foldDimensions(all.drop_front(leading)));
}

Window windowOfColumns(const TensorValue &tensor) {
  if (tensor.dimensions.size() < 2)
    return windowOf(tensor).transposed();
  llvm::SmallVector<Dimension, maxDimensions> cols = tensor.dimensions;
  const Dimension rows = cols[cols.size() - 2];
  cols.erase(cols.end() - 2);
  return windowOfWhole(tensor, foldDimensions(rows), foldDimensions(cols));
}

std::optional<Window> findWindowOf(const TensorValue &tensor, Extent extent) {
  if (extent.empty())
    return windowOfAxes(tensor, Axis::strided(extent.rows, 1), Axis::strided(extent.cols, 1));
  if (tensor.isOrigin && !isBoxed(tensor.layout))
    return windowFromOrigin(tensor, extent);
  Window whole = windowOf(tensor);
  if (whole.extent() == extent)
    return whole;
  if (isBoxed(tensor.layout) && extent.rows <= whole.rows.count && extent.cols <= whole.cols.count)
    return whole.slice({extent});
  if (tensor.layout == Layout::DN && tensor.dimensions.size() > 2)
    if (Window columns = windowOfColumns(tensor); columns.extent() == extent)
      return columns;
  TensorValue squeezed = tensor;
  llvm::erase_if(squeezed.dimensions, [](const Dimension &each) { return each.extent == 1; });
  if (extent.cols == 1)
    squeezed.dimensions.emplace_back();
  if (!isBoxed(tensor.layout))
    whole = windowOf(squeezed);
  return whole.extent() == extent ? std::optional(std::move(whole)) : std::nullopt;
}

Window windowOf(const TensorValue &tensor, Extent extent) {
  if (std::optional<Window> window = findWindowOf(tensor, extent))
    return std::move(*window);
  throw Fault(Code::BadOperand,
              formatText("the tile's valid shape is {} x {}, but the tensor operand is {}",
                         extent.rows, extent.cols, tensor.shapeText()),
              "name a slice of the tile's shape, or its first element");
}

std::optional<std::pair<int64_t, int64_t>> findElementAt(const Window &window, int64_t byte) {
  for (int64_t row = 0; row < window.rows.count; ++row)
    for (int64_t col = 0; col < window.cols.count; ++col) {
      const int64_t offset = window.byteOffset(row, col);
      if (byte >= offset && byte < offset + bytesOf(window.type))
        return std::pair(row, col);
    }
  return std::nullopt;
}

} // namespace ptovm
