#include "interp/semantics/transfer.h"

#include "interp/kernels/transpose.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ptovm {
namespace {

/// Indices of an axis over which each side keeps the stride of its innermost level. In elements.
struct TransferRun {
  int64_t to;
  int64_t from;
  int64_t count;
};
using TransferRuns = llvm::SmallVector<TransferRun, 64>;

/// Steps along an axis without dividing at each index.
class AxisWalker {
public:
  explicit AxisWalker(const Axis &axis) : axis_(axis), stride_(axis.levels[0].stride) { locate(); }

  int64_t offset() const { return offset_; }
  int64_t leftInLevel() const { return leftInLevel_; }

  void advance(int64_t count) {
    index_ += count;
    offset_ += count * stride_;
    leftInLevel_ -= count;
    if (leftInLevel_ == 0 && index_ < axis_.count)
      locate();
  }

private:
  void locate() {
    offset_ = axis_.offset(index_);
    leftInLevel_ = axis_.count - index_;
    if (const int64_t size = axis_.levels[0].count; axis_.levels.size() > 1)
      leftInLevel_ = std::min(leftInLevel_, size - (axis_.first + index_) % size);
  }

  const Axis &axis_;
  int64_t stride_;
  int64_t index_ = 0;
  int64_t offset_ = 0;
  int64_t leftInLevel_ = 0;
};

TransferRuns cutIntoRuns(const Axis &to, const Axis &from, int64_t longest) {
  TransferRuns runs;
  AxisWalker toWalker(to);
  AxisWalker fromWalker(from);
  for (int64_t done = 0; done < to.count;) {
    const int64_t count = std::min({toWalker.leftInLevel(), fromWalker.leftInLevel(), longest});
    runs.push_back({toWalker.offset(), fromWalker.offset(), count});
    toWalker.advance(count);
    fromWalker.advance(count);
    done += count;
  }
  return runs;
}

bool isConsecutive(const Axis &axis) { return axis.count > 1 && axis.levels[0].stride == 1; }

/// One side of a transfer. For GM it remembers the page that it last touched.
template <bool Writes>
class TransferSide {
public:
  TransferSide(const Window &window, Backing backing)
      : buffer_(window.buffer), base_(window.base), gm_(backing.gm), bytes_(backing.host),
        held_{0, backing.gm ? 0 : INT64_MAX} {}

  /// The byte `offset` from the window's base. Shrinks `size` to what lies there in one piece.
  std::byte *at(int64_t offset, int64_t &size) {
    offset += base_;
    if (offset < held_.begin || offset >= held_.end) [[unlikely]] {
      turnPage(offset / pageBytes * pageBytes);
      if (offset >= held_.end)
        turnPage(offset);
    }
    size = std::min(size, held_.end - offset);
    return bytes_ + (offset - held_.begin);
  }

private:
  void turnPage(int64_t begin) {
    const llvm::ArrayRef<std::byte> page =
        Writes ? gm_->writable(buffer_, begin) : gm_->readable(buffer_, begin);
    bytes_ = const_cast<std::byte *>(page.data());
    held_ = {begin, begin + static_cast<int64_t>(page.size())};
  }

  Buffer buffer_;
  int64_t base_;
  GmPages *gm_;
  std::byte *bytes_;
  ByteRange held_;
};

/// With `RunBytes` fixed, each copy is one or two moves. 0 stands for runs of any length.
template <size_t RunBytes>
void copyRuns(std::byte *to, const std::byte *from, llvm::ArrayRef<TransferRun> runs,
              int64_t elementBytes) {
  for (const TransferRun run : runs)
    std::memcpy(to + run.to * elementBytes, from + run.from * elementBytes,
                RunBytes != 0 ? RunBytes : static_cast<size_t>(run.count * elementBytes));
}

auto *copierFor(int64_t runBytes) {
  switch (runBytes) {
  case 1:
    return &copyRuns<1>;
  case 2:
    return &copyRuns<2>;
  case 4:
    return &copyRuns<4>;
  case 32:
    return &copyRuns<32>;
  case 64:
    return &copyRuns<64>;
  default:
    return &copyRuns<0>;
  }
}

/// Moves rows that all consist of the same runs of consecutive elements.
class RowMover {
public:
  RowMover(const Window &to, Backing toBytes, const Window &from, Backing fromBytes)
      : to_(to, toBytes), from_(from, fromBytes), elementBytes_(bitsOf(to.type) / 8),
        runs_(cutIntoRuns(to.cols, from.cols,
                          isConsecutive(to.cols) && isConsecutive(from.cols) ? INT64_MAX : 1)),
        runsAscend_(elementBytes_ != 0) {
    const TransferRun first = runs_.front();
    int64_t sharedCount = first.count;
    for (const TransferRun &run : runs_) {
      toSpan_ = std::max(toSpan_, (run.to + run.count - first.to) * elementBytes_);
      fromSpan_ = std::max(fromSpan_, (run.from + run.count - first.from) * elementBytes_);
      runsAscend_ &= run.to >= first.to && run.from >= first.from;
      sharedCount = run.count == first.count ? sharedCount : 0;
    }
    copy_ = copierFor(sharedCount * elementBytes_);
    origin_ = first;
    for (TransferRun &run : runs_)
      run = {run.to - first.to, run.from - first.from, run.count};
  }

  void moveRow(int64_t to, int64_t from) {
    to += origin_.to;
    from += origin_.from;
    if (runsAscend_) {
      int64_t toRoom = toSpan_;
      int64_t fromRoom = fromSpan_;
      std::byte *target = to_.at(to * elementBytes_, toRoom);
      const std::byte *source = from_.at(from * elementBytes_, fromRoom);
      if (toRoom == toSpan_ && fromRoom == fromSpan_)
        return copy_(target, source, runs_, elementBytes_);
    }
    for (const TransferRun &run : runs_)
      moveRun({to + run.to, from + run.from, run.count});
  }

private:
  void moveRun(TransferRun run) {
    if (elementBytes_ != 0)
      moveBytes(run.to * elementBytes_, run.from * elementBytes_, run.count * elementBytes_);
    else if (((run.to | run.from | run.count) & 1) == 0)
      moveBytes(run.to / 2, run.from / 2, run.count / 2);
    else
      moveNibbles(run);
  }

  void moveBytes(int64_t to, int64_t from, int64_t size) {
    while (size > 0) {
      int64_t part = size;
      std::byte *target = to_.at(to, part);
      const std::byte *source = from_.at(from, part);
      std::memcpy(target, source, static_cast<size_t>(part));
      to += part;
      from += part;
      size -= part;
    }
  }

  void moveNibbles(TransferRun run) {
    for (int64_t index = 0, one = 1; index < run.count; ++index) {
      const int64_t from = run.from + index;
      const int64_t to = run.to + index;
      storeElement(to_.at(to >> 1, one), to & 1,
                   loadElement(from_.at(from >> 1, one), from & 1, ElementType::I4));
    }
  }

  TransferSide<true> to_;
  TransferSide<false> from_;
  int64_t elementBytes_;
  TransferRuns runs_; ///< From `origin_`.
  TransferRun origin_{};
  /// Whether a row is whole bytes that start with its first run, and take these spans.
  bool runsAscend_;
  int64_t toSpan_ = 0;
  int64_t fromSpan_ = 0;
  decltype(copierFor(0)) copy_ = nullptr;
};

/// The host cannot foresee short rows that lie far apart, and would wait for each in turn.
void prefetchShortRows(const Window &window, Backing backing) {
  constexpr int64_t longestRow = 1024;
  constexpr int64_t hostLineBytes = 64;
  const int64_t rowBytes = bytesOf(window.type, window.cols.count);
  if (!backing.gm || rowBytes > longestRow || window.rows.count < 8 ||
      !isConsecutive(window.cols) || window.rows.levels[0].stride <= window.cols.count)
    return;
  // Real loads, since a host may drop prefetch hints that miss its TLB.
  std::byte seen{};
  TransferSide<false> side(window, backing);
  const int64_t firstCol = window.cols.offset(0);
  AxisWalker row(window.rows);
  for (int64_t left = window.rows.count; left > 0; --left, row.advance(1)) {
    int64_t size = rowBytes;
    const std::byte *bytes = side.at((row.offset() + firstCol) * bitsOf(window.type) >> 3, size);
    for (int64_t done = 0; done < size; done += hostLineBytes)
      seen |= bytes[done];
  }
  [[maybe_unused]] const volatile std::byte sink = seen;
}

/// From a host array whose rows are consecutive, box by box, to one whose columns are.
void transposeBoxes(const Window &to, std::byte *toBytes, const Window &from,
                    const std::byte *fromBytes) {
  const int64_t size = bytesOf(to.type);
  const auto transpose = transposeKernels().bySizeLog2[std::countr_zero(bitsOf(to.type) / 8)];
  const TransferRuns colRuns = cutIntoRuns(to.cols, from.cols, INT64_MAX);
  for (const TransferRun &rows : cutIntoRuns(to.rows, from.rows, INT64_MAX))
    for (const TransferRun &cols : colRuns)
      transpose({toBytes + to.base + (rows.to + cols.to) * size, to.cols.levels[0].stride * size,
                 fromBytes + from.base + (rows.from + cols.from) * size,
                 from.rows.levels[0].stride * size, rows.count, cols.count});
}

} // namespace

void transfer(const Window &to, Backing toBytes, const Window &from, Backing fromBytes) {
  if (to.extent().empty())
    return;
  if (!isConsecutive(to.cols) || !isConsecutive(from.cols)) {
    const bool canTranspose = toBytes.host && fromBytes.host && bitsOf(to.type) >= 8;
    if (canTranspose && isConsecutive(from.cols) && isConsecutive(to.rows))
      return transposeBoxes(to, toBytes.host, from, fromBytes.host);
    if (isConsecutive(from.rows) &&
        (isConsecutive(to.rows) || (canTranspose && isConsecutive(to.cols))))
      return transfer(to.transposed(), toBytes, from.transposed(), fromBytes);
  }

  prefetchShortRows(from, fromBytes);
  RowMover mover(to, toBytes, from, fromBytes);
  AxisWalker toRow(to.rows);
  AxisWalker fromRow(from.rows);
  for (int64_t row = 0; row < to.rows.count; ++row) {
    mover.moveRow(toRow.offset(), fromRow.offset());
    toRow.advance(1);
    fromRow.advance(1);
  }
}

Window denseWindowLike(const Window &like) {
  const auto [rows, cols] = like.extent();
  return {{}, 0, like.type, Axis::strided(rows, cols), Axis::strided(cols, 1), {}};
}

} // namespace ptovm
