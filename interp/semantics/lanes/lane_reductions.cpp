// Sums, minima and maxima of lanes. Neighbours are combined level by level, and each step rounds.
#include "interp/kernels/row_kernels.h"
#include "interp/semantics/lanes/lane_frame.h"
#include "isa/numeric/arithmetic.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

class LaneReduction {
public:
  explicit LaneReduction(Execution &execution)
      : execution_(execution), lanes_(execution, execution.tile(1).type.element),
        type_(execution.tile(0).type.element),
        op_(*execution.instruction.word<Attribute::Reduce>()),
        yield_(execution.instruction.word<Attribute::Yield>().value_or(ReductionYield::Value)) {}

  void run() {
    if (lanes_.empty())
      return;
    const ElementType from = execution_.tile(1).type.element;
    values_ = lanes_.frame.as(
        type_, lanes_.read(1, StrideSlot::A, AccessKind::Read, neutralOf(from)), lanes_.extent());
    const LaneGroup group = *execution_.instruction.word<Attribute::Group>();
    const int64_t width = lanes_.extent().cols;
    const int64_t size = group == LaneGroup::Pair    ? 2
                         : group == LaneGroup::Block ? width / 8
                                                     : width;
    const BlockIn results = reduceTo(values_, lanes_.extent(), width / size);
    if (group < LaneGroup::Repeat)
      return writeGroups(results, size);
    const auto [whole, place] = combineRepeats(results);
    execution_.vectorRegisters()[op_ == ReduceOp::Sum ? VectorResult::Sum : VectorResult::Extreme] =
        (whole.bits & llvm::maskTrailingOnes<uint64_t>(bitsOf(type_))) |
        (bitsOf(type_) < 64 ? static_cast<uint64_t>(place) << 32 : 0);
    if (execution_.has(2))
      execution_.clobber(runOf(execution_, 2, type_, lanes_.extent().rows));
    if (group == LaneGroup::All)
      write(1, [&](int64_t) { return std::pair(whole, place); });
    else
      write(lanes_.extent().rows, [&](int64_t row) {
        return std::pair(results.at(row, 0), laneHolding(row, results.at(row, 0)));
      });
  }

private:
  Scalar neutralOf(ElementType type) const {
    const PadKind pad = op_ == ReduceOp::Sum   ? PadKind::Zero
                        : op_ == ReduceOp::Max ? PadKind::Min
                                               : PadKind::Max;
    if (types::wide.contains(type) && pad != PadKind::Zero)
      return {(isUnsigned(type) ? 0 : uint64_t{1} << 63) - (pad == PadKind::Max ? 1 : 0), type};
    return *TileType{.element = type, .pad = pad}.padValue();
  }

  BlockIn reduceTo(BlockIn block, Extent extent, int64_t cols) {
    const MapOp op = op_ == ReduceOp::Sum   ? MapOp::Add
                     : op_ == ReduceOp::Max ? MapOp::Max
                                            : MapOp::Min;
    while (extent.cols > cols) {
      extent.cols /= 2;
      block = reducePairs(op, lanes_.frame.temporary(type_, extent), block);
    }
    return block;
  }

  bool isSame(Scalar a, Scalar b) const {
    return holds(Comparison::Eq, a, b) ||
           (holds(Comparison::Ne, a, a) && holds(Comparison::Ne, b, b));
  }

  /// The first that is on.
  int64_t laneHolding(int64_t row, Scalar value) const {
    if (op_ != ReduceOp::Sum)
      for (const Rect &part : lanes_.active())
        if (row >= part.row && row < part.row + part.extent.rows)
          for (int64_t lane = part.col; lane < part.col + part.extent.cols; ++lane)
            if (isSame(values_.at(row, lane), value))
              return lane;
    return 0;
  }

  /// With the place of an extreme, in elements from the start of the source.
  std::pair<Scalar, int64_t> combineRepeats(const BlockIn &results) {
    const int64_t rows = lanes_.extent().rows;
    const std::optional<LaneMask> &mask = execution_.mask();
    // a2a3's accumulator takes one repeat after the other. Its library makes a tree of a mask's.
    if (op_ == ReduceOp::Sum && !execution_.profile.isA5() &&
        (!mask || mask->counts ||
         execution_.instruction.word<Attribute::Group>() == LaneGroup::Repeat)) {
      Scalar sum = results.at(0, 0);
      for (int64_t row = 1; row < rows; ++row)
        sum = addScalars(sum, results.at(row, 0));
      return {sum, 0};
    }
    const Extent padded{1, static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(rows)))};
    const BlockOut inRow = lanes_.frame.temporary(type_, padded);
    for (int64_t row = 0; row < padded.cols; ++row)
      inRow.set(0, row, row < rows ? results.at(row, 0) : neutralOf(type_));
    const Scalar whole = reduceTo(inRow, padded, 1).at(0, 0);
    const int64_t pitch = stridesOf(execution_, StrideSlot::A, 8).repeat * lanes_.extent().cols / 8;
    for (int64_t row = 0; op_ != ReduceOp::Sum && row < rows; ++row)
      if (isSame(results.at(row, 0), whole))
        return {whole, row * pitch + laneHolding(row, whole)};
    return {whole, 0};
  }

  /// `perRepeat` elements of `type` for each of `rows` repeats.
  Window resultWindow(ElementType type, int64_t rows, int64_t perRepeat) const {
    Window window = runOf(execution_, 0, type, perRepeat, 0,
                          std::min(bytesOf(type, perRepeat), vectorBlockBytes));
    window.rows = Axis::strided(rows, stridesOf(execution_, StrideSlot::D, 1).repeat * perRepeat);
    return window;
  }

  /// A group whose lanes are all off is not written on a2a3, and gets the neutral value on a5.
  void writeGroups(const BlockIn &results, int64_t size) {
    const Window to = resultWindow(type_, lanes_.extent().rows, lanes_.extent().cols / size);
    if (execution_.profile.isA5() && execution_.mask() && !execution_.mask()->counts)
      lanes_.turnAllLanesOn();
    for (const Rect &part : lanes_.active()) {
      const int64_t first = part.col / size;
      const Rect groups{
          {part.extent.rows, llvm::divideCeilSigned(part.col + part.extent.cols, size) - first},
          part.row,
          first};
      execution_.scatter(to.slice(groups),
                         mapBlock(MapOp::Copy, lanes_.frame.temporary(type_, groups.extent),
                                  results.from(groups.row, first))
                             .data);
      execution_.placeAmongLanes({{1, size}, groups.row, first * size});
    }
  }

  /// An index is stored as an unsigned integer of the value's size, or alone as a u32.
  void write(int64_t rows, llvm::function_ref<std::pair<Scalar, int64_t>(int64_t)> resultOf) {
    const bool hasBoth = yield_ <= ReductionYield::IndexValue;
    const ElementType type =
        yield_ == ReductionYield::Index ? ElementType::U32 : unsignedTypeOf(bitsOf(type_));
    const BlockOut out = lanes_.frame.temporary(type, {rows, hasBoth ? 2 : 1});
    for (int64_t row = 0; row < rows; ++row) {
      const auto [value, index] = resultOf(row);
      if (yield_ != ReductionYield::Index)
        out.set(row, yield_ == ReductionYield::IndexValue ? 1 : 0,
                Scalar::fromBits(value.bits, type));
      if (yield_ != ReductionYield::Value)
        out.set(row, yield_ == ReductionYield::ValueIndex ? 1 : 0,
                Scalar::fromBits(static_cast<uint64_t>(index), type));
    }
    Window to = resultWindow(type, rows, out.extent.cols);
    execution_.scatter(to, out.data);
    if (execution_.keptValues().empty() || yield_ == ReductionYield::Index)
      return;
    to.type = type_;
    execution_.keptValues().back().window =
        to.slice({{rows, 1}, 0, yield_ == ReductionYield::IndexValue ? 1 : 0});
    execution_.placeAmongLanes({{lanes_.extent().rows / rows, lanes_.extent().cols}});
  }

  Execution &execution_;
  LaneFrame lanes_;
  ElementType type_;
  ReduceOp op_;
  ReductionYield yield_;
  BlockIn values_;
};

} // namespace

void execVReduce(Execution &execution) { LaneReduction(execution).run(); }

} // namespace ptovm
