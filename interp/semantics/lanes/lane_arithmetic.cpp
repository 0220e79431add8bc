// Instructions that compute each lane of d from the same lane of their sources.
#include "interp/kernels/conversion.h"
#include "interp/semantics/lanes/lane_frame.h"

namespace ptovm {
namespace {

ElementType widerOf(ElementType a, ElementType b) { return bitsOf(b) > bitsOf(a) ? b : a; }

std::optional<MapOp> kernelOf(LaneOp op) {
  constexpr std::pair<LaneOp, MapOp> same[] = {
      {LaneOp::Copy, MapOp::Copy},      {LaneOp::Abs, MapOp::Abs},
      {LaneOp::Exp, MapOp::Exp},        {LaneOp::Log, MapOp::Log},
      {LaneOp::Sqrt, MapOp::Sqrt},      {LaneOp::Add, MapOp::Add},
      {LaneOp::Sub, MapOp::Sub},        {LaneOp::Mul, MapOp::Mul},
      {LaneOp::Div, MapOp::Div},        {LaneOp::Min, MapOp::Min},
      {LaneOp::Max, MapOp::Max},        {LaneOp::And, MapOp::And},
      {LaneOp::Or, MapOp::Or},          {LaneOp::Shl, MapOp::ShiftLeft},
      {LaneOp::Shr, MapOp::ShiftRight}, {LaneOp::LeakyRelu, MapOp::LeakyRelu}};
  for (const auto &[lane, map] : same)
    if (lane == op)
      return map;
  return std::nullopt;
}

/// One batch of a `vmap`, in the type of `out`. Only the last step writes `out`.
class LaneFormula {
public:
  LaneFormula(LaneFrame &lanes, const BlockOut &out) : lanes_(lanes), out_(out) {}

  void compute(LaneOp op, const BlockIn &a, const BlockIn &b, const BlockIn &d) const {
    if (const std::optional<MapOp> kernel = kernelOf(op))
      return finish(*kernel, a, b);
    switch (op) {
    case LaneOp::Index:
      return finish(MapOp::Add, a, laneNumbers());
    case LaneOp::Neg:
      return finish(MapOp::Mul, a, constant(-1));
    case LaneOp::Not:
      return finish(MapOp::Xor, a, constant(-1));
    case LaneOp::Relu:
      return finish(MapOp::Max, a, constant(0));
    case LaneOp::Rsqrt:
      return finish(MapOp::Div, constant(1), step(MapOp::Sqrt, a));
    case LaneOp::Recip:
      return finish(MapOp::Div, constant(1), a);
    case LaneOp::ShrRound:
      return finish(MapOp::Add, step(MapOp::ShiftRight, a, b), lastBitShiftedOut(a, b));
    case LaneOp::AddRelu:
      return finish(MapOp::Max, step(MapOp::Add, a, b), constant(0));
    case LaneOp::SubRelu:
      return finish(MapOp::Max, step(MapOp::Sub, a, b), constant(0));
    case LaneOp::AbsSub:
      return finish(MapOp::Abs, step(MapOp::Sub, a, b));
    case LaneOp::ExpSub:
      return finish(MapOp::Exp, step(MapOp::Sub, a, b));
    case LaneOp::MulAddDst:
      return finish(MapOp::Copy, multiplyAdd(a, b, d));
    case LaneOp::MulDstAdd:
      return finish(MapOp::Copy, multiplyAdd(a, d, b));
    default:
      return finish(MapOp::Max, multiplyAdd(a, d, b), constant(0));
    }
  }

private:
  BlockIn constant(int64_t value) const { return lanes_.frame.constant(value, out_.type); }
  BlockOut room() const { return lanes_.frame.temporary(out_.type, out_.extent); }
  BlockIn step(MapOp op, const BlockIn &a, const BlockIn &b = {}, const BlockIn &c = {}) const {
    return mapBlock(op, room(), a, b, c);
  }
  void finish(MapOp op, const BlockIn &a, const BlockIn &b = {}) const { mapBlock(op, out_, a, b); }

  BlockIn multiplyAdd(const BlockIn &a, const BlockIn &b, const BlockIn &c) const {
    if (lanes_.execution.profile.isA5() && isFloat(a.type))
      return step(MapOp::MulAdd, a, b, c);
    return step(MapOp::Add, step(MapOp::Mul, a, b), c);
  }

  /// A count of 0 becomes a huge one here, so the result is kept to at most the count.
  BlockIn lastBitShiftedOut(const BlockIn &a, const BlockIn &count) const {
    const BlockIn shifted = step(MapOp::ShiftRight, a, step(MapOp::Sub, count, constant(1)));
    return step(MapOp::Min, step(MapOp::And, shifted, constant(1)), count);
  }

  BlockIn laneNumbers() const {
    const BlockOut numbers = room();
    const auto [rows, cols] = numbers.extent;
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t col = 0; col < cols; ++col)
        numbers.set(
            row, col,
            convert(Scalar::ofInteger((lanes_.firstRepeat() + row) * cols + col), numbers.type));
    return numbers;
  }

  LaneFrame &lanes_;
  const BlockOut &out_;
};

} // namespace

void execVMap(Execution &execution) {
  const LaneOp op = *execution.instruction.word<Attribute::LaneOp>();
  const ElementType result = execution.tile(0).type.element;
  const size_t typed = execution.isTile(1) ? 1 : execution.isTile(2) ? 2 : 0;
  const ElementType given = execution.tile(typed).type.element;
  const ElementType type = widerOf(given, result);
  execution.allowLaterValues();
  LaneFrame lanes(execution, type);
  lanes.flattenIfDense();
  lanes.forEachBatch({{1, StrideSlot::A}, {2, StrideSlot::B}}, [&] {
    const auto operand = [&](size_t position, StrideSlot slot) {
      BlockIn block = lanes.source(position, slot, given);
      // The count of a shift may have the other signedness.
      block.type = position == 0 ? result : given;
      return lanes.frame.as(type, block, lanes.extent());
    };
    const BlockIn a = operand(1, StrideSlot::A);
    const BlockIn b = takesTwoSources(op) ? operand(2, StrideSlot::B) : BlockIn{};
    const BlockIn d = readsDestination(op) ? operand(0, StrideSlot::D) : BlockIn{};
    const BlockOut destination = lanes.destination();
    const BlockOut out = type == result ? destination : lanes.frame.temporary(type, lanes.extent());
    LaneFormula(lanes, out).compute(op, a, b, d);
    if (type != result)
      convertBlock(destination, out, Rounding::Rint, Saturation::On);
    lanes.finish(destination);
  });
}

void execVCast(Execution &execution) {
  const ElementType to = execution.tile(0).type.element;
  const ElementType from = execution.tile(1).type.element;
  Rounding rounding = execution.instruction.word<Attribute::Round>().value_or(Rounding::None);
  if (rounding == Rounding::None ||
      (rounding == Rounding::Odd && (from != ElementType::F32 || to != ElementType::F16)))
    rounding = Rounding::Rint;
  execution.allowLaterValues();
  LaneFrame lanes(execution, widerOf(from, to));
  lanes.flattenIfDense();
  lanes.forEachBatch({{1, StrideSlot::A}}, [&] {
    BlockIn source = lanes.source(1, StrideSlot::A, from);
    if (execution.has(2))
      source = mapBlock(MapOp::Mul, lanes.frame.temporary(ElementType::F32, lanes.extent()),
                        lanes.frame.as(ElementType::F32, source, lanes.extent()),
                        lanes.frame.constant(lanes.frame.scalar(2, ElementType::F32)));
    const BlockOut d = lanes.destination();
    if (from == to && isFloat(to)) {
      const BlockOut whole = lanes.frame.temporary(ElementType::F32, lanes.extent());
      roundBlockToIntegral(whole, lanes.frame.as(whole.type, source, whole.extent), rounding);
      source = whole;
    }
    if (source.type == to)
      mapBlock(MapOp::Copy, d, source);
    else
      convertBlock(d, source, rounding, isFloat(to) ? Saturation::Off : Saturation::On);
    lanes.finish(d);
  });
}

} // namespace ptovm
