#include "interp/semantics/mask_bits.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace ptovm {
namespace {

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

bool isMaskBitSet(const std::byte *bits, int64_t index) {
  return (std::to_integer<int>(bits[index >> 3]) >> (index & 7) & 1) != 0;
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
      std::memmove(result + col * size, candidates[isMaskBitSet(bits, col) ? 1 : 0], ElementBytes);
    }
  }
}

} // namespace

void compareToBits(VectorFrame &frame, const BlockOut &bits, BlockIn a, BlockIn b, Extent domain) {
  const Comparison comparison = *frame.execution.instruction.word<Attribute::Compare>();
  if (comparison >= Comparison::Gt)
    std::swap(a, b);
  const bool isStrict = comparison == Comparison::Lt || comparison == Comparison::Gt;
  const MapOp op = comparison <= Comparison::Ne ? MapOp::Equal
                   : isStrict                   ? MapOp::Less
                                                : MapOp::LessOrEqual;
  const BlockIn truths =
      frame.as(ElementType::U8, mapBlock(op, frame.temporary(a.type, domain), a, b), domain);
  packMaskBits(bits, truths, domain.cols, comparison == Comparison::Ne);
}

void selectByBits(const BlockOut &d, const BlockIn &bits, const BlockIn &a, const BlockIn &b) {
  constexpr std::array bySize{selectElements<1>, selectElements<2>, selectElements<4>,
                              selectElements<8>};
  bySize[llvm::Log2_32(bitsOf(d.type) / 8)](d, bits, a, b);
}

void forgetUnselected(llvm::MutableArrayRef<WindowValues> kept, size_t countOfA,
                      const BlockIn &bits, int64_t firstRepeat) {
  for (const auto &[index, values] : llvm::enumerate(kept)) {
    const Extent extent = values.window.extent();
    if (!values.lanes && extent == Extent{1, 1}) // It may serve every lane.
      continue;
    const Rect first = values.lanes.value_or(Rect{});
    for (int64_t row = 0; row < extent.rows; ++row) {
      const std::byte *rowBits = bits.data + (first.row - firstRepeat + row) * bits.pitch;
      for (int64_t col = 0; col < extent.cols; ++col)
        if (isMaskBitSet(rowBits, first.col + col) != (index < countOfA))
          storeElement(values.dense.data(), row * extent.cols + col, {0, values.window.type});
    }
  }
}

} // namespace ptovm
