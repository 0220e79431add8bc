// Moves between tiles, along every route: tmov, textract and tinsert.
#include "interp/kernels/conversion.h"
#include "interp/semantics/fixpipe.h"
#include "interp/semantics/move_support.h"
#include "isa/module/operands.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

Split splitOf(const Execution &execution) {
  return execution.instruction.word<Attribute::Split>().value_or(Split::None);
}

/// The two vector cores of a block have consecutive ids, and the operand belongs to the first.
void splitOverVectorCores(Execution &execution, TileValue to, Rect place, const TileValue &acc,
                          Rect part) {
  const bool byRows = splitOf(execution) == Split::Rows;
  int64_t &halved = byRows ? part.extent.rows : part.extent.cols;
  if (to.owner == acc.owner)
    throw Fault(Code::BadOperand, "split= needs a cube core with its two vector cores");
  if (halved % 2 != 0)
    throw Fault(Code::BadOperand, formatText("split= needs an even number of {}, but there are {}",
                                             byRows ? "rows" : "columns", halved));
  halved /= 2;
  place.extent = part.extent;
  moveThroughFixpipe(execution, windowInside(execution, to, place), acc, part);
  to.owner = static_cast<CoreId>(indexOf(to.owner) + 1);
  (byRows ? part.row : part.col) += halved;
  moveThroughFixpipe(execution, windowOf(to, place), acc, part);
}

void widenBias(Execution &execution, const Window &to, const Window &from) {
  thread_local WorkArray narrowArray;
  thread_local WorkArray wideArray;
  const int64_t count = to.rows.count * to.cols.count;
  std::byte *narrow = narrowArray.bytes(bytesOf(from.type, count));
  std::byte *wide = wideArray.bytes(bytesOf(to.type, count));
  execution.gather(from, narrow);
  convertRow(wide, to.type, narrow, from.type, count);
  execution.scatter(to, wide);
}

/// Moves `part` of one tile to element (row, col) of another.
void moveTilePart(Execution &execution, const TileValue &to, int64_t row, int64_t col,
                  const TileValue &from, Rect part) {
  const Rect place{part.extent, row, col};
  if (from.type.space == Space::Acc && splitOf(execution) != Split::None)
    return splitOverVectorCores(execution, to, place, from, part);
  const Window target = windowInside(execution, to, place);
  if (from.type.space == Space::Acc)
    return moveThroughFixpipe(execution, target, from, part);
  const Window source = windowInside(execution, from, part);
  if (bitsOf(target.type) != bitsOf(source.type))
    return widenBias(execution, target, source);
  copyBetweenTiles(execution, target, source);
}

/// Lays MX scales out in the boxes of 16 x 2 that the cube reads, whatever boxes `to` declares.
void repackScales(Execution &execution, TileValue to, const TileValue &from) {
  Window source = windowOf(from);
  if (execution.instruction.word<Attribute::ScaleAxis>() == ScaleGroups::Rows) {
    source = source.transposed();
  } else if (from.type.shape.rows == 1 && to.valid.rows > 1) {
    windowInside(execution, from, {{1, to.valid.rows * to.valid.cols}});
    source.rows = Axis::strided(to.valid.rows, to.valid.cols);
    source.cols = Axis::strided(to.valid.cols, 1);
  }
  const Extent boxed{roundUpTo(source.rows.count, 16), roundUpTo(source.cols.count, 2)};
  if (boxed.rows * boxed.cols > to.type.spanBytes())
    throw Fault(Code::OutOfBounds, formatText("{} x {} scales in whole boxes do not fit in {}",
                                              boxed.rows, boxed.cols, execution.nameOf(to)));
  to.type.fractalBytes = 32;
  to.type.pitch = boxed;
  const Window target = windowOf(to, {source.extent()});
  copyBetweenTiles(execution, target, source);
}

/// a2a3 moves whole boxes from L1 to L0, and square groups of them when it flips them.
void requireBoxOrigin(const Execution &execution, const TileType &to, const TileType &from,
                      int64_t row, int64_t col) {
  if (execution.profile.isA5() || (to.space != Space::Left && to.space != Space::Right))
    return;
  const Layout usual = to.space == Space::Left ? Layout::NZ : Layout::ZN;
  Extent unit = boxOf(usual, from.element, 512);
  if (isBoxed(from.layout) && from.layout != usual)
    unit.rows = unit.cols = std::max(unit.rows, unit.cols);
  if (row % unit.rows != 0 || col % unit.cols != 0)
    throw Fault(Code::Misaligned,
                formatText("a textract into {} starts at multiples of [{}, {}], not at [{}, {}]",
                           nameOf(to.space), unit.rows, unit.cols, row, col));
}

} // namespace

void execTMov(Execution &execution) {
  const TileValue &to = execution.tile(0);
  const TileValue &from = execution.tile(1);
  if (findOperand(execution.instruction, "tmp") && to.type.layout == Layout::ZZ &&
      bitsOf(to.type.element) == 8)
    return repackScales(execution, to, from);
  const Extent available = from.type.space == Space::Mat ? from.type.shape : from.valid;
  moveTilePart(execution, to, 0, 0, from,
               {commonExtent(wholeOf(splitOf(execution), to.valid), available)});
}

void execTExtract(Execution &execution) {
  const size_t source = *findOperand(execution.instruction, "a");
  const TileValue &from = execution.tile(source);
  for (size_t target = 0; target < source; ++target) {
    const TileValue &to = execution.tile(target);
    const Rect part = extractedPart(execution.instruction, execution.operands(), target);
    if (!execution.module.looseShapes)
      windowInside(execution, from,
                   {wholeOf(splitOf(execution), to.type.shape), part.row, part.col});
    requireBoxOrigin(execution, to.type, from.type, part.row, part.col);
    moveTilePart(execution, to, 0, 0, from, part);
  }
}

void execTInsert(Execution &execution) {
  const size_t origin = *findOperand(execution.instruction, "row");
  const TileValue &from = execution.tile(1);
  moveTilePart(execution, execution.tile(0), execution.integer(origin),
               execution.integer(origin + 1), from, {from.valid});
}

void execTMovFp(Execution &execution) { execTMov(execution); }
void execTExtractFp(Execution &execution) { execTExtract(execution); }
void execTInsertFp(Execution &execution) { execTInsert(execution); }

} // namespace ptovm
