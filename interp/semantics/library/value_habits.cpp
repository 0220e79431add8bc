#include "interp/semantics/library/value_habits.h"

#include "interp/kernels/elementwise.h"
#include "interp/semantics/library/habits.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

Scalar bitsAsFloat(Scalar value) {
  return Scalar::fromBits(value.bits,
                          bitsOf(value.type) == 16 ? ElementType::F16 : ElementType::F32);
}

/// The row that a2a3 finds when it compares the bits of a column as floats.
int64_t extremeRowAsFloats(const BlockIn &a, int64_t rows, int64_t col, bool findsMaximum) {
  int64_t winner = 0;
  Scalar best = bitsAsFloat(a.at(0, col));
  for (int64_t row = 1; row < rows; ++row) {
    const Scalar next = bitsAsFloat(a.at(row, col));
    if (!holds(findsMaximum ? Comparison::Ge : Comparison::Le, best, next))
      winner = row;
    best = evaluate(findsMaximum ? MapOp::Max : MapOp::Min, best, next);
  }
  return winner;
}

} // namespace

void judgeShortComparison(Execution &execution, const BlockIn &a, Extent domain, Scalar s) {
  if (!execution.isObserved() || !(types::i16 | types::u16).contains(a.type) ||
      !execution.follows(DeviceRule::ShortsComparedAsHalves))
    return;
  const Comparison comparison = *execution.instruction.word<Attribute::Compare>();
  for (int64_t row = 0; row < domain.rows; ++row)
    for (int64_t col = 0; col < domain.cols; ++col)
      if (const Scalar x = a.at(row, col);
          holds(comparison, x, s) != holds(comparison, bitsAsFloat(x), bitsAsFloat(s)))
        return execution.breaks(DeviceRule::ShortsComparedAsHalves,
                                formatText("a card gives the opposite bit for {}[{}, {}], since it "
                                           "compares {} and {} as the bits of f16",
                                           execution.nameOf(execution.tile(1)), row, col,
                                           toString(x), toString(s)));
}

void judgeColumnIndices(Execution &execution, const BlockIn &a, Extent domain,
                        const BlockIn &indices) {
  if (!execution.isObserved() || !execution.follows(DeviceRule::ColumnIndexThroughFloats))
    return;
  const bool findsMaximum = execution.instruction.opcode == Opcode::TColArgMax;
  const bool roundsIndex = bitsOf(a.type) == 16 && execution.instruction.form == 0;
  for (int64_t col = 0; col < domain.cols; ++col) {
    const int64_t right = indices.at(0, col).integer();
    int64_t found =
        isInteger(a.type) ? extremeRowAsFloats(a, domain.rows, col, findsMaximum) : right;
    if (roundsIndex)
      found = static_cast<int64_t>(
          convert(Scalar::ofInteger(found), ElementType::F16, Rounding::Round).toDouble());
    if (found != right)
      return execution.breaks(
          DeviceRule::ColumnIndexThroughFloats,
          formatText("a card gives row {} for column {}, not row {}", found, col, right));
  }
}

void judgeConcatLengths(Execution &execution, int64_t row, int64_t first, int64_t second) {
  const bool isAligned = first % elementsIn(vectorBlockBytes, execution.tile(0)) == 0;
  if (first == 0 || (second == 0 && isAligned))
    execution.breaks(DeviceRule::ConcatOfNothing,
                     formatText("row {} takes nothing from {}, for which a card copies 255 times "
                                "256 bytes",
                                row, execution.nameOf(execution.tile(first == 0 ? 1 : 2))));
}

Extent copiedByFillPad(Execution &execution, Extent kept) {
  const TileType &to = execution.tile(0).type;
  const TileValue &from = execution.tile(1);
  if (!execution.follows(DeviceRule::SamePadKeepsEdge) || kept.empty() || from.type.pad != to.pad ||
      from.type.customPad != to.customPad)
    return kept;
  const Extent copied{kept.rows, roundUpTo(kept.cols, elementsIn(vectorBlockBytes, from))};
  const Extent edge{kept.rows, copied.cols - kept.cols};
  if (!execution.isObserved() || edge.empty())
    return copied;
  std::vector<std::byte> held(static_cast<size_t>(bytesOf(to.element, edge.rows * edge.cols)));
  execution.inspect(windowOf(from, {edge, 0, kept.cols}), held.data());
  for (int64_t index = 0; index < edge.rows * edge.cols; ++index)
    if (const Scalar value = loadElement(held.data(), index, to.element);
        value.bits != to.padValue()->bits) {
      execution.breaks(DeviceRule::SamePadKeepsEdge,
                       formatText("a card does not pad [{}, {}], which keeps the {} of {}",
                                  index / edge.cols, kept.cols + index % edge.cols, toString(value),
                                  execution.nameOf(from)));
      break;
    }
  return copied;
}

} // namespace ptovm
