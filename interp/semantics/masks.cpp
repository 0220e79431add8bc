// Comparisons that write a mask, and selections that read one. The result for element [i, j] is bit
// j mod 8 of byte j / 8 of the mask's row i.
#include "interp/semantics/library/value_habits.h"
#include "interp/semantics/mask_bits.h"
#include "isa/support/multiples.h"

#include <algorithm>

namespace ptovm {
namespace {

Extent maskBytesFor(Extent domain) { return {domain.rows, (domain.cols + 7) / 8}; }

/// A tile operand of the domain's shape, or a scalar.
BlockIn readTileOrScalar(VectorFrame &frame, size_t position, ElementType type, Extent domain,
                         Aliasing aliasing) {
  if (!frame.execution.isTile(position))
    return frame.constant(frame.scalar(position, type));
  const TileValue &tile = frame.execution.tile(position);
  if (!domain.empty())
    frame.requireValid(tile, domain);
  return frame.read(tile, domain, aliasing);
}

void compareIntoMask(Execution &execution, bool withScalar) {
  VectorFrame frame(execution);
  const TileValue mask = retyped(execution.tile(0), ElementType::U8);
  const TileValue &source = execution.tile(1);
  const ElementType type = source.type.element;
  const Extent domain = source.valid;
  Extent written = maskBytesFor(domain);
  if (execution.profile.isA5()) {
    const int64_t group = bitsOf(type) == 8 ? 32 : 16;
    const int64_t padded = roundUpTo(written.cols, group);
    written.cols = std::max(written.cols, std::min(padded, mask.type.shape.cols));
  }
  if (!domain.empty())
    frame.requireValid(execution.tile(0), {domain.rows, execution.tile(0).valid.cols});
  frame.declareOutput(mask, written);
  const BlockIn a = frame.read(source, domain, Aliasing::SameStart);
  const BlockIn b =
      withScalar && execution.isTile(2)
          ? frame.constant(frame.read(execution.tile(2), {1, 1}, Aliasing::SameStart).at(0, 0))
          : readTileOrScalar(frame, 2, type, domain, Aliasing::SameStart);
  if (withScalar)
    judgeShortComparison(execution, a, domain, b.at(0, 0));

  compareToBits(frame, frame.write(mask, written), a, b, domain);
}

void selectByMask(Execution &execution, size_t otherwise) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const ElementType type = d.type.element;
  frame.declareOutput(d, d.valid);
  const BlockIn mask = frame.read(retyped(execution.tile(1), ElementType::U8),
                                  maskBytesFor(d.valid), Aliasing::Never);
  const size_t first = execution.keptValues().size();
  const BlockIn a = readTileOrScalar(frame, 2, type, d.valid, Aliasing::Exact);
  const size_t countOfA = execution.keptValues().size() - first;
  const BlockIn b = readTileOrScalar(frame, otherwise, type, d.valid, Aliasing::Exact);
  forgetUnselected(execution.keptValues().drop_front(first), countOfA, mask);
  selectByBits(frame.write(d, d.valid), mask, a, b);
}

} // namespace

void execTCmp(Execution &execution) { compareIntoMask(execution, false); }
void execTCmps(Execution &execution) { compareIntoMask(execution, true); }
void execTSel(Execution &execution) { selectByMask(execution, 3); }
void execTSels(Execution &execution) { selectByMask(execution, 4); }

} // namespace ptovm
