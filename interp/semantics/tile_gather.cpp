// Gathers and scatters between vec tiles: by index, by pattern and by comparison.
#include "interp/semantics/vector_frame.h"
#include "isa/module/rules/vector_rules.h"
#include "isa/support/multiples.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

constexpr int64_t gatherBlockBytes = 32;

/// a5 takes 16-bit indices without a sign.
BlockIn readIndices(VectorFrame &frame, Extent extent, Aliasing aliasing) {
  BlockIn indices = frame.read(frame.execution.tile(2), extent, aliasing);
  if (indices.type == ElementType::I16 && frame.execution.profile.isA5())
    indices.type = ElementType::U16;
  return indices;
}

/// Element [row, col] of an index tile, which must be below `limit`.
int64_t checkedFlatIndex(const Execution &execution, const BlockIn &indices, int64_t row,
                         int64_t col, const TileValue &target, int64_t limit) {
  const int64_t index = indices.at(row, col).integer();
  if (index < 0 || index >= limit)
    throw Fault(Code::OutOfBounds,
                formatText("{}[{}, {}] is {}, but {} takes only 0 to {} in {}",
                           execution.nameOf(execution.tile(2)), row, col, index,
                           execution.mnemonic(), limit - 1, execution.nameOf(target)));
  return index;
}

/// Reads exactly the marked pieces of a tile's storage, as few evenly spaced runs as it can find.
/// Returns the tile's first byte.
const std::byte *readMarkedPieces(Execution &execution, const TileValue &tile,
                                  llvm::ArrayRef<std::byte> marks, int64_t elementsPerPiece) {
  auto runFrom = [&](int64_t start) {
    const auto *first = std::find(marks.begin() + start, marks.end(), std::byte{1});
    const auto *last = std::find(first, marks.end(), std::byte{0});
    return ByteRange{first - marks.begin(), last - marks.begin()};
  };
  const std::byte *data = nullptr;
  for (ByteRange first = runFrom(0); !first.empty();) {
    ByteRange next = runFrom(first.end);
    const int64_t stride = next.begin - first.begin;
    int64_t count = 1;
    for (; next.size() == first.size() && next.begin == first.begin + count * stride; ++count)
      next = runFrom(next.end);
    Window runs =
        flatWindowOf(tile, first.begin * elementsPerPiece, first.size() * elementsPerPiece);
    runs.rows = Axis::strided(count, stride * elementsPerPiece);
    data = execution.read(runs) - (runs.base - tile.address);
    first = next;
  }
  return data;
}

/// Fills each row of d with pieces of a. An index counts elements, or for blocks, bytes.
void gatherPieces(Execution &execution, int64_t pieceBytes, bool indicesAreBytes) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  if (d.valid.empty())
    return;
  const int64_t rowBytes = bytesOf(d.type.element, d.valid.cols);
  const Extent pieces{d.valid.rows, llvm::divideCeilSigned(rowBytes, pieceBytes)};
  if (indicesAreBytes)
    frame.requireValidAtLeast(execution.tile(2), pieces);
  else
    frame.requireValid(execution.tile(2), pieces);
  frame.declareOutput(d, d.valid);
  const BlockIn indices =
      readIndices(frame, pieces, indicesAreBytes ? Aliasing::Never : Aliasing::Exact);
  const TileValue whole = indicesAreBytes ? flattened(source) : source;
  frame.declareSource(whole, whole.type.shape, Aliasing::Never);

  const int64_t available = source.type.spanBytes() / pieceBytes;
  const int64_t unit = indicesAreBytes ? pieceBytes : 1;
  std::byte *marks = frame.temporary(ElementType::U8, {1, available}).data;
  std::fill_n(marks, available, std::byte{0});
  for (int64_t row = 0; row < pieces.rows; ++row)
    for (int64_t col = 0; col < pieces.cols; ++col) {
      const int64_t index =
          checkedFlatIndex(execution, indices, row, col, source, available * unit);
      if (indicesAreBytes && index % gatherBlockBytes != 0)
        throw Fault(
            Code::Misaligned,
            formatText("{}[{}, {}] is {}, but tgatherb needs offsets that are multiples of 32",
                       execution.nameOf(execution.tile(2)), row, col, index));
      marks[indicesAreBytes ? index / gatherBlockBytes : index] = std::byte{1};
    }
  const std::byte *from =
      readMarkedPieces(execution, source, {marks, static_cast<size_t>(available)},
                       pieceBytes / bytesOf(d.type.element));
  const BlockOut result = frame.temporary(d.type.element, d.valid);
  const int64_t indexBytes = indicesAreBytes ? 1 : pieceBytes;
  for (int64_t row = 0; row < pieces.rows; ++row)
    for (int64_t col = 0; col < pieces.cols; ++col)
      std::memcpy(result.data + row * result.pitch + col * pieceBytes,
                  from + indices.at(row, col).integer() * indexBytes,
                  static_cast<size_t>(std::min(pieceBytes, rowBytes - col * pieceBytes)));
  mapBlock(MapOp::Copy, frame.write(d, d.valid), result);
}

/// Every `period`-th row or column, from `phase`.
struct Comb {
  explicit Comb(const Instruction &instruction)
      : picksRows(instruction.word<Attribute::Along>() == PatternAxis::Col) {
    const MaskPattern pattern = *instruction.word<Attribute::Pattern>();
    period = periodOf(pattern);
    phase = phaseOf(pattern);
  }

  /// Its teeth within the top-left `extent` of a tile.
  Window over(const TileValue &tile, Extent extent) const {
    const int64_t size = bytesOf(tile.type.element);
    const int64_t pitch = tile.type.layout == Layout::ND ? tile.type.pitch.cols : 1;
    const int64_t step = picksRows ? pitch : 1;
    Window window = windowOf(tile, {extent});
    Axis &axis = picksRows ? window.rows : window.cols;
    axis = Axis::strided((axis.count - phase + period - 1) / period, period * step);
    window.base += phase * step * size;
    return window;
  }

  bool picksRows;
  int64_t period;
  int64_t phase;
};

void gatherByPattern(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  const Comb comb(execution.instruction);
  // 64-bit elements are gathered in software, from whole periods and row by row.
  const bool byRows = bitsOf(d.type.element) == 64 && !comb.picksRows;
  Extent combed = source.valid;
  if (byRows)
    combed.cols -= combed.cols % comb.period;
  const Window from = comb.over(source, combed);
  const Extent kept = from.extent();
  if (kept.empty())
    return;
  Window to = windowOf(d, {kept});
  if (comb.picksRows) {
    frame.declareOutput(d, kept);
  } else {
    // The results are packed from the first byte of d, whatever its rows.
    frame.requireValid(d, {d.valid.rows, d.type.shape.cols});
    const int64_t pitch = byRows ? d.type.shape.cols / comb.period : kept.cols;
    frame.declareOutput(flattened(d), {1, (kept.rows - 1) * pitch + kept.cols});
    to.rows = Axis::strided(kept.rows, pitch);
    to.cols = Axis::strided(kept.cols, 1);
  }
  frame.declareSource(source, source.valid, Aliasing::Never);
  to.type = from.type;
  execution.copy(to, from);
}

/// a5 compares integers as unsigned, and rounds an f32 to an integer first.
double comparisonKey(Scalar value, bool isA5) {
  if (isA5 && value.type == ElementType::F32)
    value = convert(value, ElementType::I32, Rounding::Rint, Saturation::On);
  if (isA5 && isInteger(value.type))
    return static_cast<double>(value.bits & llvm::maxUIntN(bitsOf(value.type)));
  return value.toDouble();
}

void gatherByComparison(Execution &execution) {
  VectorFrame frame(execution);
  const bool isA5 = execution.profile.isA5();
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  const TileValue countTile = flattened(execution.tile(3));
  const auto [rows, cols] = source.valid;
  frame.declareOutput(d, {rows, d.type.shape.cols});
  frame.declareOutput(countTile, {1, rows});
  const BlockIn a = frame.read(source, source.valid, Aliasing::Never);
  const BlockIn thresholds = frame.read(flattened(execution.tile(2)), {1, rows}, Aliasing::Never);

  const int64_t lanes = bitsOf(a.type) == 8 ? 128 : 64;
  const int64_t rowSpacing = isA5 ? roundUpTo(cols, lanes) : source.type.shape.cols;
  const Comparison comparison = *execution.instruction.word<Attribute::Compare>();
  const BlockOut counts = frame.write(countTile, {1, rows});
  const BlockOut places = frame.temporary(d.type.element, {1, cols});
  for (int64_t row = 0; row < rows; ++row) {
    const double threshold = comparisonKey(thresholds.at(0, row), isA5);
    const uint64_t first = execution.scalar(5).bits + static_cast<uint64_t>(row * rowSpacing);
    int64_t count = 0;
    for (int64_t col = 0; col < cols; ++col)
      if (holds(comparison, comparisonKey(a.at(row, col), isA5), threshold))
        places.set(0, count++, Scalar::fromBits(first + static_cast<uint64_t>(col), places.type));
    if (count > d.type.shape.cols)
      throw Fault(Code::OutOfBounds,
                  formatText("tgather finds {} elements in row {}, but a row of {} holds {}", count,
                             row, execution.nameOf(d), d.type.shape.cols));
    execution.scatter(windowOf(d, {{1, count}, row}), places.data);
    counts.set(0, row, coerce(Scalar::ofInteger(isA5 ? count * 4 : count), counts.type));
  }
}

void scatterByIndex(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const Extent domain = execution.tile(2).valid;
  frame.requireValidAtLeast(execution.tile(1), domain);
  frame.declareOutput(d, d.type.shape);
  const BlockIn a = frame.read(execution.tile(1), domain, Aliasing::Never);
  const BlockIn indices = readIndices(frame, domain, Aliasing::Never);
  const BlockOut result = frame.write(d, d.type.shape);
  mapBlock(MapOp::Copy, result, frame.constant(0, result.type));
  const int64_t limit = flattened(d).valid.cols;
  const int64_t pitch = result.pitch / bytesOf(result.type);
  for (int64_t row = 0; row < domain.rows; ++row)
    for (int64_t col = 0; col < domain.cols; ++col) {
      const int64_t index = checkedFlatIndex(execution, indices, row, col, d, limit);
      if (pitch != result.extent.cols && index % pitch >= result.extent.cols)
        throw Fault(Code::OutOfBounds, formatText("the index {} lies between the rows of {}", index,
                                                  execution.nameOf(d)));
      result.set(0, index, a.at(row, col));
    }
}

void scatterByPattern(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  const Comb comb(execution.instruction);
  Extent spread = source.valid;
  (comb.picksRows ? spread.rows : spread.cols) *= comb.period;
  frame.requireValid(d, spread);
  frame.requireRoom(d, spread);
  const Extent written = comb.period == 1 ? spread : d.type.shape;
  frame.declareOutput(d, written);
  const BlockIn a = frame.read(source, source.valid, Aliasing::Never);
  const BlockOut result = frame.write(d, written);
  mapBlock(MapOp::Copy, result, frame.constant(0, result.type));
  const Window teeth = comb.over(d, spread);
  for (int64_t row = 0; row < source.valid.rows; ++row)
    for (int64_t col = 0; col < source.valid.cols; ++col)
      storeElement(result.data + (teeth.byteOffset(row, col) - d.address), 0, a.at(row, col));
}

} // namespace

void execTGather(Execution &execution) {
  if (execution.instruction.form == 0)
    gatherPieces(execution, bytesOf(execution.tile(0).type.element), false);
  else if (execution.instruction.form == 1)
    gatherByPattern(execution);
  else
    gatherByComparison(execution);
}

void execTGatherB(Execution &execution) { gatherPieces(execution, gatherBlockBytes, true); }

void execTScatter(Execution &execution) {
  (execution.instruction.form == 0 ? scatterByIndex : scatterByPattern)(execution);
}

} // namespace ptovm
