// Comparisons of lanes, and selections among them. The bits of one repeat follow those of the last.
#include "interp/semantics/lanes/lane_frame.h"
#include "interp/semantics/mask_bits.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace ptovm {
namespace {

using CompareBits = std::array<uint64_t, 2>;

CompareBits compareRegisterOf(Execution &execution) {
  VectorRegisters &registers = execution.vectorRegisters();
  return {registers[VectorResult::Compared], registers.comparedHigh()};
}

void setCompareRegister(Execution &execution, CompareBits bits) {
  execution.vectorRegisters()[VectorResult::Compared] = bits[0];
  execution.vectorRegisters().comparedHigh() = bits[1];
}

/// The bytes of bits up to that of the last lane that is on, in the first `repeats` of the batch.
int64_t bitBytesOf(const LaneFrame &lanes, int64_t repeats) {
  int64_t end = 0;
  for (const Rect &part : lanes.active())
    if (part.row < repeats)
      end =
          std::max(end, (std::min(part.row + part.extent.rows, repeats) - 1) * lanes.extent().cols +
                            part.col + part.extent.cols);
  return llvm::divideCeilSigned(end, 8);
}

BlockIn readSelectionBits(LaneFrame &lanes) {
  Execution &execution = lanes.execution;
  const bool isSame = !execution.isTile(1) || execution.instruction.has(Attribute::SameBits);
  const int64_t rowBytes = lanes.extent().cols / 8;
  const BlockOut bits =
      lanes.frame.temporary(ElementType::U8, {isSame ? 1 : lanes.extent().rows, rowBytes});
  std::memset(bits.data, 0, static_cast<size_t>(bits.extent.rows * rowBytes));
  if (execution.isTile(1))
    execution.gather(runOf(execution, 1, bits.type, bitBytesOf(lanes, bits.extent.rows),
                           isSame ? 0 : lanes.firstRepeat() * rowBytes,
                           lanes.firstRepeat() == 0 ? vectorBlockBytes : 1),
                     bits.data, AccessKind::LaneRead);
  else
    std::memcpy(bits.data, compareRegisterOf(execution).data(), static_cast<size_t>(rowBytes));
  return isSame ? BlockIn(bits).firstRowEverywhere() : BlockIn(bits);
}

/// What a selection leaves out is often padding, so its sources need not be defined.
BlockIn readChoice(LaneFrame &lanes, size_t position, StrideSlot slot, ElementType type) {
  return lanes.isSplat(position, slot) ? lanes.source(position, slot, type)
                                       : lanes.read(position, slot, AccessKind::CopyRead);
}

} // namespace

void execVCompare(Execution &execution) {
  const ElementType type = execution.tile(1).type.element;
  LaneFrame lanes(execution, type);
  const std::optional<LaneMask> &mask = execution.mask();
  // a2a3 heeds the bits of the mask only on the way to the register.
  if (execution.isTile(0) && !execution.profile.isA5() && mask && !mask->counts &&
      !lanes.extent().empty())
    lanes.turnAllLanesOn();
  if (lanes.empty())
    return;
  const Extent extent = lanes.extent();
  const BlockOut bits = lanes.frame.temporary(ElementType::U8, {extent.rows, extent.cols / 8});
  const BlockIn a = lanes.source(1, StrideSlot::A, type);
  compareToBits(lanes.frame, bits, a, lanes.source(2, StrideSlot::B, type), extent);

  const BlockOut kept = lanes.frame.temporary(ElementType::U8, bits.extent);
  std::memset(kept.data, 0, static_cast<size_t>(kept.pitch * extent.rows));
  for (const Rect &part : lanes.active())
    for (int64_t row = part.row; row < part.row + part.extent.rows; ++row)
      for (int64_t col = part.col; col < part.col + part.extent.cols; ++col)
        kept.data[row * kept.pitch + col / 8] |=
            bits.data[row * bits.pitch + col / 8] & std::byte{1} << col % 8;
  // The bits of lanes that are off are stored too, as zeros.
  if (mask && !mask->counts)
    lanes.turnAllLanesOn();
  if (execution.isTile(0))
    return execution.scatter(runOf(execution, 0, kept.type, bitBytesOf(lanes, extent.rows)),
                             kept.data);
  CompareBits words{};
  std::memcpy(words.data(), kept.data, static_cast<size_t>(kept.pitch));
  setCompareRegister(execution, words);
}

void execVSelect(Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  LaneFrame lanes(execution, type);
  lanes.forEachBatch({{2, StrideSlot::A}, {3, StrideSlot::B}}, [&] {
    const BlockIn bits = readSelectionBits(lanes);
    const size_t first = execution.keptValues().size();
    BlockIn a = readChoice(lanes, 2, StrideSlot::A, type);
    const size_t countOfA = execution.keptValues().size() - first;
    const BlockIn b = readChoice(lanes, 3, StrideSlot::B, type);
    forgetUnselected(execution.keptValues().drop_front(first), countOfA, bits, lanes.firstRepeat());
    if (a.isSplat)
      a = mapBlock(MapOp::Copy, lanes.frame.temporary(type, lanes.extent()), a);
    const BlockOut d = lanes.destination();
    selectByBits(d, bits, a, b);
    lanes.finish(d);
  });
}

void execVGetCmp(Execution &execution) {
  const CompareBits bits = compareRegisterOf(execution);
  execution.scatter(runOf(execution, 0, ElementType::U64, 2),
                    reinterpret_cast<const std::byte *>(bits.data()));
}

void execVSetCmp(Execution &execution) {
  CompareBits bits{};
  execution.gather(runOf(execution, 0, ElementType::U8, sizeof bits),
                   reinterpret_cast<std::byte *>(bits.data()), AccessKind::LaneRead);
  setCompareRegister(execution, bits);
}

void execVResult(Execution &execution) {
  execution.setResult(
      0, {execution.vectorRegisters()[*execution.instruction.word<Attribute::Result>()],
          ElementType::I64});
}

} // namespace ptovm
