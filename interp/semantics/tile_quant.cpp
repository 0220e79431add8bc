// Quantisation on the vector unit: affine with a scale for each row, or MX with a power of two for
// each group of 32 elements.
#include "interp/kernels/conversion.h"
#include "interp/semantics/vector_frame.h"
#include "isa/module/rules/vector_rules.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace ptovm {
namespace {

constexpr int64_t mxGroupLength = 32;

BlockIn readRowParameter(VectorFrame &frame, const TileValue &tile, int64_t rows) {
  frame.requireValidAtLeast(tile, {rows, 1});
  return frame.read(tile, {rows, 1}, Aliasing::Never).firstColumnEverywhere();
}

/// `tquant` reads its scales as one run, so they may also stand in one row.
BlockIn readQuantParameter(VectorFrame &frame, size_t position, int64_t rows) {
  const TileValue &tile = frame.execution.tile(position);
  return readRowParameter(frame, tile.type.shape.rows == 1 && rows > 1 ? asColumn(tile) : tile,
                          rows);
}

void quantiseAffine(Execution &execution, bool hasOffset) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const TileValue &source = execution.tile(1);
  const Extent domain = source.valid;
  frame.requireValid(d, domain);
  frame.declareOutput(d, domain);
  const BlockIn a = frame.read(source, domain, Aliasing::SameStart);
  const BlockOut scaled = mapBlock(MapOp::Mul, frame.temporary(a.type, domain), a,
                                   readQuantParameter(frame, 2, domain.rows));
  // Without a tmp, the offset stands in its place.
  const size_t offset = execution.has(4) ? 4 : 3;
  if (hasOffset)
    mapBlock(MapOp::Add, scaled, scaled, readQuantParameter(frame, offset, domain.rows));
  if (!execution.profile.isA5())
    execution.clobber(windowOf(source));
  BlockOut result = frame.write(d, domain);
  result.type = hasOffset ? ElementType::U8 : ElementType::I8;
  convertBlock(result, scaled, Rounding::Rint, Saturation::On);
}

/// The e8m0 exponent of a group whose largest magnitude is `largest`.
Scalar sharedExponent(Scalar largest, ElementType element, ScaleAlgorithm algorithm) {
  const bool isFourBits = element == ElementType::E2M1;
  const auto magnitude = static_cast<float>(largest.toDouble());
  if (std::isnan(magnitude))
    return {0xFF, ElementType::E8M0};
  if (algorithm == ScaleAlgorithm::Ocp) {
    const uint64_t headroom = isFourBits ? 2 : 8;
    return {std::max(largest.bits >> 23, headroom) - headroom, ElementType::E8M0};
  }
  const float ratio = magnitude * (isFourBits ? 1.0F / 6 : 1.0F / 448);
  const uint32_t roundedUp = (std::bit_cast<uint32_t>(ratio) + 0x7FFFFF) >> 23;
  return {ratio <= 0x1p-127F ? 0 : std::min(roundedUp, 254U), ElementType::E8M0};
}

/// The largest magnitude of each group.
BlockOut groupMaxima(VectorFrame &frame, const BlockIn &a, Extent domain, Extent group) {
  const Extent groups{llvm::divideCeilSigned(domain.rows, group.rows),
                      llvm::divideCeilSigned(domain.cols, group.cols)};
  // Padded with zeros to whole groups, so that halving it never mixes two of them.
  BlockOut largest = frame.temporary(a.type, {groups.rows * group.rows, groups.cols * group.cols});
  mapBlock(MapOp::Copy, largest, frame.constant(0, a.type));
  mapBlock(MapOp::Abs, largest.slice({domain}), a);
  while (largest.extent.cols > groups.cols)
    largest = reducePairs(MapOp::Max,
                          frame.temporary(a.type, {groups.rows, largest.extent.cols / 2}), largest);
  while (largest.extent.rows > groups.rows) {
    const BlockIn even{largest.data, 2 * largest.pitch, a.type};
    const BlockIn odd{largest.data + largest.pitch, even.pitch, a.type};
    largest = mapBlock(MapOp::Max, frame.temporary(a.type, {largest.extent.rows / 2, groups.cols}),
                       even, odd);
  }
  return largest;
}

/// Rounds to `d`'s type and clamps. Unlike `tcvt`, it gives a NaN the highest code.
void storeMxElements(const BlockOut &d, const BlockIn &scaled) {
  convertBlock(d, scaled, Rounding::Rint, Saturation::On);
  const Scalar highestCode{d.type == ElementType::E2M1 ? 7U : 0x7FU, d.type};
  for (int64_t row = 0; row < d.extent.rows; ++row)
    for (int64_t col = 0; col < d.extent.cols; ++col)
      if (std::isnan(scaled.at(row, col).toDouble()))
        d.set(row, col, highestCode);
}

/// The exponents in boxes of 16 rows by 2 groups, as the cube reads them.
void storeBoxedExponents(VectorFrame &frame, const TileValue &target, const BlockOut &exponents) {
  const auto [rows, groups] = exponents.extent;
  if (rows % 16 != 0 || groups % 2 != 0)
    throw Fault(
        Code::BadOperand,
        formatText("tquant fills {} only for a multiple of 16 rows and of 2 groups, not {} and {}",
                   frame.execution.nameOf(target), rows, groups));
  frame.declareOutput(target, {1, rows * groups});
  const BlockOut boxed = frame.write(target, {1, rows * groups});
  const MatrixLayout layout = layOut(Layout::ZZ, exponents.extent, {16, 2});
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t group = 0; group < groups; ++group)
      boxed.set(0, layout.offset(row, group), BlockIn(exponents).at(row, group));
}

/// Writes one value for each group; into a one-row tile, packed in row-major order.
void storePerGroup(VectorFrame &frame, const TileValue &target, const BlockOut &values,
                   Rounding rounding = Rounding::Rint) {
  const Extent extent = target.type.shape.rows == 1
                            ? Extent{1, values.extent.rows * values.extent.cols}
                            : values.extent;
  frame.declareOutput(target, extent);
  const ElementType type = target.type.element;
  const BlockOut converted =
      type == values.type ? values
                          : convertBlock(frame.temporary(type, values.extent), values, rounding);
  mapBlock(MapOp::Copy, frame.write(target, extent), converted);
}

/// Each two rows as one, whose elements come from them in turn.
BlockOut interleaveRowPairs(VectorFrame &frame, const BlockOut &exponents) {
  const auto [rows, cols] = exponents.extent;
  if (rows % 2 != 0)
    throw Fault(Code::BadOperand,
                formatText("tquant.interleaved needs an even number of groups, not {}", rows));
  const BlockOut pairs = frame.temporary(exponents.type, {rows / 2, 2 * cols});
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t col = 0; col < cols; ++col)
      pairs.set(row / 2, 2 * col + row % 2, BlockIn(exponents).at(row, col));
  return pairs;
}

void quantiseGroups(Execution &execution, ElementType element) {
  VectorFrame frame(execution);
  const Instruction &instruction = execution.instruction;
  const TileValue d = retyped(execution.tile(0), element);
  const TileValue &source = execution.tile(1);
  const Extent domain = source.valid;
  if (domain.empty())
    return;
  execution.setMixing(Mixing::All);
  const bool downColumns = instruction.word<Attribute::ScaleAxis>() == ScaleGroups::Rows;
  const Extent group = downColumns ? Extent{mxGroupLength, 1} : Extent{1, mxGroupLength};
  frame.requireValid(d, domain);
  frame.declareOutput(d, domain);
  const BlockIn a =
      frame.as(ElementType::F32, frame.read(source, domain, Aliasing::SameStart), domain);

  const BlockOut maxima = groupMaxima(frame, a, domain, group);
  const BlockOut exponents = frame.temporary(ElementType::E8M0, maxima.extent);
  const auto algorithm = instruction.word<Attribute::Algorithm>().value_or(ScaleAlgorithm::Ocp);
  for (int64_t row = 0; row < maxima.extent.rows; ++row)
    for (int64_t col = 0; col < maxima.extent.cols; ++col)
      exponents.set(row, col, sharedExponent(BlockIn(maxima).at(row, col), element, algorithm));
  const BlockOut factors =
      mapBlock(MapOp::Div, frame.temporary(a.type, maxima.extent), frame.constant(1, a.type),
               frame.as(a.type, exponents, maxima.extent));

  const BlockOut scaled = frame.temporary(a.type, domain);
  for (int64_t first = 0; first < (downColumns ? domain.rows : domain.cols);
       first += mxGroupLength) {
    const int64_t index = first / mxGroupLength;
    const Rect band =
        downColumns ? Rect{{std::min(mxGroupLength, domain.rows - first), domain.cols}, first, 0}
                    : Rect{{domain.rows, std::min(mxGroupLength, domain.cols - first)}, 0, first};
    mapBlock(MapOp::Mul, scaled.slice(band), a.from(band.row, band.col),
             downColumns ? BlockIn(factors).from(index, 0).firstRowEverywhere()
                         : BlockIn(factors).from(0, index).firstColumnEverywhere());
  }
  const bool roundsProduct =
      element == ElementType::E2M1 && source.type.element == ElementType::BF16;
  storeMxElements(frame.write(d, domain),
                  frame.as(roundsProduct ? ElementType::BF16 : a.type, scaled, domain));

  storePerGroup(frame, retyped(execution.tile(2), ElementType::E8M0),
                instruction.has(Attribute::Interleaved) ? interleaveRowPairs(frame, exponents)
                                                        : exponents);
  auto perGroup = [&](const TileValue &tile) {
    return downColumns && tile.type.shape.cols >= domain.cols ? tile : flattened(tile);
  };
  storePerGroup(frame, perGroup(execution.tile(3)), maxima, Rounding::Trunc);
  storePerGroup(frame, perGroup(execution.tile(4)), factors);
  if (execution.has(5))
    storeBoxedExponents(frame, flattened(execution.tile(5)), exponents);
}

} // namespace

void execTQuant(Execution &execution) {
  const QuantFormat format = quantFormatOf(execution.instruction, execution.tile(0).type.element,
                                           execution.tile(2).type.element);
  if (format >= QuantFormat::MxFp8)
    quantiseGroups(execution, format == QuantFormat::MxFp4 ? ElementType::E2M1 : ElementType::E4M3);
  else
    quantiseAffine(execution, format == QuantFormat::Asymmetric);
}

void execTDequant(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  frame.requireValid(execution.tile(1), d.valid);
  frame.declareOutput(d, d.valid);
  const BlockIn a = frame.read(execution.tile(1), d.valid, Aliasing::SameStart);
  const BlockIn scale = readRowParameter(frame, execution.tile(2), d.valid.rows);
  const BlockIn offset = readRowParameter(frame, execution.tile(3), d.valid.rows);
  const BlockOut result = convertBlock(frame.write(d, d.valid), a);
  mapBlock(MapOp::Mul, result, mapBlock(MapOp::Sub, result, result, offset), scale);
}

} // namespace ptovm
