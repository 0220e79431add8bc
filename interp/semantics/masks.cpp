// Comparisons that write a mask, and selections that read one. The result for element [i, j] is bit
// j mod 8 of byte j / 8 of the mask's row i.
#include "interp/semantics/library/value_habits.h"
#include "interp/semantics/vector_frame.h"
#include "isa/support/multiples.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cstring>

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

/// Packs bytes that are 0 or 1. The rest of each row of `mask` becomes zero.
void packMaskBits(const BlockOut &mask, const BlockIn &truths, int64_t cols, bool inverted) {
  for (int64_t row = 0; row < mask.extent.rows; ++row) {
    std::byte *bits = mask.data + row * mask.pitch;
    std::fill_n(bits, mask.extent.cols, std::byte{0});
    for (int64_t col = 0; col < cols; col += 8) {
      const auto count = static_cast<size_t>(std::min<int64_t>(8, cols - col));
      uint64_t eight = 0;
      std::memcpy(&eight, truths.from(row, col).data, count);
      // The product gathers the low bit of every byte in its top byte.
      const uint64_t packed = eight * 0x0102040810204080 >> 56;
      bits[col / 8] = static_cast<std::byte>(inverted ? packed ^ ((1U << count) - 1) : packed);
    }
  }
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
  BlockIn a = frame.read(source, domain, Aliasing::SameStart);
  BlockIn b =
      withScalar && execution.isTile(2)
          ? frame.constant(frame.read(execution.tile(2), {1, 1}, Aliasing::SameStart).at(0, 0))
          : readTileOrScalar(frame, 2, type, domain, Aliasing::SameStart);
  if (withScalar)
    judgeShortComparison(execution, a, domain, b.at(0, 0));

  const Comparison comparison = *execution.instruction.word<Attribute::Compare>();
  if (comparison >= Comparison::Gt)
    std::swap(a, b);
  const bool isStrict = comparison == Comparison::Lt || comparison == Comparison::Gt;
  const MapOp op = comparison <= Comparison::Ne ? MapOp::Equal
                   : isStrict                   ? MapOp::Less
                                                : MapOp::LessOrEqual;
  const BlockIn truths =
      frame.as(ElementType::U8, mapBlock(op, frame.temporary(type, domain), a, b), domain);
  packMaskBits(frame.write(mask, written), truths, domain.cols, comparison == Comparison::Ne);
}

template <size_t ElementBytes>
void selectElements(const BlockOut &d, const BlockIn &mask, const BlockIn &a, const BlockIn &b) {
  constexpr int64_t size = ElementBytes;
  const int64_t otherStep = b.isSplat ? 0 : size;
  const auto [rows, cols] = d.extent;
  for (int64_t row = 0; row < rows; ++row) {
    const std::byte *bits = mask.data + row * mask.pitch;
    const std::byte *chosen = a.data + row * a.pitch;
    const std::byte *other = b.data + row * b.pitch;
    std::byte *result = d.data + row * d.pitch;
    for (int64_t col = 0; col < cols; ++col) {
      const std::byte *candidates[] = {other + col * otherStep, chosen + col * size};
      std::memmove(result + col * size,
                   candidates[std::to_integer<int>(bits[col >> 3]) >> (col & 7) & 1], ElementBytes);
    }
  }
}

void selectByMask(Execution &execution, size_t otherwise) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  const ElementType type = d.type.element;
  frame.declareOutput(d, d.valid);
  const BlockIn mask = frame.read(retyped(execution.tile(1), ElementType::U8),
                                  maskBytesFor(d.valid), Aliasing::Never);
  const BlockIn a = readTileOrScalar(frame, 2, type, d.valid, Aliasing::Exact);
  const BlockIn b = readTileOrScalar(frame, otherwise, type, d.valid, Aliasing::Exact);
  constexpr std::array bySize{selectElements<1>, selectElements<2>, selectElements<4>,
                              selectElements<8>};
  bySize[llvm::Log2_32(bitsOf(type) / 8)](frame.write(d, d.valid), mask, a, b);
}

} // namespace

void execTCmp(Execution &execution) { compareIntoMask(execution, false); }
void execTCmps(Execution &execution) { compareIntoMask(execution, true); }
void execTSel(Execution &execution) { selectByMask(execution, 3); }
void execTSels(Execution &execution) { selectByMask(execution, 4); }

} // namespace ptovm
