#include "interp/semantics/transfer.h"

#include <cstring>

namespace ptovm {
namespace {

/// Elements that are consecutive on both sides.
struct TransferRun {
  int64_t to;
  int64_t from;
  int64_t count;
};

/// Steps along an axis without dividing at each index.
class AxisWalker {
public:
  explicit AxisWalker(const Axis &axis) : axis_(axis), stride_(axis.levels[0].stride) { locate(); }

  int64_t offset() const { return offset_; }
  int64_t consecutive() const { return stride_ == 1 ? leftInLevel_ : 1; }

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
    if (offset < held_.begin || offset >= held_.end) [[unlikely]]
      turnPage(offset / pageBytes * pageBytes);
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
  GlobalMemory *gm_;
  std::byte *bytes_;
  ByteRange held_;
};

/// The common sizes get a fixed-length copy, which the compiler makes one or two moves.
void copyShortOrLong(std::byte *to, const std::byte *from, int64_t size) {
  if (size == 32)
    std::memcpy(to, from, 32);
  else if (size == 2)
    std::memcpy(to, from, 2);
  else if (size == 4)
    std::memcpy(to, from, 4);
  else if (size == 1)
    *to = *from;
  else
    std::memcpy(to, from, static_cast<size_t>(size));
}

class RunMover {
public:
  RunMover(const Window &to, Backing toBytes, const Window &from, Backing fromBytes)
      : to_(to, toBytes), from_(from, fromBytes), elementBytes_(bitsOf(to.type) / 8) {}

  void move(TransferRun run) {
    if (elementBytes_ != 0)
      moveBytes(run.to * elementBytes_, run.from * elementBytes_, run.count * elementBytes_);
    else if (((run.to | run.from | run.count) & 1) == 0)
      moveBytes(run.to / 2, run.from / 2, run.count / 2);
    else
      moveNibbles(run);
  }

private:
  void moveBytes(int64_t to, int64_t from, int64_t size) {
    while (size > 0) {
      int64_t part = size;
      std::byte *target = to_.at(to, part);
      const std::byte *source = from_.at(from, part);
      copyShortOrLong(target, source, part);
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
};

bool bothConsecutive(const Axis &a, const Axis &b) {
  return a.count > 1 && a.levels[0].stride == 1 && b.levels[0].stride == 1;
}

} // namespace

void transfer(const Window &to, Backing toBytes, const Window &from, Backing fromBytes) {
  if (to.extent().empty())
    return;
  if (!bothConsecutive(to.cols, from.cols) && bothConsecutive(to.rows, from.rows))
    return transfer(to.transposed(), toBytes, from.transposed(), fromBytes);

  llvm::SmallVector<TransferRun, 64> runs;
  AxisWalker toCol(to.cols);
  AxisWalker fromCol(from.cols);
  for (int64_t done = 0; done < to.cols.count;) {
    const int64_t count = std::min(toCol.consecutive(), fromCol.consecutive());
    runs.push_back({toCol.offset(), fromCol.offset(), count});
    toCol.advance(count);
    fromCol.advance(count);
    done += count;
  }

  RunMover mover(to, toBytes, from, fromBytes);
  AxisWalker toRow(to.rows);
  AxisWalker fromRow(from.rows);
  for (int64_t row = 0; row < to.rows.count; ++row) {
    for (const TransferRun &run : runs)
      mover.move({toRow.offset() + run.to, fromRow.offset() + run.from, run.count});
    toRow.advance(1);
    fromRow.advance(1);
  }
}

Window denseWindowLike(const Window &like) {
  const auto [rows, cols] = like.extent();
  return {{}, 0, like.type, Axis::strided(rows, cols), Axis::strided(cols, 1), {}};
}

} // namespace ptovm
