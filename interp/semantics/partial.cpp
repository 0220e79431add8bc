// Instructions whose sources may be valid in only a part of d.
#include "interp/semantics/vector_frame.h"

#include <cmath>

namespace ptovm {
namespace {

bool liesWithin(Extent extent, int64_t row, int64_t col) {
  return row < extent.rows && col < extent.cols;
}

/// Where source `position` is valid, which must be inside d.
Extent partOf(const VectorFrame &frame, size_t position) {
  const TileValue &d = frame.execution.tile(0);
  const Extent valid = frame.execution.tile(position).valid;
  if (valid.empty())
    return {};
  frame.requireValidAtLeast(d, valid);
  return commonExtent(valid, d.valid);
}

[[noreturn]] void refuseUncovered(const Execution &execution) {
  throw Fault(Code::BadOperand,
              formatText("{} needs {} or {} to have the valid shape of {}", execution.mnemonic(),
                         execution.nameOf(execution.tile(1)), execution.nameOf(execution.tile(2)),
                         execution.nameOf(execution.tile(0))));
}

void combineParts(Execution &execution, MapOp op) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  if (d.valid.empty())
    return;
  const Extent inA = partOf(frame, 1);
  const Extent inB = partOf(frame, 2);
  const BlockOut result = frame.temporary(d.type.element, d.valid);
  if (inA != d.valid && inB != d.valid)
    refuseUncovered(execution);
  frame.declareOutput(d, d.valid);
  const BlockIn a = frame.read(execution.tile(1), inA, Aliasing::SameStart);
  const BlockIn b = frame.read(execution.tile(2), inB, Aliasing::SameStart);
  mapBlock(MapOp::Copy, result.slice({inA}), a);
  mapBlock(MapOp::Copy, result.slice({inB}), b);
  mapBlock(op, result.slice({commonExtent(inA, inB)}), a, b);
  mapBlock(MapOp::Copy, frame.write(d, d.valid), result);
}

void chooseAmongParts(Execution &execution, Comparison keepsA) {
  VectorFrame frame(execution);
  const Extent domain = execution.tile(0).valid;
  if (domain.empty())
    return;
  const Extent parts[] = {partOf(frame, 1), partOf(frame, 2)};
  if (parts[0] != domain && parts[1] != domain)
    refuseUncovered(execution);
  for (size_t position = 0; position < 3; ++position)
    frame.requireValid(execution.tile(position + 3), execution.tile(position).valid);
  frame.declareOutput(execution.tile(0), domain);
  frame.declareOutput(execution.tile(3), domain);
  BlockIn values[2];
  BlockIn indices[2];
  for (size_t side = 0; side < 2; ++side) {
    values[side] = frame.read(execution.tile(1 + side), parts[side], Aliasing::SameStart);
    indices[side] = frame.read(execution.tile(4 + side), parts[side], Aliasing::SameStart);
  }
  const BlockOut d = frame.write(execution.tile(0), domain);
  const BlockOut dIndices = frame.write(execution.tile(3), domain);
  for (int64_t row = 0; row < domain.rows; ++row)
    for (int64_t col = 0; col < domain.cols; ++col) {
      bool takesA = liesWithin(parts[0], row, col);
      if (takesA && liesWithin(parts[1], row, col)) {
        const double a = values[0].at(row, col).toDouble();
        const double b = values[1].at(row, col).toDouble();
        takesA = std::isunordered(a, b) ? execution.profile.isA5() : holds(keepsA, a, b);
      }
      const Scalar index = indices[takesA ? 0 : 1].at(row, col);
      d.set(row, col, values[takesA ? 0 : 1].at(row, col));
      dIndices.set(row, col, index);
    }
}

} // namespace

void execTPartAdd(Execution &execution) { combineParts(execution, MapOp::Add); }
void execTPartMul(Execution &execution) { combineParts(execution, MapOp::Mul); }
void execTPartMax(Execution &execution) { combineParts(execution, MapOp::Max); }
void execTPartMin(Execution &execution) { combineParts(execution, MapOp::Min); }
void execTPartArgMax(Execution &execution) { chooseAmongParts(execution, Comparison::Ge); }
void execTPartArgMin(Execution &execution) { chooseAmongParts(execution, Comparison::Le); }

} // namespace ptovm
