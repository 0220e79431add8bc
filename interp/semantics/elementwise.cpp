// Instructions that compute each element of d from the same element of their sources.
#include "interp/kernels/conversion.h"
#include "interp/semantics/vector_frame.h"
#include "isa/module/rules/vector_rules.h"
#include "isa/numeric/arithmetic.h"

#include <cmath>

namespace ptovm {
namespace {

/// Reads every operand over the valid region of d. A scalar takes the type of the first source.
class Formula {
public:
  explicit Formula(Execution &execution, Aliasing aliasing = Aliasing::Exact)
      : frame(execution), d_(asRows(execution.tile(0), reordered_)) {
    execution.allowLaterValues();
    frame.declareOutput(d_, d_.valid);
    const OperandForm &form = execution.instruction.operandForm();
    const ElementType scalarType = (execution.isTile(1) ? execution.tile(1) : d_).type.element;
    for (size_t position = 0; position < form.operands.size(); ++position) {
      const OperandKind kind = form.at(position).kind;
      if (kind == OperandKind::Num) {
        operands_[position] = frame.constant(frame.scalar(position, scalarType));
      } else if (kind == OperandKind::Src || kind == OperandKind::Upd) {
        if (!d_.valid.empty())
          frame.requireValid(execution.tile(position), execution.tile(0).valid);
        std::optional<TileValue> reordered;
        operands_[position] =
            frame.read(asRows(execution.tile(position), reordered), d_.valid, aliasing);
      }
    }
  }

  VectorFrame frame;

  const BlockIn &operator[](size_t position) const { return operands_[position]; }
  Extent extent() const { return d_.valid; }
  BlockIn constant(int64_t value) { return frame.constant(value, operands_[1].type); }
  BlockIn as(ElementType type, const BlockIn &in) { return frame.as(type, in, d_.valid); }
  BlockIn relu(const BlockIn &in) { return step(MapOp::Max, in, frame.constant(0, in.type)); }

  /// An intermediate result, rounded to the type of `a`.
  BlockIn step(MapOp op, const BlockIn &a, const BlockIn &b = {}, const BlockIn &c = {}) {
    return frame.map(op, frame.temporary(a.type, d_.valid), a, b, c);
  }

  BlockOut destination() { return frame.write(d_, d_.valid); }
  BlockOut overwrite(size_t source) {
    std::optional<TileValue> reordered;
    return frame.write(asRows(frame.execution.tile(source), reordered), d_.valid);
  }
  void finish(MapOp op, const BlockIn &a, const BlockIn &b = {}, const BlockIn &c = {}) {
    frame.map(op, destination(), a, b, c);
  }
  void finishSaturated(const BlockIn &in) {
    convertBlock(destination(), in, Rounding::Rint, Saturation::On);
  }

private:
  /// The tile itself if it is row-major or one column. Otherwise `room` holds the result.
  const TileValue &asRows(const TileValue &tile, std::optional<TileValue> &room) const {
    if (tile.type.layout == Layout::ND || tile.type.shape.cols == 1)
      return tile; // NOLINT(bugprone-return-const-ref-from-parameter): operands outlive the work.
    return room.emplace(inStorageOrder(frame.execution, tile));
  }

  std::optional<TileValue> reordered_;
  const TileValue &d_;
  BlockIn operands_[5];
};

/// d = op(a), or op(a, b).
void mapOperands(Execution &execution, MapOp op, Aliasing aliasing = Aliasing::Exact) {
  Formula f(execution, aliasing);
  f.finish(op, f[1], f[2]);
}

/// d = op(a, b) on the encodings, whatever the type.
void mapBits(Execution &execution, MapOp op, Aliasing aliasing = Aliasing::Exact) {
  Formula f(execution, aliasing);
  BlockIn a = f[1];
  BlockIn b = f[2];
  BlockOut d = f.destination();
  if (isFloat(d.type))
    d.type = a.type = b.type = bitsOf(d.type) == 8    ? ElementType::U8
                               : bitsOf(d.type) == 16 ? ElementType::U16
                                                      : ElementType::U32;
  mapBlock(op, d, a, b);
}

/// out = a * b + c.
BlockOut multiplyAdd(Formula &f, const BlockOut &out, const BlockIn &a, const BlockIn &b,
                     const BlockIn &c) {
  if (f.frame.execution.profile.isA5())
    return mapBlock(MapOp::MulAdd, out, a, b, c);
  return mapBlock(MapOp::Add, out, f.step(MapOp::Mul, a, b), c);
}

/// With `.hp`, a5 takes the remainder of f32 without rounding the quotient.
void finishRemainder(Formula &f, MapOp op) {
  const Execution &execution = f.frame.execution;
  if (!execution.profile.isA5() || !execution.instruction.has(Attribute::Precise) ||
      f[1].type != ElementType::F32)
    return f.finish(op, f[1], f[2]);
  const BlockOut d = f.destination();
  for (int64_t row = 0; row < d.extent.rows; ++row)
    for (int64_t col = 0; col < d.extent.cols; ++col) {
      const auto divisor = static_cast<float>(f[2].at(row, col).toDouble());
      float rest = std::fmod(static_cast<float>(f[1].at(row, col).toDouble()), divisor);
      if (op == MapOp::FloorRemainder && rest * divisor < 0)
        rest += divisor;
      d.set(row, col, convert(Scalar::ofDouble(rest), d.type));
    }
}

/// a2a3 turns the sources of an i32 remainder into f32 where they lie, and back.
void finishRemainderThroughFloats(Formula &f) {
  using enum ElementType;
  Execution &execution = f.frame.execution;
  auto toIntegers = [&](const BlockIn &in, Rounding rounding) {
    return convertBlock(f.frame.temporary(I32, f.extent()), in, rounding, Saturation::On);
  };
  f.frame.requireUsable(MapOp::FloorRemainder, f[2], f.extent());
  const BlockIn divisor = f.as(F32, f[2]);
  const BlockIn dividend = f.as(F32, f[1]);
  const BlockIn a = toIntegers(dividend, Rounding::Rint);
  const BlockIn b = execution.isTile(2) ? BlockIn(toIntegers(divisor, Rounding::Rint)) : f[2];
  const BlockIn quotient = toIntegers(f.step(MapOp::Div, dividend, divisor), Rounding::Floor);
  const BlockIn rest = f.as(F32, f.step(MapOp::Sub, a, f.step(MapOp::Mul, quotient, b)));
  const BlockIn hasOtherSign =
      f.step(MapOp::Less, f.step(MapOp::Mul, rest, divisor), f.frame.constant(0, F32));
  mapBlock(MapOp::Copy, f.overwrite(1), a);
  convertBlock(f.destination(), f.step(MapOp::Add, rest, f.step(MapOp::Mul, hasOtherSign, divisor)),
               Rounding::Trunc, Saturation::On);
}

/// d = op(a, b) + c.
void mapThenAdd(Execution &execution, MapOp op) {
  Formula f(execution);
  f.finish(MapOp::Add, f.step(op, f[1], f[2]), f[3]);
}

void mapWithConstant(Execution &execution, MapOp op, int64_t constant) {
  Formula f(execution);
  f.finish(op, f[1], f.constant(constant));
}

void mapReluAndNarrow(Execution &execution, MapOp op) {
  Formula f(execution, Aliasing::SameStart);
  f.finishSaturated(f.relu(f.step(op, f[1], f[2])));
}

bool isOnA2A3(const Execution &execution, ElementType type) {
  return !execution.profile.isA5() && execution.tile(0).type.element == type;
}

Saturation conversionSaturation(const Execution &execution, ElementType from, ElementType to) {
  const Saturation usual = defaultSaturation(from, to);
  const Saturation asked = execution.instruction.word<Attribute::Saturate>().value_or(usual);
  const bool isA5 = execution.profile.isA5();
  if (isFloat(to))
    return isA5 && to != ElementType::F32 && bitsOf(to) <= bitsOf(from) ? asked : Saturation::Off;
  // a2a3 needs the tmp to turn saturation off where it is usually on.
  return !isA5 && usual == Saturation::On && !execution.has(2) ? usual : asked;
}

Rounding conversionRounding(const Execution &execution, ElementType from, ElementType to) {
  const Rounding asked = execution.instruction.word<Attribute::Round>().value_or(Rounding::None);
  const bool hasOdd = from == ElementType::F32 && to == ElementType::F16;
  return asked == Rounding::Odd && !hasOdd ? Rounding::None : asked;
}

} // namespace

void execTAdd(Execution &execution) { mapOperands(execution, MapOp::Add); }
void execTMul(Execution &execution) { mapOperands(execution, MapOp::Mul); }
void execTDiv(Execution &execution) { mapOperands(execution, MapOp::Div); }
void execTMin(Execution &execution) { mapOperands(execution, MapOp::Min); }
void execTMax(Execution &execution) { mapOperands(execution, MapOp::Max); }
void execTAnd(Execution &execution) { mapBits(execution, MapOp::And); }
void execTOr(Execution &execution) { mapBits(execution, MapOp::Or); }
void execTXor(Execution &execution) { mapBits(execution, MapOp::Xor, Aliasing::ExactOnA5); }
void execTShl(Execution &execution) { mapOperands(execution, MapOp::ShiftLeft); }
void execTShr(Execution &execution) { mapOperands(execution, MapOp::ShiftRight); }
void execTPow(Execution &execution) { mapOperands(execution, MapOp::Power, Aliasing::ExactOnA5); }
void execTAddC(Execution &execution) { mapThenAdd(execution, MapOp::Add); }
void execTSubC(Execution &execution) { mapThenAdd(execution, MapOp::Sub); }
void execTAddReluConv(Execution &execution) { mapReluAndNarrow(execution, MapOp::Add); }
void execTSubReluConv(Execution &execution) { mapReluAndNarrow(execution, MapOp::Sub); }

void execTSub(Execution &execution) {
  const TileValue &d = execution.tile(0);
  auto isResult = [&](size_t position) {
    return execution.isTile(position) && execution.tile(position).address == d.address &&
           execution.tile(position).valid == d.valid &&
           execution.tile(position).type.pitch == d.type.pitch;
  };
  // Kernels zero integers so, whether or not anything has written them.
  if (isInteger(d.type.element) && isResult(1) && isResult(2))
    return execution.fill(windowOf(d), {0, d.type.element});
  mapOperands(execution, MapOp::Sub);
}

void execTPrelu(Execution &execution) {
  mapOperands(execution, MapOp::LeakyRelu, Aliasing::ExactOnA5);
}

void execTFmod(Execution &execution) {
  Formula f(execution, Aliasing::ExactOnA5);
  finishRemainder(f, MapOp::TruncRemainder);
}

void execTRem(Execution &execution) {
  Formula f(execution, Aliasing::ExactOnA5);
  if (!isOnA2A3(execution, ElementType::I32))
    return finishRemainder(f, MapOp::FloorRemainder);
  finishRemainderThroughFloats(f);
}

void execTMulAddDst(Execution &execution) {
  Formula f(execution);
  multiplyAdd(f, f.destination(), f[1], f[2], f[0]);
}

void execTFusedMulAdd(Execution &execution) {
  Formula f(execution);
  multiplyAdd(f, f.destination(), f[1], f[0], f[2]);
}

void execTFusedMulAddRelu(Execution &execution) {
  Formula f(execution);
  const BlockOut sum = multiplyAdd(f, f.destination(), f[1], f[0], f[2]);
  mapBlock(MapOp::Max, sum, sum, f.constant(0));
}

void execTAddRelu(Execution &execution) {
  Formula f(execution);
  f.finish(MapOp::Max, f.step(MapOp::Add, f[1], f[2]), f.constant(0));
}

void execTSubRelu(Execution &execution) {
  Formula f(execution);
  f.finish(MapOp::Max, f.step(MapOp::Sub, f[1], f[2]), f.constant(0));
}

void execTAddDeqRelu(Execution &execution) {
  Formula f(execution, Aliasing::SameStart);
  BlockIn value = f.as(ElementType::F32, f.step(MapOp::Add, f[1], f[2]));
  for (Scalar factor : {Scalar::ofDouble(0x1p-17), execution.scalar(3), Scalar::ofDouble(0x1p17)})
    value = f.step(MapOp::Mul, value, f.frame.constant(coerce(factor, ElementType::F32)));
  f.finishSaturated(f.relu(value));
}

void execTAbs(Execution &execution) { mapOperands(execution, MapOp::Abs); }
void execTExp(Execution &execution) { mapOperands(execution, MapOp::Exp); }
void execTLog(Execution &execution) { mapOperands(execution, MapOp::Log); }
void execTSqrt(Execution &execution) { mapOperands(execution, MapOp::Sqrt); }
void execTNeg(Execution &execution) { mapWithConstant(execution, MapOp::Mul, -1); }
void execTNot(Execution &execution) { mapWithConstant(execution, MapOp::Xor, -1); }
void execTRelu(Execution &execution) { mapWithConstant(execution, MapOp::Max, 0); }

void execTRsqrt(Execution &execution) {
  Formula f(execution);
  f.finish(MapOp::Div, f.constant(1), f.step(MapOp::Sqrt, f[1]));
}

void execTRecip(Execution &execution) {
  Formula f(execution, Aliasing::ExactOnA5);
  f.finish(MapOp::Div, f.constant(1), f[1]);
}

void execTCvt(Execution &execution) {
  Formula f(execution, Aliasing::SameStart);
  BlockIn source = f[1];
  const BlockOut d = f.destination();
  const Rounding rounding = conversionRounding(execution, source.type, d.type);
  const Saturation saturation = conversionSaturation(execution, source.type, d.type);
  if (source.type == d.type)
    return roundBlockToIntegral(d, source, rounding);
  // a2a3 wraps a float by way of a saturated i32.
  if (saturation == Saturation::Off && isFloat(source.type) &&
      (isOnA2A3(execution, ElementType::I16) || isOnA2A3(execution, ElementType::I8)))
    source = convertBlock(f.frame.temporary(ElementType::I32, d.extent), source, rounding,
                          Saturation::On);
  convertBlock(d, source, rounding, saturation);
}

void execTExpands(Execution &execution) {
  const TileValue &d = execution.tile(0);
  if (d.type.space == Space::Vec && d.type.layout == Layout::ND)
    return mapOperands(execution, MapOp::Copy);
  execution.fill(windowOf(d, {d.type.space == Space::Mat ? d.type.shape : d.valid}),
                 VectorFrame(execution).scalar(1, d.type.element));
}

void execTAdds(Execution &execution) { execTAdd(execution); }
void execTMuls(Execution &execution) { execTMul(execution); }
void execTMins(Execution &execution) { execTMin(execution); }
void execTMaxs(Execution &execution) { execTMax(execution); }
void execTFmods(Execution &execution) { execTFmod(execution); }
void execTPows(Execution &execution) { execTPow(execution); }
void execTXors(Execution &execution) { execTXor(execution); }
void execTShls(Execution &execution) { execTShl(execution); }
void execTShrs(Execution &execution) { execTShr(execution); }
void execTAddsC(Execution &execution) { execTAddC(execution); }
void execTSubsC(Execution &execution) { execTSubC(execution); }
void execTAnds(Execution &execution) { mapBits(execution, MapOp::And, Aliasing::ExactOnA5); }
void execTOrs(Execution &execution) { mapBits(execution, MapOp::Or, Aliasing::ExactOnA5); }

void execTRems(Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  if (!execution.profile.isA5() || !isFloat(type) ||
      (type == ElementType::F32 && execution.instruction.has(Attribute::Precise)))
    return execTRem(execution);
  // Unlike trem, a5's trems does not mend a rest that rounding has given the wrong sign.
  Formula f(execution);
  const BlockIn a = f.as(ElementType::F32, f[1]);
  const BlockIn b = f.as(ElementType::F32, f[2]);
  const BlockOut quotient = f.frame.temporary(a.type, f.extent());
  roundBlockToIntegral(quotient, f.step(MapOp::Div, a, b), Rounding::Floor);
  const BlockIn rest = f.step(MapOp::Sub, a, f.step(MapOp::Mul, quotient, b));
  if (type == ElementType::F32)
    f.finish(MapOp::Copy, rest);
  else
    convertBlock(f.destination(), rest, Rounding::Trunc);
}

void execTLrelu(Execution &execution) {
  if (!execution.instruction.has(Attribute::Precise))
    return mapOperands(execution, MapOp::LeakyRelu);
  Formula f(execution);
  const BlockIn slope = f.frame.constant(f.frame.scalar(2, ElementType::F32));
  convertBlock(f.destination(), f.step(MapOp::LeakyRelu, f.as(ElementType::F32, f[1]), slope),
               Rounding::Rint, Saturation::Off);
}

void execTSubs(Execution &execution) {
  if (!isOnA2A3(execution, ElementType::I32))
    return execTSub(execution);
  // a2a3 negates the scalar as an f32, which drops its low bits.
  Formula f(execution);
  const Scalar rounded = convert(convert(f[2].at(0, 0), ElementType::F32), ElementType::I32);
  f.finish(MapOp::Sub, f[1], f.frame.constant(rounded));
}

void execTDivs(Execution &execution) {
  const TileValue &d = execution.tile(0);
  const bool dividesTile = execution.isTile(1);
  // a2a3 spreads the scalar over d before it divides floats, which it cannot do in place.
  const bool spreads = !execution.profile.isA5() && isFloat(d.type.element);
  Formula f(execution, spreads && !dividesTile ? Aliasing::ExactOnA5 : Aliasing::Exact);
  if (spreads && dividesTile && execution.tile(1).address == d.address)
    f.finish(MapOp::Mul, f[1],
             f.frame.constant(divideScalars(f.constant(1).at(0, 0), f[2].at(0, 0))));
  else
    f.finish(MapOp::Div, f[1], f[2]);
}

void execTAxpy(Execution &execution) {
  Formula f(execution);
  multiplyAdd(f, f.destination(), f.as(f[0].type, f[1]), f.as(f[0].type, f[2]), f[0]);
}

} // namespace ptovm
