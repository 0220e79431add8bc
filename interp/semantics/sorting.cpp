// Sorting and merging of 8-byte records: a value, zero-extended to 4 bytes, and then an index.
#include "interp/semantics/lanes/lane_frame.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>

namespace ptovm {
namespace {

constexpr ElementType sortRecordType = ElementType::U64;
constexpr int64_t sortRunLength = 32;
constexpr size_t mergeWays = 4;

/// Orders as the value does. Both zeros are equal, and a NaN is above everything.
int64_t sortKeyOf(uint64_t record, ElementType type) {
  const uint64_t sign = uint64_t{1} << (bitsOf(type) - 1);
  const auto magnitude = static_cast<int64_t>(record & (sign - 1));
  if (magnitude > (type == ElementType::F16 ? 0x7C00 : 0x7F800000))
    return INT64_MAX;
  return (record & sign) != 0 ? -magnitude : magnitude;
}

struct RecordList {
  BlockIn records;
  int64_t length = 0;
  int64_t taken = 0;
};

/// Fills `out`, or stops sooner when the records end or, if asked, one list does. The earlier list
/// wins a tie. Returns the number of records written.
int64_t mergeLists(const BlockOut &out, llvm::MutableArrayRef<RecordList> lists, ElementType type,
                   bool stopWhenOneEnds) {
  for (int64_t count = 0; count < out.extent.cols; ++count) {
    RecordList *winner = nullptr;
    int64_t best = INT64_MIN;
    for (RecordList &list : lists) {
      if (list.taken == list.length)
        continue;
      if (const int64_t key = sortKeyOf(list.records.at(0, list.taken).bits, type); key > best) {
        winner = &list;
        best = key;
      }
    }
    if (!winner)
      return count;
    out.set(0, count, winner->records.at(0, winner->taken++));
    if (stopWhenOneEnds && winner->taken == winner->length)
      return count + 1;
  }
  return out.extent.cols;
}

enum class Ties : uint8_t { ByIndex, ByPlace };

void sortRuns(const BlockOut &result, const BlockIn &a, const BlockIn &indices, Ties ties) {
  const Extent domain = result.extent;
  for (int64_t row = 0; row < domain.rows; ++row)
    for (int64_t first = 0; first < domain.cols; first += sortRunLength) {
      llvm::SmallVector<std::pair<int64_t, uint64_t>, sortRunLength> run;
      for (int64_t col = first; col < std::min(first + sortRunLength, domain.cols); ++col) {
        const uint64_t record = indices.at(row, col).bits << 32 | a.at(row, col).bits;
        run.emplace_back(-sortKeyOf(record, a.type), record);
      }
      // The index is the high half of a record.
      if (ties == Ties::ByIndex)
        llvm::sort(run);
      else
        llvm::stable_sort(run, llvm::less_first());
      int64_t col = first;
      for (const auto &[key, record] : run)
        result.set(row, col++, {record, sortRecordType});
    }
}

/// 16 bits for each list.
uint64_t takenCountsOf(llvm::ArrayRef<RecordList> lists) {
  uint64_t counts = 0;
  for (size_t index = 0; index < lists.size(); ++index)
    counts |= (static_cast<uint64_t>(lists[index].taken) & 0xFFFF) << 16 * index;
  return counts;
}

/// A one-row tile as records.
TileValue recordRowOf(const VectorFrame &frame, size_t position) {
  const TileValue &tile = frame.execution.tile(position);
  frame.requireValid(tile, {1, tile.valid.cols});
  return retyped(tile, sortRecordType);
}

void mergeBlocksOfTile(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &source = execution.tile(1);
  const int64_t blockLength = execution.integer(2);
  const int64_t width = source.valid.cols;
  if (blockLength <= 0 || blockLength % (32 / bytesOf(source.type.element)) != 0)
    throw Fault(Code::BadOperand,
                formatText("tmrgsort needs blocks of a multiple of 32 bytes, not of {} elements",
                           blockLength),
                "the length counts elements of the tile, not records");
  const int64_t groups = width / 4 / blockLength;
  if (groups < 1 || groups > 255)
    throw Fault(
        Code::BadOperand,
        formatText(
            "tmrgsort needs 1 to 255 groups of four blocks of {}, but {} has {} valid columns",
            blockLength, execution.nameOf(source), width));
  const int64_t length = bytesOf(source.type.element, blockLength) / bytesOf(sortRecordType);
  const TileValue d = recordRowOf(frame, 0);
  const TileValue records = recordRowOf(frame, 1);
  const Extent all{1, 4 * groups * length};
  frame.declareOutput(d, all);
  const BlockIn a = frame.read(records, all, Aliasing::Never);
  const BlockOut result = frame.write(d, all);
  for (int64_t first = 0; first < all.cols;) {
    const BlockOut group = result.slice({{1, 4 * length}, 0, first});
    std::array<RecordList, mergeWays> lists;
    for (RecordList &list : lists) {
      list = {a.from(0, first), length};
      first += length;
    }
    mergeLists(group, lists, source.type.element, false);
  }
}

void mergeTiles(Execution &execution) {
  constexpr size_t firstList = 3;
  VectorFrame frame(execution);
  const TileValue d = recordRowOf(frame, 0);
  const bool stops = execution.instruction.has(Attribute::Exhausted);
  llvm::SmallVector<TileValue, mergeWays> sources;
  int64_t total = 0;
  for (size_t position = firstList; position < firstList + mergeWays && execution.has(position);
       ++position)
    total += sources.emplace_back(recordRowOf(frame, position)).valid.cols;

  // The merge goes to tmp, from where whole 32-byte blocks are copied out. So d may be a source.
  const TileValue &target = execution.tile(0);
  const int64_t blocks =
      llvm::divideCeilSigned(bytesOf(target.type.element, target.valid.cols), 32);
  const int64_t wanted = std::min({blocks * 4, total, d.type.shape.cols});
  llvm::SmallVector<RecordList, mergeWays> lists;
  for (const TileValue &source : sources)
    lists.push_back(
        {frame.read(source, {1, source.valid.cols}, Aliasing::Never), source.valid.cols});
  frame.declareOutput(d, {1, wanted});
  const BlockOut merged = frame.temporary(sortRecordType, {1, total});
  const int64_t count = std::min(wanted, mergeLists(merged, lists, target.type.element, stops));
  mapBlock(MapOp::Copy, frame.write(d, {1, count}), merged);
  if (!stops)
    return;
  execution.clobber(windowOf(d, {{1, wanted - count}, 0, count}));
  execution.setResult(1, {takenCountsOf(lists), ElementType::I64});
}

} // namespace

void execTSort32(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue d = retyped(execution.tile(0), sortRecordType);
  const TileValue &indexTile = execution.tile(2);
  const Extent domain{d.valid.rows, execution.tile(1).valid.cols};
  if (domain.empty())
    return;
  const bool hasShortRun = domain.cols % sortRunLength != 0;
  if (hasShortRun && !execution.has(3))
    throw Fault(
        Code::BadOperand,
        formatText("tsort32 without a tmp needs a multiple of 32 valid columns, but {} has {}",
                   execution.nameOf(execution.tile(1)), domain.cols));
  const Extent indexed{indexTile.valid.rows == 1 ? 1 : domain.rows, domain.cols};
  frame.requireValid(execution.tile(1), domain);
  frame.requireValidAtLeast(indexTile, indexed);
  frame.declareOutput(d, domain);
  const BlockIn a = frame.read(execution.tile(1), domain, Aliasing::Never);
  BlockIn indices = frame.read(indexTile, indexed, Aliasing::Never);
  if (indexed.rows == 1)
    indices = indices.firstRowEverywhere();

  sortRuns(frame.write(d, domain), a, indices, Ties::ByIndex);
}

void execTMrgSort(Execution &execution) {
  (execution.instruction.form == 0 ? mergeBlocksOfTile : mergeTiles)(execution);
}

void execVSort(Execution &execution) {
  VectorFrame frame(execution);
  const Extent all{1, sortRunLength * boundedField("the count of repeats",
                                                   execution.option(Attribute::Repeats, 1))};
  const auto read = [&](size_t position) {
    const BlockOut block = frame.temporary(execution.tile(position).type.element, all);
    execution.gather(runOf(execution, position, block.type, all.cols), block.data);
    return block;
  };
  const BlockOut records = frame.temporary(sortRecordType, all);
  const BlockIn values = read(1);
  sortRuns(records, values, read(2), Ties::ByPlace);
  execution.scatter(runOf(execution, 0, sortRecordType, all.cols), records.data);
}

void execVMerge(Execution &execution) {
  const int64_t repeats =
      boundedField("the count of repeats", execution.option(Attribute::Repeats, 1), UINT8_MAX);
  std::array<RecordList, mergeWays> lists;
  int64_t total = 0;
  for (const auto &[list, length] : llvm::zip_equal(lists, execution.list(5)))
    total += list.length = boundedField("the length of a list", length.integer());
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    VectorFrame frame(execution);
    const int64_t offset = bytesOf(sortRecordType, repeat * total);
    const Window to = runOf(execution, 0, sortRecordType, total, offset, offset == 0 ? 32 : 8);
    for (const auto &[index, list] : llvm::enumerate(lists)) {
      const Window from = runOf(execution, index + 1, sortRecordType, list.length, offset, 8);
      const BlockOut records = frame.temporary(sortRecordType, from.extent());
      execution.gather(from, records.data);
      list = {records, list.length};
      if (list.length > 0 && to.sharesBytesWith(from))
        execution.complain(Code::TileOverlap,
                           formatText("{} overlaps {}, but a merge cannot work in place",
                                      execution.nameOf(execution.tile(0)),
                                      execution.nameOf(execution.tile(index + 1))),
                           "write the result to bytes of its own");
    }
    const BlockOut merged = frame.temporary(sortRecordType, to.extent());
    const int64_t count = mergeLists(merged, lists, execution.tile(0).type.element,
                                     execution.instruction.has(Attribute::Exhausted));
    execution.scatter(to.slice({{1, count}}), merged.data);
    execution.vectorRegisters()[VectorResult::Merged] = takenCountsOf(lists);
  }
}

} // namespace ptovm
