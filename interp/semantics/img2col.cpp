#include "interp/semantics/img2col.h"

#include "interp/semantics/cube_packing.h"
#include "interp/semantics/move_support.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"

#include <algorithm>

namespace ptovm {
namespace {

int64_t geometryField(llvm::ArrayRef<Scalar> list, size_t index, int64_t least, int64_t most,
                      llvm::StringRef key) {
  const int64_t value = list.empty() ? least : list[index].integer();
  if (value < least || value > most)
    throw Fault(Code::BadOperand,
                formatText("{}= takes numbers from {} to {}, not {}", key, least, most, value));
  return value;
}

/// How the filter slides along one axis of the feature map.
struct Slide {
  int64_t size;
  int64_t margin;
  int64_t filter;
  int64_t stride;
  int64_t dilation;
  int64_t positions;

  Slide(const Execution &execution, size_t axis, int64_t size, int64_t before, int64_t after)
      : size(size), margin(before),
        filter(geometryField(execution.option(Attribute::Filter), axis, 1, 511, "filter")),
        stride(geometryField(execution.option(Attribute::Stride), axis, 1, 255, "stride")),
        dilation(geometryField(execution.option(Attribute::Dilation), axis, 1, 255, "dilation")) {
    const int64_t room = size + before + after - dilation * (filter - 1) - 1;
    if (room < 0)
      throw Fault(Code::BadOperand, "the filter is larger than the feature map with its margins");
    positions = room / stride + 1;
  }

  /// Empty in the margin.
  std::optional<int64_t> coordinate(int64_t position, int64_t tap) const {
    const int64_t index = position * stride + tap * dilation - margin;
    return index >= 0 && index < size ? std::optional(index) : std::nullopt;
  }
};

/// An automatic mode has set the latches itself, as it was issued.
std::pair<FeatureMap, Scalar> featureMapInForce(const Execution &execution) {
  const TileType &conv = execution.tile(1).type;
  const FmatrixMode mode =
      execution.instruction.word<Attribute::Fmatrix>().value_or(FmatrixMode::AutoA);
  const int64_t latched = execution.latch(latchFor(mode, Latch::FmatrixA));
  if (latched == 0)
    throw Fault(Code::BadOperand, "a manual mode of timg2col needs a setfmatrix before it");
  if (execution.latch(latchFor(mode, Latch::Img2colRepeatA)) > 1)
    throw Fault(Code::BadOperand,
                "a repeat count above 1 is not modelled: where the repeats land is not published",
                "issue one timg2col for each repeat");
  const int64_t padding = execution.latch(latchFor(mode, Latch::Img2colPaddingA));
  return {FeatureMap::fromLatch(latched),
          Scalar::fromBits(static_cast<uint64_t>(padding), conv.element)};
}

/// The destination with the pitch at which a card writes it.
TileValue stridedDestination(Execution &execution) {
  TileValue to = execution.tile(0);
  const FmatrixMode mode =
      execution.instruction.word<Attribute::Fmatrix>().value_or(FmatrixMode::AutoA);
  const int64_t stride = execution.latch(latchFor(mode, Latch::Img2colStrideA)) - 1;
  const Extent box = to.type.box();
  if (!execution.follows(DeviceRule::PatchStride) || to.valid.cols <= box.cols ||
      (stride < 0 && !execution.instruction.has(Attribute::BoxStride)))
    return to;
  const int64_t needed = llvm::divideCeilSigned(to.valid.rows, box.rows);
  if (stride < 0)
    execution.breaks(DeviceRule::PatchStride,
                     "in a manual mode a card takes the destination's stride from a register, "
                     "which nothing has set",
                     formatText("put a set_img2col_rpt with dstride={} before it", needed));
  else if (stride < needed)
    execution.breaks(DeviceRule::PatchStride,
                     formatText("a card would write the columns of boxes of {} {} boxes apart, so "
                                "each overwrites the one before",
                                execution.nameOf(to), stride),
                     formatText("give dstride={}, which C++ sets with SetDstStride", needed));
  else
    to.type.pitch.rows = stride * box.rows;
  return to;
}

} // namespace

FeatureMap FeatureMap::of(llvm::ArrayRef<Scalar> shape, llvm::ArrayRef<Scalar> margins) {
  auto size = [&](size_t index) { return geometryField(shape, index, 1, 0xFFFF, "shape"); };
  auto margin = [&](size_t index) { return geometryField(margins, index, 0, 0xFF, "pads"); };
  return {size(2), size(3), margin(0), margin(1), margin(2), margin(3)};
}

FeatureMap FeatureMap::fromLatch(int64_t bits) {
  return {bits >> 16 & 0xFFFF, bits & 0xFFFF,     bits >> 32 & 0xFF,
          bits >> 40 & 0xFF,   bits >> 48 & 0xFF, bits >> 56 & 0xFF};
}

int64_t FeatureMap::toLatch() const {
  return width | height << 16 | left << 32 | right << 40 | top << 48 | bottom << 56;
}

Scalar marginValue(const TileType &conv, llvm::ArrayRef<Scalar> option) {
  if (!option.empty())
    return convert(option.front(), conv.element);
  return conv.padValue().value_or(Scalar{0, conv.element});
}

Latch latchFor(FmatrixMode mode, Latch latchA) {
  const bool isB = mode == FmatrixMode::AutoB || mode == FmatrixMode::ManualB;
  return static_cast<Latch>(indexOf(latchA) + (isB ? 1 : 0));
}

void execTImg2col(Execution &execution) {
  const TileValue &conv = execution.tile(1);
  const auto [map, padding] = featureMapInForce(execution);
  const TileValue to = stridedDestination(execution);
  const Slide down(execution, 0, map.height, map.top, map.bottom);
  const Slide across(execution, 1, map.width, map.left, map.right);
  const int64_t images = geometryField(execution.option(Attribute::Shape), 0, 1, 4095, "shape");
  const int64_t blocks = geometryField(execution.option(Attribute::Shape), 1, 1, 4095, "shape");
  const int64_t channels = 32 / bytesOf(conv.type.element);
  if (images * blocks * map.height * map.width * 32 > conv.type.spanBytes())
    throw Fault(Code::OutOfBounds,
                formatText("a feature map of [{}, {}, {}, {}, {}] does not fit in {}", images,
                           blocks, map.height, map.width, channels, execution.nameOf(conv)));

  const int64_t firstRow = execution.integer(2);
  const int64_t firstCol = execution.integer(3);
  Extent extent = to.valid;
  if (!execution.profile.isA5())
    extent.cols = std::min(roundUpTo(extent.cols, channels), to.type.shape.cols);
  const Extent patches{images * down.positions * across.positions,
                       blocks * down.filter * across.filter * channels};
  if (firstRow < 0 || firstCol < 0 || firstRow > patches.rows - extent.rows ||
      firstCol > patches.cols - extent.cols)
    throw Fault(
        Code::OutOfBounds,
        formatText("{} x {} elements from [{}, {}] leave the patch matrix, which is {} x {}",
                   extent.rows, extent.cols, firstRow, firstCol, patches.rows, patches.cols));

  if (firstCol % channels != 0)
    execution.breaks(DeviceRule::PatchOrigin,
                     formatText("timg2col starts at a multiple of {} columns, not at column {}",
                                channels, firstCol));
  recordPacking(execution, to, {extent}, PackingUse::Writes);

  for (int64_t row = 0; row < extent.rows; ++row) {
    const int64_t line = (firstRow + row) / across.positions;
    for (int64_t col = 0; col < extent.cols;) {
      const int64_t tap = (firstCol + col) / channels;
      const int64_t channel = (firstCol + col) % channels;
      const int64_t count = std::min(channels - channel, extent.cols - col);
      const auto y = down.coordinate(line % down.positions, tap / across.filter % down.filter);
      const auto x = across.coordinate((firstRow + row) % across.positions, tap % across.filter);
      const int64_t plane = line / down.positions * blocks + tap / across.filter / down.filter;
      const Window target = windowOf(to, {{1, count}, row, col});
      if (y && x)
        execution.copy(
            target,
            flatWindowOf(conv, ((plane * map.height + *y) * map.width + *x) * channels + channel,
                         count));
      else
        execution.fill(target, padding);
      col += count;
    }
  }
}

} // namespace ptovm
