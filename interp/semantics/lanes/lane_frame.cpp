#include "interp/semantics/lanes/lane_frame.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace ptovm {
namespace {

constexpr int64_t mostLanes = int64_t{1} << 24;

int64_t lanesPerBlock(ElementType type) { return vectorBlockBytes * 8 / bitsOf(type); }

/// A run of lanes for each stretch of set bits. Lanes beyond the mask's 128 go by its first bits.
llvm::SmallVector<Rect, 2> runsOfMask(const LaneMask &mask, Extent extent) {
  llvm::SmallVector<Rect, 2> runs;
  if (mask.isDefault())
    return {Rect{extent}};
  for (int64_t lane = 0; lane < extent.cols; ++lane) {
    if (((lane % 128 < 64 ? mask.low : mask.high) >> lane % 64 & 1) == 0)
      continue;
    if (runs.empty() || runs.back().col + runs.back().extent.cols != lane)
      runs.push_back({{extent.rows, 0}, 0, lane});
    ++runs.back().extent.cols;
  }
  return runs;
}

ByteRange hullOf(const Window &window, llvm::ArrayRef<Rect> parts) {
  ByteRange hull{INT64_MAX, 0};
  for (const Rect &part : parts)
    for (const Region &region : window.slice(part).regions())
      hull = {std::min(hull.begin, region.bounds().begin), std::max(hull.end, region.bounds().end)};
  return hull;
}

bool areSameLanes(const Window &a, const Window &b) {
  return a.base == b.base && bitsOf(a.type) == bitsOf(b.type) && a.cols.levels == b.cols.levels &&
         (a.rows.count == 1 || a.rows.levels == b.rows.levels);
}

bool repeatsShareBlocks(LaneStrides strides, int64_t repeats, int64_t blocks) {
  if (strides.repeat == 0)
    return repeats > 1;
  for (int64_t block = 1; block < blocks; ++block)
    if (const int64_t apart = block * strides.block;
        apart != 0 && apart % strides.repeat == 0 && apart / strides.repeat < repeats)
      return true;
  return false;
}

} // namespace

LaneStrides stridesOf(const Execution &execution, StrideSlot slot, int64_t denseRepeatStride) {
  const llvm::ArrayRef<Scalar> strides = execution.option(Attribute::Strides);
  if (strides.empty())
    return {1, denseRepeatStride};
  return {boundedField("a block stride", strides[2 * indexOf(slot)].integer()),
          boundedField("a repeat stride", strides[2 * indexOf(slot) + 1].integer())};
}

Window runOf(const Execution &execution, size_t position, ElementType type, int64_t count,
             int64_t offset, int64_t alignment) {
  const TileValue &tile = execution.tile(position);
  if ((tile.address + offset) % alignment != 0)
    throw Fault(Code::Misaligned,
                formatText("{} is used from byte {} of vec, but must be aligned to {} bytes",
                           execution.nameOf(tile), tile.address + offset, alignment));
  return {tile.buffer(),       tile.address + offset,   type,
          Axis::strided(1, 0), Axis::strided(count, 1), tile.id};
}

Window laneWindowOf(const Execution &execution, size_t position, StrideSlot slot, Extent extent) {
  const ElementType type = execution.tile(position).type.element;
  const int64_t perBlock = lanesPerBlock(type);
  const int64_t blocks = llvm::divideCeilSigned(extent.cols, perBlock);
  const LaneStrides strides = stridesOf(execution, slot, blocks);
  Window window = runOf(execution, position, type, extent.cols);
  window.rows = Axis::strided(extent.rows, strides.repeat * perBlock);
  if (strides.block != 1)
    window.cols.levels = {{perBlock, 1}, {blocks, strides.block * perBlock}};
  return window;
}

LaneFrame::LaneFrame(Execution &execution, ElementType widest)
    : execution(execution), frame(execution), width_(vectorRepeatBytes * 8 / bitsOf(widest)) {
  const std::optional<LaneMask> &mask = execution.mask();
  if (mask && !mask->counts) {
    repeats_ = boundedField("the count of repeats", execution.option(Attribute::Repeats, 1));
    if (repeats_ > 0)
      active_ = runsOfMask(*mask, {repeats_, width_});
  } else {
    const int64_t count = boundedField(
        mask ? "the count in the vector mask" : "the count of elements",
        mask ? static_cast<int64_t>(mask->low) : execution.option(Attribute::Count, 0), mostLanes);
    repeats_ = llvm::divideCeilSigned(count, width_);
    for (const Rect part : {Rect{{count / width_, width_}}, {{1, count % width_}, count / width_}})
      if (!part.extent.empty())
        active_.push_back(part);
  }
  batchRows_ = repeats_;
}

llvm::SmallVector<Rect, 2> LaneFrame::active() const {
  llvm::SmallVector<Rect, 2> parts;
  for (const Rect &part : active_) {
    const int64_t begin = std::max(part.row, batchFirst_);
    const int64_t end = std::min(part.row + part.extent.rows, batchFirst_ + batchRows_);
    if (begin < end)
      parts.push_back({{end - begin, part.extent.cols}, begin - batchFirst_, part.col});
  }
  return parts;
}

void LaneFrame::flattenIfDense() {
  isFlat_ =
      execution.instruction.has(Attribute::Count) && !execution.instruction.has(Attribute::Strides);
}

Window LaneFrame::windowOf(size_t position, StrideSlot slot) const {
  return laneWindowOf(execution, position, slot, {repeats_, width_})
      .slice({extent(), batchFirst_, 0});
}

bool LaneFrame::isSplat(size_t position, StrideSlot slot) const {
  const std::optional<SplatSource> splat = execution.instruction.word<Attribute::Splat>();
  return !execution.isTile(position) ||
         (splat && slot == (splat == SplatSource::A ? StrideSlot::A : StrideSlot::B));
}

void LaneFrame::complainOfChain(size_t position, StrideSlot slot) const {
  const Window written = windowOf(0, StrideSlot::D);
  const Window read = windowOf(position, slot);
  // The vendor documents this way to accumulate.
  if (areSameLanes(written, read))
    return;
  llvm::DenseSet<int64_t> writtenBlocks;
  const auto anyBlock = [&](const Window &window, int64_t repeat, auto holds) {
    for (const Rect &part : active_)
      if (repeat >= part.row && repeat < part.row + part.extent.rows)
        for (int64_t lane = part.col; lane < part.col + part.extent.cols; ++lane)
          if (holds(window.byteOffset(repeat, lane) / vectorBlockBytes))
            return true;
    return false;
  };
  for (int64_t repeat = 0; repeat < repeats_; ++repeat) {
    if (anyBlock(read, repeat, [&](int64_t block) { return writtenBlocks.contains(block); }))
      return execution.complain(
          Code::TileOverlap,
          formatText("repeat {} reads bytes of {} that an earlier repeat writes as {}, which a "
                     "card may not have finished",
                     repeat, execution.nameOf(execution.tile(position)),
                     execution.nameOf(execution.tile(0))),
          "give the result bytes of its own, or exactly those of the source");
    anyBlock(written, repeat, [&](int64_t block) {
      writtenBlocks.insert(block);
      return false;
    });
  }
}

void LaneFrame::forEachBatch(llvm::ArrayRef<std::pair<size_t, StrideSlot>> sources,
                             llvm::function_ref<void()> step) {
  if (empty())
    return;
  const Window written = windowOf(0, StrideSlot::D);
  const ByteRange writtenHull = hullOf(written, active_);
  execution.reserve(written.buffer, writtenHull.end);
  int64_t usedLanes = 0;
  for (const Rect &part : active_)
    usedLanes = std::max(usedLanes, part.col + part.extent.cols);
  const int64_t blocks = llvm::divideCeilSigned(usedLanes, lanesPerBlock(written.type));
  mayWorkInPlace_ =
      !repeatsShareBlocks(stridesOf(execution, StrideSlot::D, blocks), repeats_, blocks);
  for (const auto &[position, slot] : sources) {
    if (isSplat(position, slot))
      continue;
    const Window read = windowOf(position, slot);
    const ByteRange hull = hullOf(read, active_);
    execution.reserve(read.buffer, hull.end);
    if (!hull.overlaps(writtenHull) || areSameLanes(written, read))
      continue;
    mayWorkInPlace_ = false;
    if (execution.isObserved())
      complainOfChain(position, slot);
  }
  if (mayWorkInPlace_ && isFlat_) {
    width_ = execution.option(Attribute::Count, 0);
    repeats_ = batchRows_ = 1;
    turnAllLanesOn();
  }
  if (mayWorkInPlace_)
    return step();
  for (batchRows_ = 1; batchFirst_ < repeats_; ++batchFirst_)
    step();
}

bool LaneFrame::liesInRows(const Window &window) const {
  return mayWorkInPlace_ && window.cols.levels.size() == 1 && bitsOf(window.type) >= 8 &&
         active_.size() == 1 && active_.front().extent == extent();
}

BlockIn LaneFrame::read(size_t position, StrideSlot slot, AccessKind kind,
                        std::optional<Scalar> filler) {
  const Window window = windowOf(position, slot);
  if (liesInRows(window)) {
    const std::byte *first = execution.read(window, kind);
    execution.placeAmongLanes({{1, 1}});
    return {first, bytesOf(window.type, window.rows.levels.front().stride), window.type, false,
            execution.leavesValues()};
  }
  const BlockOut block = frame.temporary(window.type, extent());
  if (filler)
    mapBlock(MapOp::Copy, block, frame.constant(*filler));
  else
    std::memset(block.data, 0, static_cast<size_t>(block.pitch * batchRows_));
  for (const Rect &part : active()) {
    // A later stretch may lie wholly in padding.
    const bool isFirst = batchFirst_ + part.row == 0 && part.col == active_.front().col;
    const Window from = window.slice(part);
    const BlockOut packed = frame.temporary(window.type, part.extent);
    execution.gather(from, packed.data,
                     kind == AccessKind::LaneRead && !isFirst ? AccessKind::CopyRead : kind);
    execution.placeAmongLanes({{1, 1}, batchFirst_ + part.row, part.col});
    transfer(denseWindowLike(window).slice(part), {block.data}, denseWindowLike(from),
             {packed.data});
  }
  return block;
}

BlockIn LaneFrame::source(size_t position, StrideSlot slot, ElementType type) {
  if (!execution.isTile(position))
    return frame.constant(frame.scalar(position, type));
  if (isSplat(position, slot)) {
    const BlockOut first = frame.temporary(execution.tile(position).type.element, {1, 1});
    execution.gather(runOf(execution, position, first.type, 1, 0, 1), first.data);
    return BlockIn(first).firstColumnEverywhere().firstRowEverywhere();
  }
  if (execution.isObserved())
    sources_.push_back(windowOf(position, slot));
  return read(position, slot, AccessKind::LaneRead);
}

BlockOut LaneFrame::destination() {
  const Window window = windowOf(0, StrideSlot::D);
  if (!liesInRows(window))
    return frame.temporary(window.type, extent());
  std::byte *first = execution.write(window);
  execution.placeAmongLanes({{1, 1}});
  return {first, bytesOf(window.type, window.rows.levels.front().stride), window.type, extent(),
          execution.leavesValues()};
}

void LaneFrame::finish(const BlockOut &result) {
  const Window window = windowOf(0, StrideSlot::D);
  for (const Rect &part : active()) {
    const Window to = window.slice(part);
    if (!liesInRows(window)) {
      const BlockOut packed = frame.temporary(window.type, part.extent);
      transfer(denseWindowLike(to), {packed.data}, denseWindowLike(window).slice(part),
               {result.data});
      execution.scatter(to, packed.data);
      execution.placeAmongLanes({{1, 1}, batchFirst_ + part.row, part.col});
    }
    for (const Window &from : sources_)
      execution.derive(to, from.slice(part));
  }
  sources_.clear();
}

} // namespace ptovm
