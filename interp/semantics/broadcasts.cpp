// Instructions that spread one value for each row, or one row, over the valid region of d.
#include "interp/semantics/library/habits.h"
#include "interp/semantics/vector_frame.h"

#include <algorithm>

namespace ptovm {
namespace {

/// Reads a source so that it stands for all of `domain`.
using Spreader = BlockIn (*)(VectorFrame &frame, const TileValue &source, Extent domain);

BlockIn readFirstRow(VectorFrame &frame, const TileValue &source, Extent domain,
                     Aliasing aliasing) {
  frame.requireValidAtLeast(source, {1, domain.cols});
  return frame.read(source, {1, domain.cols}, aliasing).firstRowEverywhere();
}

BlockIn spreadFirstRow(VectorFrame &frame, const TileValue &source, Extent domain) {
  return readFirstRow(frame, source, domain, Aliasing::Exact);
}

BlockIn spreadFirstColumn(VectorFrame &frame, const TileValue &source, Extent domain) {
  frame.requireValid(source, {domain.rows, std::max<int64_t>(source.valid.cols, 1)});
  return frame.read(source, {domain.rows, 1}, Aliasing::SameStart).firstColumnEverywhere();
}

/// One value for each row, or a 32-byte block that repeats along it.
BlockIn spreadAlongRows(VectorFrame &frame, const TileValue &source, Extent domain) {
  if (source.valid.cols <= 1 || frame.execution.instruction.has(Attribute::FirstOfRow))
    return spreadFirstColumn(frame, source, domain);
  const int64_t period = elementsIn(vectorBlockBytes, source);
  frame.requireValid(source, {domain.rows, period});
  const BlockIn block = frame.read(source, {domain.rows, period}, Aliasing::Exact);
  const BlockOut spread = frame.temporary(block.type, domain);
  mapBlock(MapOp::Copy, spread.slice({{domain.rows, std::min(period, domain.cols)}}), block);
  for (int64_t done = period; done < domain.cols; done *= 2)
    mapBlock(MapOp::Copy,
             spread.slice({{domain.rows, std::min(done, domain.cols - done)}, 0, done}), spread);
  return spread;
}

/// `tcolexpand` leaves the first row as it is, so its source may lie there.
BlockIn repeatFirstRow(VectorFrame &frame, const TileValue &source, Extent domain) {
  return readFirstRow(frame, source, domain, Aliasing::SameStart);
}

BlockIn spreadColumnOrWholeRow(VectorFrame &frame, const TileValue &source, Extent domain) {
  const bool turnsRow = source.type.layout == Layout::ND &&
                        frame.execution.follows(DeviceRule::RowIntoBlocks) &&
                        frame.execution.libraryCall().takes(LibraryPath::FillsBlocks);
  return turnsRow ? spreadFirstColumn(frame, asColumn(source), domain)
                  : spreadFirstColumn(frame, source, domain);
}

void broadcastTile(Execution &execution, Spreader spread) {
  execution.allowLaterValues();
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  if (d.valid.empty())
    return;
  frame.declareOutput(d, d.valid);
  const BlockIn a = spread(frame, execution.tile(1), d.valid);
  mapBlock(MapOp::Copy, frame.write(d, d.valid), a);
}

/// d = then(a op b), where the source that does not have d's valid shape is spread.
void broadcastInto(Execution &execution, Spreader spread, MapOp op,
                   std::optional<MapOp> then = std::nullopt) {
  execution.allowLaterValues();
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  if (d.valid.empty())
    return;
  const bool spreadsB = spreadOperandOf(execution) == 2;
  const TileValue &full = execution.tile(spreadsB ? 1 : 2);
  const TileValue &thin = execution.tile(spreadsB ? 2 : 1);
  frame.requireValid(full, d.valid);
  frame.declareOutput(d, d.valid);
  BlockIn a = frame.read(full, d.valid, Aliasing::Exact);
  BlockIn b = spread(frame, thin, d.valid);
  if (!spreadsB)
    std::swap(a, b);
  const BlockOut result = frame.map(op, frame.write(d, d.valid), a, b);
  if (then)
    mapBlock(*then, result, result);
}

} // namespace

void execTRowExpand(Execution &execution) { broadcastTile(execution, spreadColumnOrWholeRow); }
void execTColExpand(Execution &execution) { broadcastTile(execution, repeatFirstRow); }

void execTRowExpandAdd(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Add);
}

void execTRowExpandSub(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Sub);
}

void execTRowExpandMul(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Mul);
}

void execTRowExpandDiv(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Div);
}

void execTRowExpandMax(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Max);
}

void execTRowExpandMin(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Min);
}

void execTRowExpandExpDif(Execution &execution) {
  broadcastInto(execution, spreadAlongRows, MapOp::Sub, MapOp::Exp);
}

void execTColExpandAdd(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Add);
}

void execTColExpandSub(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Sub);
}

void execTColExpandMul(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Mul);
}

void execTColExpandDiv(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Div);
}

void execTColExpandMax(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Max);
}

void execTColExpandMin(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Min);
}

void execTColExpandExpDif(Execution &execution) {
  broadcastInto(execution, spreadFirstRow, MapOp::Sub, MapOp::Exp);
}

} // namespace ptovm
