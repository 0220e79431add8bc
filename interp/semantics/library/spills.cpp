// The bytes that a card writes beside the valid region of a result.
#include "interp/semantics/library/habits.h"
#include "interp/semantics/vector_frame.h"
#include "isa/module/rules/vector_rules.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

/// Spoils a part of a row-major tile. Its rows may go on past the end of the tile.
void spoilRect(Execution &execution, const TileValue &tile, Rect rect) {
  if (rect.extent.rows <= 0 || rect.extent.cols <= 0 || tile.type.layout != Layout::ND)
    return;
  auto rowsOf = [&](int64_t first, int64_t count) {
    Window window = windowOf(tile, {{count, rect.extent.cols}, first, rect.col});
    window.rows.overhangs.clear();
    window.cols.overhangs.clear();
    return window;
  };
  const int64_t inside = std::clamp<int64_t>(tile.type.shape.rows - rect.row, 0, rect.extent.rows);
  execution.clobber(rowsOf(rect.row, inside));
  // Where ptovm has chosen the addresses, it is unknown what follows a tile on a card.
  if (inside < rect.extent.rows && !execution.module.unboundedScratch)
    execution.clobberAfterResult(rowsOf(rect.row + inside, rect.extent.rows - inside));
}

/// The rows of `result` are written from the top down, each `width` elements wide.
void spoilUpTo(Execution &execution, const TileValue &tile, Extent result, int64_t width) {
  if (result.empty() || width <= result.cols)
    return;
  const int64_t pitch = rowStrideOf(tile);
  spoilRect(execution, tile, {{result.rows, std::min(width, pitch) - result.cols}, 0, result.cols});
  const int64_t beyond = std::max<int64_t>(width - pitch, 0);
  spoilRect(execution, tile, {{beyond / pitch, pitch}, result.rows, 0});
  spoilRect(execution, tile, {{1, beyond % pitch}, result.rows + beyond / pitch, 0});
}

int64_t inWholeBlocks(const TileValue &tile, int64_t cols) {
  return roundUpTo(cols, elementsIn(vectorBlockBytes, tile));
}

/// Copies what follows `cols` columns of some rows, up to `width`. They lie `shift` columns further
/// on in `to`.
void copyPadding(Execution &execution, const TileValue &to, const TileValue &from, Rect rows,
                 int64_t width, int64_t shift = 0) {
  const int64_t cols = rows.extent.cols;
  Rect padding{{rows.extent.rows, width - cols}, rows.row, cols};
  if (rows.extent.empty() || padding.extent.cols <= 0 || to.type.layout != Layout::ND ||
      from.type.layout != Layout::ND || !to.overhangs.empty() || !from.overhangs.empty())
    return;
  Window source = windowOf(from, padding);
  if (execution.instruction.opcode == Opcode::TColExpand)
    source.rows = Axis::strided(padding.extent.rows, 0);
  padding.col += shift;
  execution.copy(windowOf(to, padding), source);
}

void copyPaddingOfParts(Execution &execution) {
  const Extent whole = execution.tile(0).valid;
  const size_t full = execution.tile(1).valid == whole ? 1 : 2;
  const Extent part = execution.tile(3 - full).valid;
  const int64_t first = part.cols < whole.cols ? 0 : std::min(part.rows, whole.rows);
  for (size_t result = 0; execution.has(result) && execution.tile(full).valid == whole;
       result += 3) {
    const TileValue &to = execution.tile(result);
    const TileValue &from = execution.tile(result + full);
    const bool wholeRows = rowStrideOf(to) == rowStrideOf(from);
    copyPadding(execution, to, from, {{whole.rows - first, whole.cols}, first},
                wholeRows ? std::min(to.type.shape.cols, from.type.shape.cols)
                          : inWholeBlocks(to, whole.cols));
  }
}

void copyWholeBlocks(Execution &execution) {
  const Opcode opcode = execution.instruction.opcode;
  const TileValue &d = execution.tile(0);
  const TileValue &a = execution.tile(1);
  if (opcode >= Opcode::TPartAdd)
    return copyPaddingOfParts(execution);
  if (opcode == Opcode::TColExpand)
    return copyPadding(execution, d, a, {d.valid}, inWholeBlocks(d, d.valid.cols));
  if (opcode != Opcode::TConcat) {
    const Extent row{std::min<int64_t>(a.valid.rows, 1), a.valid.cols};
    // A tree of sums comes from the tmp.
    if (execution.instruction.has(Attribute::Binary) && a.valid.rows > 1)
      return spoilUpTo(execution, d, row, inWholeBlocks(d, row.cols));
    return copyPadding(execution, d, a, {row}, inWholeBlocks(d, row.cols));
  }
  if (execution.has(3))
    return;
  const TileValue &b = execution.tile(2);
  const int64_t firstEnd = inWholeBlocks(d, a.valid.cols);
  // Off a block's boundary, the scalar unit copies just the elements of b.
  if (firstEnd == a.valid.cols)
    copyPadding(execution, d, b, {{d.valid.rows, b.valid.cols}}, inWholeBlocks(d, b.valid.cols),
                firstEnd);
  else
    copyPadding(execution, d, a, {{d.valid.rows, a.valid.cols + b.valid.cols}}, firstEnd);
}

void spoilOddByte(Execution &execution) {
  const TileValue &d = execution.tile(0);
  if (bitsOf(d.type.element) == 8 && d.type.space == Space::Vec)
    spoilUpTo(execution, d, d.valid, roundUpTo(d.valid.cols, 2));
}

void spoilRestOfMask(Execution &execution) {
  const TileValue &mask = execution.tile(0);
  const TileValue &a = execution.tile(1);
  const bool inverts = execution.instruction.word<Attribute::Compare>() == Comparison::Ne;
  spoilUpTo(execution, mask, {a.valid.rows, (a.valid.cols + 7) / 8},
            inverts ? rowStrideOf(mask)
                    : roundUpTo(a.valid.cols, elementsIn(vectorRepeatBytes, a)) / 8);
}

void spoilSources(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const bool spoilsBoth = execution.instruction.opcode == Opcode::TAddDeqRelu;
  if (!spoilsBoth && d.type.element != ElementType::I32)
    return;
  for (size_t position = spoilsBoth ? 1 : 2; position <= 2; ++position) {
    if (!execution.isTile(position))
      continue;
    const Window source = windowOf(execution.tile(position), {d.valid});
    if (!source.sharesBytesWith(windowOf(d)))
      execution.clobber(source);
  }
}

void spoilRowsAfterGather(Execution &execution) {
  if (!takesAlongColumns(execution.libraryCall()))
    return;
  const TileValue &d = execution.tile(0);
  const auto [rows, cols] = execution.tile(1).valid;
  const MaskPattern pattern = *execution.instruction.word<Attribute::Pattern>();
  const int64_t kept = (rows - phaseOf(pattern) + periodOf(pattern) - 1) / periodOf(pattern);
  spoilRect(execution, d, {{rows - kept, cols}, kept});
}

void spoilRestOfRepeat(Execution &execution) {
  const TileValue &d = execution.tile(0);
  spoilUpTo(execution, d, d.valid, roundUpTo(d.valid.cols, elementsIn(vectorRepeatBytes, d)));
}

void spoilRestOfLongRows(Execution &execution) {
  if (const TileValue &d = execution.tile(0); d.valid.cols > elementsIn(vectorRepeatBytes, d))
    spoilRestOfRepeat(execution);
}

void spoilRestOfSortedRun(Execution &execution) {
  const TileValue records = retyped(execution.tile(0), ElementType::U64);
  const int64_t count = execution.tile(1).valid.cols;
  spoilUpTo(execution, records, {records.valid.rows, count}, roundUpTo(count, 32));
}

void spoilPastTriangle(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const auto [rows, cols] = d.valid;
  if (bitsOf(d.type.element) == 64 || d.valid.empty())
    return;
  const int64_t limit = roundUpTo(cols, elementsIn(vectorRepeatBytes, d));
  const bool isUpper = execution.instruction.word<Attribute::Triangle>() == TriangleSide::Upper;
  const int64_t edge = std::clamp(execution.integer(1), -rows, limit) + (isUpper ? 0 : 1);
  const int64_t pitch = rowStrideOf(d);
  for (int64_t row = std::max<int64_t>(cols - edge + 1, 0); cols < pitch && row < rows; ++row)
    spoilRect(execution, d, {{1, std::min({row + edge, limit, pitch}) - cols}, row, cols});
  spoilUpTo(execution, d, {rows, pitch}, std::min(rows - 1 + edge, limit));
}

void spoilRestOfTransposedBlocks(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const auto [cols, rows] = execution.tile(1).valid;
  if (rowStrideOf(d) % 16 == 0)
    spoilUpTo(execution, d, {rows, cols}, inWholeBlocks(d, cols));
}

} // namespace

llvm::ArrayRef<LibraryHabit> spillHabits() {
  static constexpr LibraryHabit habits[] = {
      {DeviceRule::CopiesWholeBlocks, copyWholeBlocks},
      {DeviceRule::BytesInPairs, spoilOddByte},
      {DeviceRule::MaskInWholeRepeats, spoilRestOfMask},
      {DeviceRule::SpoilsSources, spoilSources},
      {DeviceRule::GathersEverySourceRow, spoilRowsAfterGather},
      {DeviceRule::GathersWholeRepeats, spoilRestOfRepeat},
      {DeviceRule::SortsWholeRuns, spoilRestOfSortedRun},
      {DeviceRule::TriangleOverrunsRows, spoilPastTriangle},
      {DeviceRule::DequantisesWholeRegisters, spoilRestOfLongRows},
      {DeviceRule::TransposesWholeBlocks, spoilRestOfTransposedBlocks},
  };
  return habits;
}

} // namespace ptovm
