// Reductions along rows and columns. Every step rounds to the element type, so the order of the
// steps is part of the result; docs/numerics.md spells it out for each profile.
#include "interp/kernels/conversion.h"
#include "interp/semantics/library/habits.h"
#include "interp/semantics/library/value_habits.h"
#include "interp/semantics/vector_frame.h"

#include <algorithm>
#include <cmath>

namespace ptovm {
namespace {

/// Combines blocks of one extent, element by element, without changing them.
class Combiner {
public:
  Combiner(VectorFrame &frame, MapOp op, Extent extent) : frame_(frame), op_(op), extent_(extent) {}

  BlockOut copy(const BlockIn &a) const { return mapBlock(MapOp::Copy, room(a), a); }
  BlockOut pair(const BlockIn &a, const BlockIn &b) const { return mapBlock(op_, room(a), a, b); }
  void join(const BlockOut &sum, const BlockIn &next) const { mapBlock(op_, sum, sum, next); }

  /// Pairs neighbours in place, level by level. An odd one joins the first pair or the last.
  BlockOut tree(llvm::MutableArrayRef<BlockOut> sums, bool oddJoinsFirst) const {
    for (size_t count = sums.size(); count > 1; count /= 2) {
      for (size_t index = 0; index < count / 2; ++index) {
        join(sums[2 * index], sums[2 * index + 1]);
        sums[index] = sums[2 * index];
      }
      if (count % 2 == 1)
        join(sums[oddJoinsFirst ? 0 : count / 2 - 1], sums[count - 1]);
    }
    return sums[0];
  }

private:
  BlockOut room(const BlockIn &like) const { return frame_.temporary(like.type, extent_); }

  VectorFrame &frame_;
  MapOp op_;
  Extent extent_;
};

/// Copies `cols` columns into the wider `out`, whose other columns then leave a result unchanged.
BlockOut padColumns(VectorFrame &frame, MapOp op, const BlockOut &out, const BlockIn &a,
                    int64_t cols) {
  const int64_t rows = out.extent.rows;
  mapBlock(MapOp::Copy, out.slice({{rows, cols}}), a);
  const bool isExtreme = op == MapOp::Min || op == MapOp::Max;
  if (cols < out.extent.cols)
    mapBlock(MapOp::Copy, out.slice({{rows, out.extent.cols - cols}, 0, cols}),
             isExtreme ? a.firstColumnEverywhere() : frame.constant(op == MapOp::Mul, a.type));
  return out;
}

int64_t treeWidthFor(int64_t cols) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(cols)));
}

/// The tree within a chunk: neighbouring lanes, level by level. The width is a power of two.
BlockOut reduceLanes(VectorFrame &frame, MapOp op, BlockOut lanes) {
  while (lanes.extent.cols > 1)
    lanes = reducePairs(op, frame.temporary(lanes.type, {lanes.extent.rows, lanes.extent.cols / 2}),
                        lanes);
  return lanes;
}

/// a2a3's order, which also serves for minima and maxima: chunks lane by lane, then the lanes.
BlockOut reduceChunksThenLanes(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  const int64_t chunk = vectorRepeatBytes / bytesOf(a.type);
  const int64_t full = domain.cols / chunk;
  if (full == 0) {
    const BlockOut padded = frame.temporary(a.type, {domain.rows, treeWidthFor(domain.cols)});
    const BlockOut result = reduceLanes(frame, op, padColumns(frame, op, padded, a, domain.cols));
    // The lanes that were left out hold +0, which turns a sum of -0 into +0.
    return op == MapOp::Add ? mapBlock(op, result, result, frame.constant(0, a.type)) : result;
  }
  const Combiner combine(frame, op, {domain.rows, chunk});
  llvm::SmallVector<BlockOut, 16> sums;
  for (int64_t index = 0; index + 1 < full; index += 2)
    sums.push_back(combine.pair(a.from(0, index * chunk), a.from(0, (index + 1) * chunk)));
  if (full == 1)
    sums.push_back(combine.copy(a));
  else if (full % 2 == 1)
    combine.join(sums[0], a.from(0, (full - 1) * chunk));
  combine.join(sums[0].slice({{domain.rows, domain.cols % chunk}}), a.from(0, full * chunk));
  return reduceLanes(frame, op, combine.tree(sums, false));
}

/// a2a3's order for four shapes of f32: neighbours in groups, then blocks of 8 sums, then those 8.
BlockOut sumGroupsThenBlocks(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  constexpr int64_t lanes = 8;
  const int64_t groups = domain.cols / (domain.cols < 512 ? lanes : lanes * lanes);
  BlockOut sums = Combiner(frame, op, domain).copy(a);
  while (sums.extent.cols > groups)
    sums = reducePairs(op, frame.temporary(a.type, {domain.rows, sums.extent.cols / 2}), sums);
  llvm::SmallVector<BlockOut, 4> blocks;
  for (int64_t col = 0; col < groups; col += lanes)
    blocks.push_back(sums.slice({{domain.rows, lanes}, 0, col}));
  return reduceLanes(frame, op, Combiner(frame, op, {domain.rows, lanes}).tree(blocks, false));
}

/// a5's order: the lanes of each chunk, then the chunks from left to right.
BlockOut sumLanesThenChunks(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  const int64_t width = std::min(vectorRepeatBytes / bytesOf(a.type), treeWidthFor(domain.cols));
  const int64_t rows = domain.rows;
  const int64_t chunks = (domain.cols + width - 1) / width;
  const BlockOut stacked = frame.temporary(a.type, {chunks * rows, width});
  for (int64_t index = 0; index < chunks; ++index)
    padColumns(frame, op, stacked.slice({{rows, width}, index * rows}), a.from(0, index * width),
               std::min(width, domain.cols - index * width));
  const BlockIn chunkSums = reduceLanes(frame, op, stacked);
  const Combiner combine(frame, op, {rows, 1});
  const BlockOut sum = combine.copy(frame.constant(0, a.type));
  for (int64_t index = 0; index < chunks; ++index)
    combine.join(sum, chunkSums.from(index * rows, 0));
  return sum;
}

BlockOut multiplyRows(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  const bool isA5 = frame.execution.profile.isA5();
  const int64_t chunk = (isA5 ? vectorRepeatBytes : 32) / bytesOf(a.type);
  const int64_t rows = domain.rows;
  const Combiner combine(frame, op, {rows, 1});
  const BlockOut lanes = padColumns(frame, op, frame.temporary(a.type, {rows, chunk}), a,
                                    std::min(chunk, domain.cols));
  for (int64_t col = chunk; col < domain.cols; col += chunk)
    combine.join(lanes.slice({{rows, std::min(chunk, domain.cols - col)}}), a.from(0, col));
  if (isA5) {
    for (int64_t half = chunk / 2; half > 0; half /= 2)
      combine.join(lanes.slice({{rows, half}}), lanes.slice({{rows, half}, 0, half}));
    return lanes.slice({{rows, 1}});
  }
  const BlockIn factors =
      frame.as(isFloat(a.type) ? ElementType::F32 : a.type, lanes, lanes.extent);
  const BlockOut product = combine.copy(factors);
  for (int64_t lane = 1; lane < chunk; ++lane)
    combine.join(product, factors.from(0, lane));
  return convertBlock(frame.temporary(a.type, product.extent), product);
}

BlockOut foldRowsDownwards(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  const Combiner combine(frame, op, {1, domain.cols});
  const BlockOut sum = combine.copy(a);
  int64_t row = 1;
  if (frame.execution.profile.isA5()) {
    const BlockOut pair = frame.temporary(a.type, sum.extent);
    for (; row + 1 < domain.rows; row += 2)
      combine.join(sum, mapBlock(op, pair, a.from(row, 0), a.from(row + 1, 0)));
  }
  for (; row < domain.rows; ++row)
    combine.join(sum, a.from(row, 0));
  return sum;
}

BlockOut foldRowsAsTree(VectorFrame &frame, MapOp op, const BlockIn &a, Extent domain) {
  const BlockOut copy = Combiner(frame, op, domain).copy(a);
  llvm::SmallVector<BlockOut, 64> rows;
  for (int64_t row = 0; row < domain.rows; ++row)
    rows.push_back(copy.slice({{1, domain.cols}, row}));
  return Combiner(frame, op, {1, domain.cols}).tree(rows, !frame.execution.profile.isA5());
}

enum class Reduced : uint8_t { EachRow, EachColumn };

/// Declares output `position`, which gets one element for each row or column of `source`.
Extent declareReduction(VectorFrame &frame, Reduced reduced, size_t position,
                        const TileValue &source) {
  const TileValue &d = frame.execution.tile(position);
  const Extent domain = source.valid;
  if (domain.empty()) {
    if (reduced == Reduced::EachRow)
      frame.requireValidAtLeast(source, {1, 1});
    return {};
  }
  const bool ofRows = reduced == Reduced::EachRow;
  frame.requireValid(d, ofRows ? Extent{domain.rows, d.valid.cols}
                               : Extent{d.valid.rows, domain.cols});
  const Extent result = ofRows ? Extent{domain.rows, 1} : Extent{1, domain.cols};
  frame.declareOutput(d, result);
  return result;
}

using ReductionOrder = BlockOut (*)(VectorFrame &, MapOp, const BlockIn &, Extent);

void reduceTile(Execution &execution, Reduced reduced, MapOp op, ReductionOrder order) {
  execution.allowLaterValues();
  VectorFrame frame(execution);
  const TileValue &source = execution.tile(1);
  const Extent result = declareReduction(frame, reduced, 0, source);
  if (result.empty())
    return;
  const BlockIn a = frame.read(source, source.valid, Aliasing::SameStart);
  const BlockIn value = order(frame, op, a, source.valid);
  mapBlock(MapOp::Copy, frame.write(execution.tile(0), result), value);
}

/// Finds the first place of each extreme. A NaN beats any number.
void reduceToIndex(Execution &execution, Reduced reduced, MapOp op) {
  VectorFrame frame(execution);
  const bool withValue = execution.instruction.form == 1;
  const size_t indexPosition = withValue ? 1 : 0;
  const TileValue &source = execution.tile(indexPosition + 1);
  if (withValue)
    declareReduction(frame, reduced, 0, source);
  const Extent result = declareReduction(frame, reduced, indexPosition, source);
  if (result.empty())
    return;
  const BlockIn a = frame.read(source, source.valid, Aliasing::SameStart);
  const BlockIn keys = frame.as(isFloat(a.type) ? ElementType::F32 : a.type, a, source.valid);
  const BlockOut values = withValue ? frame.write(execution.tile(0), result) : BlockOut{};
  const BlockOut indices = frame.write(execution.tile(indexPosition), result);

  const bool ofRows = reduced == Reduced::EachRow;
  const int64_t length = ofRows ? source.valid.cols : source.valid.rows;
  for (int64_t row = 0; row < result.rows; ++row)
    for (int64_t col = 0; col < result.cols; ++col) {
      auto at = [&](const BlockIn &in, int64_t k) {
        return ofRows ? in.at(row, k) : in.at(k, col);
      };
      int64_t winner = 0;
      double best = at(keys, 0).toDouble();
      for (int64_t k = 1; k < length && !std::isnan(best); ++k) {
        const double key = at(keys, k).toDouble();
        if (std::isnan(key) || (op == MapOp::Max ? key > best : key < best)) {
          winner = k;
          best = key;
        }
      }
      if (withValue)
        values.set(row, col, at(a, winner));
      indices.set(row, col, coerce(Scalar::ofInteger(winner), indices.type));
    }
  if (!ofRows)
    judgeColumnIndices(execution, a, source.valid, indices);
}

} // namespace

void execTRowSum(Execution &execution) {
  reduceTile(execution, Reduced::EachRow, MapOp::Add,
             execution.profile.isA5()                     ? sumLanesThenChunks
             : hasTunedReduction(execution.libraryCall()) ? sumGroupsThenBlocks
                                                          : reduceChunksThenLanes);
}

void execTRowProd(Execution &execution) {
  reduceTile(execution, Reduced::EachRow, MapOp::Mul, multiplyRows);
}

void execTRowMax(Execution &execution) {
  reduceTile(execution, Reduced::EachRow, MapOp::Max, reduceChunksThenLanes);
}

void execTRowMin(Execution &execution) {
  reduceTile(execution, Reduced::EachRow, MapOp::Min, reduceChunksThenLanes);
}

void execTColSum(Execution &execution) {
  reduceTile(execution, Reduced::EachColumn, MapOp::Add,
             execution.instruction.has(Attribute::Binary) ? foldRowsAsTree : foldRowsDownwards);
}

void execTColProd(Execution &execution) {
  reduceTile(execution, Reduced::EachColumn, MapOp::Mul, foldRowsDownwards);
}

void execTColMax(Execution &execution) {
  reduceTile(execution, Reduced::EachColumn, MapOp::Max, foldRowsDownwards);
}

void execTColMin(Execution &execution) {
  reduceTile(execution, Reduced::EachColumn, MapOp::Min, foldRowsDownwards);
}

void execTRowArgMax(Execution &execution) {
  reduceToIndex(execution, Reduced::EachRow, MapOp::Max);
}
void execTRowArgMin(Execution &execution) {
  reduceToIndex(execution, Reduced::EachRow, MapOp::Min);
}

void execTColArgMax(Execution &execution) {
  reduceToIndex(execution, Reduced::EachColumn, MapOp::Max);
}

void execTColArgMin(Execution &execution) {
  reduceToIndex(execution, Reduced::EachColumn, MapOp::Min);
}

void execTPairReduceSum(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  const Extent sums{source.valid.rows, source.valid.cols / 2};
  frame.requireValid(d, source.valid);
  frame.declareOutput(d, sums);
  const BlockIn a = frame.read(source, {sums.rows, 2 * sums.cols}, Aliasing::SameStart);
  reducePairs(MapOp::Add, frame.write(d, sums), a);
  execution.setMixing(Mixing::Pairs);
}

} // namespace ptovm
