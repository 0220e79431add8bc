// Moves between tiles, along every route: tmov, textract and tinsert.
#include "interp/semantics/cube_packing.h"
#include "interp/semantics/fixpipe.h"
#include "interp/semantics/move_rules.h"
#include "interp/semantics/move_support.h"
#include "isa/module/operands.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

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

/// What a card moves of `part`: some routes take more than is valid, as far as both tiles reach.
Extent extentOnCard(const Execution &execution, const TileMove &move) {
  const TileType &to = move.to.type;
  const TileType &from = move.from.type;
  const Extent asked = move.part.extent;
  if (asked.empty() || !move.to.overhangs.empty() || !move.from.overhangs.empty())
    return asked;
  Extent wanted = asked;
  if (from.space == Space::Acc && isBoxed(to.layout) && !execution.instruction.has(Trait::Extracts))
    wanted.rows = from.shape.rows;
  // A matmul takes k from its left factor, so it may use rows that are not valid here.
  else if (to.space == Space::Right)
    wanted.rows = to.pitch.rows;
  else if (execution.instruction.opcode == Opcode::TMov && from.space == Space::Vec &&
           from.layout == Layout::ND && to.layout == Layout::ND &&
           execution.follows(DeviceRule::VecMoveFillsBlocks))
    wanted.cols = roundUpTo(asked.cols, 256 / bitsOf(to.element));
  const Extent room =
      commonExtent({to.shape.rows - move.place.row, to.shape.cols - move.place.col},
                   {from.shape.rows - move.part.row, from.shape.cols - move.part.col});
  const Extent fitting = commonExtent(wanted, room);
  return {std::max(asked.rows, fitting.rows), std::max(asked.cols, fitting.cols)};
}

/// Moves `part` of one tile to element (row, col) of another.
void moveTilePart(Execution &execution, const TileValue &to, int64_t row, int64_t col,
                  const TileValue &from, Rect part) {
  const TileMove move{to, {part.extent, row, col}, from, part};
  Window source = windowInside(execution, from, part);
  if (from.type.space == Space::Acc && splitOf(execution) != Split::None) {
    splitOverVectorCores(execution, to, move.place, from, part);
    return checkTileMove(execution, move);
  }
  Window target = windowInside(execution, to, move.place);
  checkTileMove(execution, move);
  part.extent = extentOnCard(execution, move);
  if (part.extent != move.part.extent) {
    source = windowOf(from, part);
    target = windowOf(to, {part.extent, row, col});
  }
  if (from.type.space == Space::Acc)
    return moveThroughFixpipe(execution, target, from, part);
  if (bitsOf(target.type) != bitsOf(source.type))
    return copyConverted(execution, target, source, AccessKind::Read);
  recordPacking(execution, to, {part.extent}, PackingUse::Writes);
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
  } else if (to.valid.rows > 1 && from.type.shape.cols != to.valid.cols) {
    execution.breaks(DeviceRule::ScalesAreOneRun,
                     formatText("the rows of {} are {} scales apart, but a card would take them {} "
                                "apart",
                                execution.nameOf(from), from.type.shape.cols, to.valid.cols),
                     "keep the scales in a tile of one row");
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
