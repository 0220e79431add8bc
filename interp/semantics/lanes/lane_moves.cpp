// Instructions that take lanes or blocks to other places.
#include "interp/semantics/lanes/lane_frame.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace ptovm {
namespace {

constexpr int64_t mostCompressedLanes = int64_t{1} << 22;

/// Reads each stretch of source bytes once, however many pieces lie in it.
void gatherPieces(LaneFrame &lanes, std::vector<std::pair<int64_t, std::byte *>> pieces,
                  int64_t pieceBytes) {
  llvm::sort(pieces);
  for (auto first = pieces.begin(); first != pieces.end();) {
    auto last = first;
    while (last + 1 != pieces.end() && last[1].first <= last->first + pieceBytes)
      ++last;
    const int64_t begin = first->first;
    const BlockOut bytes =
        lanes.frame.temporary(ElementType::U8, {1, last->first + pieceBytes - begin});
    lanes.execution.gather(
        runOf(lanes.execution, 1, bytes.type, bytes.extent.cols, begin, pieceBytes), bytes.data);
    for (; first != last + 1; ++first) {
      if ((first->first - begin) % pieceBytes != 0)
        throw Fault(Code::Misaligned, formatText("offset {} is not a multiple of {} bytes",
                                                 first->first, pieceBytes));
      std::memcpy(first->second, bytes.data + first->first - begin,
                  static_cast<size_t>(pieceBytes));
    }
  }
}

bool isKeptBy(MaskPattern pattern, int64_t lane) {
  constexpr uint8_t bitsOfPattern[] = {0b0101, 0b1010, 0b0001, 0b0010, 0b0100, 0b1000, 0b1111};
  return (bitsOfPattern[indexOf(pattern)] >> lane % 4 & 1) != 0;
}

/// The element of the 16 blocks of the source that element `index` of block `block` takes.
std::pair<int64_t, int64_t> transposedPlace(int64_t block, int64_t index, int64_t perBlock) {
  if (perBlock == 8)
    return {block % 2 * 8 + index, block / 2};
  return {index, block};
}

} // namespace

void execVGather(Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  const int64_t base = boundedField("the base of the offsets", execution.integer(3), UINT32_MAX);
  const int64_t pieceBytes =
      execution.instruction.has(Attribute::WholeBlocks) ? vectorBlockBytes : bytesOf(type);
  const int64_t lanesPerPiece = pieceBytes / bytesOf(type);
  LaneFrame lanes(execution, type);
  if (lanesPerPiece > 1 && !lanes.extent().empty())
    lanes.turnAllLanesOn();
  lanes.forEachBatch({}, [&] {
    const int64_t perRepeat = lanes.extent().cols / lanesPerPiece;
    const BlockOut picked = lanes.frame.temporary(type, lanes.extent());
    std::vector<std::pair<int64_t, std::byte *>> pieces;
    for (const Rect &part : lanes.active()) {
      const Rect wanted{{part.extent.rows, part.extent.cols / lanesPerPiece},
                        lanes.firstRepeat() + part.row,
                        part.col / lanesPerPiece};
      Window table = runOf(execution, 2, ElementType::U32, perRepeat);
      table.rows = Axis::strided(wanted.row + wanted.extent.rows, perRepeat);
      const BlockOut offsets = lanes.frame.temporary(table.type, wanted.extent);
      execution.gather(table.slice(wanted), offsets.data);
      for (int64_t row = 0; row < wanted.extent.rows; ++row)
        for (int64_t col = 0; col < wanted.extent.cols; ++col)
          pieces.emplace_back(base + BlockIn(offsets).at(row, col).integer(),
                              picked.data + (part.row + row) * picked.pitch +
                                  (wanted.col + col) * pieceBytes);
    }
    gatherPieces(lanes, std::move(pieces), pieceBytes);
    lanes.finish(mapBlock(MapOp::Copy, lanes.destination(), picked));
  });
}

void execVCompress(Execution &execution) {
  VectorFrame frame(execution);
  const ElementType type = execution.tile(0).type.element;
  const Extent extent{
      boundedField("the count of repeats", execution.option(Attribute::Repeats, 1)),
      boundedField("the count of elements",
                   execution.option(Attribute::Count, vectorRepeatBytes / bytesOf(type)),
                   mostCompressedLanes)};
  boundedField("the count of all elements", extent.rows * extent.cols, mostCompressedLanes);
  const Window from = laneWindowOf(execution, 1, StrideSlot::A, extent);
  const BlockOut source = frame.temporary(type, extent);
  execution.gather(from, source.data, AccessKind::LaneRead);

  const std::optional<MaskPattern> pattern = execution.instruction.word<Attribute::Pattern>();
  const BlockOut bits =
      frame.temporary(ElementType::U8, {extent.rows, llvm::divideCeilSigned(extent.cols, 8)});
  if (!pattern) {
    Window table = runOf(execution, 2, bits.type, bits.extent.cols);
    table.rows = Axis::strided(extent.rows,
                               stridesOf(execution, StrideSlot::B, 0).repeat * vectorBlockBytes);
    execution.gather(table, bits.data);
  }
  const BlockOut kept = frame.temporary(type, {1, extent.rows * extent.cols});
  int64_t count = 0;
  for (int64_t row = 0; row < extent.rows; ++row)
    for (int64_t lane = 0; lane < extent.cols; ++lane)
      if (pattern ? isKeptBy(*pattern, lane)
                  : (BlockIn(bits).at(row, lane / 8).bits >> lane % 8 & 1) != 0)
        kept.set(0, count++, BlockIn(source).at(row, lane));
  execution.scatter(runOf(execution, 0, type, count), kept.data);
  execution.vectorRegisters()[VectorResult::Kept] = static_cast<uint64_t>(count);
}

void execVTranspose(Execution &execution) {
  constexpr int64_t blocks = 16;
  const ElementType type = execution.tile(0).type.element;
  const int64_t moved = std::min(blocks, vectorBlockBytes / bytesOf(type));
  const llvm::ArrayRef<Scalar> halves = execution.option(Attribute::Halves);
  const int64_t repeats =
      boundedField("the count of repeats", execution.option(Attribute::Repeats, 1));
  const auto blockOf = [&](size_t position, int64_t block, int64_t repeat) {
    const int64_t start =
        boundedField("the start of a block",
                     execution.list(position + 2)[static_cast<size_t>(block)].integer(), INT32_MAX);
    const int64_t stride = stridesOf(execution, static_cast<StrideSlot>(position), 0).repeat;
    const bool isHigh = bytesOf(type) == 1 && !halves.empty() && halves[position].bits != 0;
    return runOf(execution, position, type, 2 * moved, start + repeat * stride * vectorBlockBytes)
        .slice({{1, moved}, 0, isHigh ? moved : 0});
  };
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    VectorFrame frame(execution);
    const BlockOut source = frame.temporary(type, {blocks, moved});
    for (int64_t block = 0; block < blocks; ++block)
      execution.inspect(blockOf(1, block, repeat), source.data + block * source.pitch);
    const BlockOut turned = frame.temporary(type, {1, moved});
    for (int64_t block = 0; block < blocks; ++block) {
      for (int64_t index = 0; index < moved; ++index) {
        const auto [row, col] = transposedPlace(block, index, moved);
        turned.set(0, index, BlockIn(source).at(row, col));
      }
      execution.scatter(blockOf(0, block, repeat), turned.data);
    }
  }
}

} // namespace ptovm
