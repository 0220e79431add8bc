// Rearrangements of vec tiles: transposing, permuting, joining, interleaving and padding.
#include "interp/semantics/library/value_habits.h"
#include "interp/semantics/move_support.h"
#include "interp/semantics/vector_frame.h"
#include "isa/support/multiples.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

/// The first even or odd columns of a row-major tile, as many as `picked` has.
Window alternateColumns(const TileValue &tile, Extent picked, size_t parity) {
  Window window = windowOf(tile, {picked});
  window.base += bytesOf(window.type, static_cast<int64_t>(parity));
  window.cols = Axis::strided(picked.cols, 2);
  return window;
}

/// `picked`, from the first or the middle one of `cols` columns.
Window halfOfColumns(const TileValue &tile, Extent picked, int64_t cols, size_t half) {
  return windowOf(tile, {picked, 0, static_cast<int64_t>(half) * (cols / 2)});
}

/// Checks `d1, d0, [b,] a`, whose outputs have the valid shape `outputs`.
void checkInterleaved(Execution &execution, size_t count, Extent outputs) {
  const TileValue &last = execution.tile(count - 1);
  if (last.valid.cols % 2 != 0 && !execution.module.looseShapes)
    throw Fault(Code::BadOperand,
                formatText("{} needs an even number of valid columns, but {} has {}",
                           execution.mnemonic(), execution.nameOf(last), last.valid.cols));
  VectorFrame frame(execution);
  for (size_t position = 0; position < count; ++position) {
    const TileValue &tile = execution.tile(position);
    frame.requireValid(tile, position < 2 || count == 4 ? outputs : last.valid);
    if (position < 2)
      frame.declareOutput(tile, outputs);
    else
      frame.declareSource(tile, count == 4 ? outputs : last.valid, Aliasing::Never);
  }
}

/// An index counts bytes of elements of its own size.
int64_t readRowLength(Execution &execution, const TileValue &lengths, int64_t row) {
  const Window cell = windowInside(execution, lengths, {{1, 1}, row, 0});
  const int64_t bytes = loadElement(execution.read(cell), cell.offset(0, 0), cell.type).integer();
  if (bytes < 0)
    throw Fault(Code::BadOperand, formatText("row {} of {} holds the negative length {}", row,
                                             execution.nameOf(lengths), bytes));
  return bytes / bytesOf(cell.type);
}

void joinRows(Execution &execution, int64_t row, int64_t rows, int64_t first, int64_t second) {
  const TileValue &to = execution.tile(0);
  const Window head = windowInside(execution, to, {{rows, first}, row, 0});
  const Window tail = windowInside(execution, to, {{rows, second}, row, first});

  copyBetweenTiles(execution, tail,
                   windowInside(execution, execution.tile(2), {tail.extent(), row, 0}));
  copyBetweenTiles(execution, head,
                   windowInside(execution, execution.tile(1), {head.extent(), row, 0}));
}

void concatByIndex(Execution &execution) {
  const bool countsOut = execution.has(5);
  const size_t lengths = countsOut ? 4 : 3;
  const auto [rows, cols] = execution.tile(0).valid;
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t first = std::min(readRowLength(execution, execution.tile(lengths), row), cols);
    const int64_t second =
        std::min(readRowLength(execution, execution.tile(lengths + 1), row), cols - first);
    judgeConcatLengths(execution, row, first, second);
    joinRows(execution, row, 1, first, second);
    if (countsOut) {
      const Window cell = windowInside(execution, execution.tile(3), {{1, 1}, row, 0});
      execution.fill(cell,
                     coerce(Scalar::ofInteger(bytesOf(cell.type, first + second)), cell.type));
    }
  }
}

/// Fills the first `rows` rows of a tile, all their columns, but for the corner `kept`.
void padAround(Execution &execution, const TileValue &tile, int64_t rows, Extent kept,
               Scalar value) {
  const int64_t cols = tile.type.shape.cols;
  execution.fill(windowOf(tile, {{kept.rows, cols - kept.cols}, 0, kept.cols}), value);
  execution.fill(windowOf(tile, {{rows - kept.rows, cols}, kept.rows, 0}), value);
}

void requireOneAddress(const Execution &execution) {
  const TileValue &to = execution.tile(0);
  const TileValue &from = execution.tile(1);
  if (to.address != from.address)
    throw Fault(Code::BadOperand,
                formatText("{} works in place, but {} is at byte {} and {} at byte {}",
                           execution.mnemonic(), execution.nameOf(to), to.address,
                           execution.nameOf(from), from.address));
}

/// The load that made the tile has already zeroed the rest of its last box of columns.
void padMatTile(Execution &execution) {
  requireOneAddress(execution);
  const TileValue &tile = execution.tile(0);
  const int64_t width = tile.type.box().cols;
  const int64_t cols = std::min(roundUpTo(tile.valid.cols, width), tile.type.shape.cols);
  padAround(execution, tile, tile.type.shape.rows, {tile.valid.rows, cols}, {0, tile.type.element});
}

/// The elements of a tile's storage that `tpermute` visits. The last dimension gives the columns.
Window permutedWindow(const Execution &execution, const TileValue &tile,
                      llvm::ArrayRef<Scalar> steps, int64_t first) {
  const int64_t size = flattened(tile).valid.cols;
  auto requireBelow = [&](int64_t number, int64_t limit) {
    if (number < 0 || number >= limit)
      throw Fault(Code::OutOfBounds, formatText("tpermute reaches outside the {} elements of {}",
                                                size, execution.nameOf(tile)));
    return number;
  };
  Window window = flatWindowOf(tile, 0, size);
  int64_t last = requireBelow(first, size);
  window.base += bytesOf(window.type, first);
  window.rows = {1, 0, {}};
  const llvm::ArrayRef<Scalar> shape = execution.list(2);
  for (size_t index = shape.size(); index-- > 0;) {
    const int64_t count = requireBelow(shape[index].integer(), size + 1);
    const int64_t step = count == 1 ? 1 : requireBelow(steps[index].integer(), size);
    last = requireBelow(last + (count - 1) * step, size);
    if (index + 1 == shape.size()) {
      window.cols = Axis::strided(count, step);
    } else if (count > 1) {
      window.rows.levels.push_back({count, step});
      window.rows.count = requireBelow(window.rows.count * count, size / window.cols.count + 1);
    }
  }
  if (window.rows.levels.empty())
    window.rows = Axis::strided(1, 0);
  return window;
}

} // namespace

void execTPermute(Execution &execution) {
  if (llvm::any_of(execution.list(2), [](Scalar count) { return count.integer() == 0; }))
    return;
  const bool copies = execution.isTile(1);
  const Window to = permutedWindow(execution, execution.tile(0), execution.list(3),
                                   execution.integer(copies ? 5 : 4));
  VectorFrame frame(execution);
  if (!copies)
    return execution.fill(to, frame.scalar(1, to.type));
  const TileValue d = flattened(execution.tile(0));
  const TileValue a = flattened(execution.tile(1));
  frame.declareOutput(d, d.valid);
  frame.declareSource(a, a.valid, Aliasing::Never);
  execution.copy(to, permutedWindow(execution, a, execution.list(4), execution.integer(6)));
}

void execTTrans(Execution &execution) {
  const TileValue &from = execution.tile(1);
  const Window source = windowOf(from).transposed();
  VectorFrame frame(execution);
  frame.declareOutput(execution.tile(0), source.extent());
  frame.declareSource(from, from.valid, Aliasing::Never);
  execution.copy(windowOf(execution.tile(0), {source.extent()}), source);
}

void execTConcat(Execution &execution) {
  if (execution.has(3))
    return concatByIndex(execution);
  const TileValue &to = execution.tile(0);
  const int64_t first = execution.tile(1).valid.cols;
  const int64_t second = execution.tile(2).valid.cols;
  VectorFrame frame(execution);
  frame.requireValid(execution.tile(1), {to.valid.rows, first});
  frame.requireValid(execution.tile(2), {to.valid.rows, second});
  if (execution.profile.isA5())
    frame.requireValid(to, {to.valid.rows, first + second});
  frame.declareOutput(to, {to.valid.rows, first + second});
  frame.declareSource(execution.tile(1), {to.valid.rows, first}, Aliasing::SameStart);
  frame.declareSource(execution.tile(2), {to.valid.rows, second}, Aliasing::Never);
  joinRows(execution, 0, to.valid.rows, first, second);
}

void execTInterleave(Execution &execution) {
  const Extent whole = execution.tile(1).valid;
  checkInterleaved(execution, 4, whole);
  for (size_t half : {0U, 1U})
    for (size_t parity : {0U, 1U}) {
      // An odd last column comes from a.
      const Extent picked{whole.rows, (whole.cols + (parity == 0 ? 1 : 0)) / 2};
      execution.copy(alternateColumns(execution.tile(1 - half), picked, parity),
                     halfOfColumns(execution.tile(3 - parity), picked, whole.cols, half));
    }
}

void execTDeinterleave(Execution &execution) {
  const size_t count = execution.has(3) ? 4 : 3;
  const Extent whole = execution.tile(count == 4 ? 1 : 2).valid;
  const Extent picked{whole.rows, whole.cols / 2};
  checkInterleaved(execution, count, count == 4 ? whole : picked);
  for (size_t half = 0; half < count - 2; ++half)
    for (size_t parity : {0U, 1U})
      execution.copy(halfOfColumns(execution.tile(1 - parity), picked, whole.cols, half),
                     alternateColumns(execution.tile(count - 1 - half), picked, parity));
}

void execTFillPad(Execution &execution) {
  const TileValue &to = execution.tile(0);
  const TileValue &from = execution.tile(1);
  if (to.type.space == Space::Mat)
    return padMatTile(execution);
  if (to.valid.empty())
    return;
  const Extent kept =
      copiedByFillPad(execution, commonExtent(from.valid, {to.valid.rows, to.type.shape.cols}));
  if (to.address != from.address || to.type.pitch.cols != from.type.pitch.cols)
    copyBetweenTiles(execution, windowOf(to, {kept}), windowOf(from, {kept}));
  padAround(execution, to, to.valid.rows, kept, *to.type.padValue());
}

void execTFillPadInplace(Execution &execution) {
  requireOneAddress(execution);
  execTFillPad(execution);
}

void execTFillPadExpand(Execution &execution) { execTFillPad(execution); }

} // namespace ptovm
