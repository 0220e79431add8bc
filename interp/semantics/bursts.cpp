// Copies and fills that count in bytes. Their operands give only a buffer and a first byte.
#include "interp/semantics/bounded_field.h"
#include "interp/semantics/dma_fields.h"
#include "interp/semantics/move_support.h"
#include "isa/module/cube_operands.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

constexpr int64_t mostBurstBytes = unboundedScratchBytes;
constexpr int64_t largestBurstPitch = int64_t{1} << 36;

/// The runs of one instruction, as the rows of windows whose elements have one type.
class BurstShape {
public:
  BurstShape(const Execution &execution, ElementType type)
      : execution_(execution), type_(type),
        count_(boundedField("the count of a burst", execution.integer(2), mostBurstBytes)),
        length_(boundedField("the length of a burst", execution.integer(3), mostBurstBytes)) {}

  int64_t length() const { return length_; }
  bool empty() const { return count_ == 0 || length_ == 0; }

  /// `bytes` of each run of the operand at `position`, from its byte `skip` on.
  Window part(size_t position, int64_t skip, int64_t bytes) const {
    if (count_ * bytes > mostBurstBytes)
      throw Fault(Code::OutOfBounds,
                  formatText("{} runs of {} bytes are more than any buffer holds", count_, bytes));
    const size_t pitchPosition = position + 4;
    const int64_t pitch = count_ > 1
                              ? boundedField("the pitch of a burst",
                                             execution_.integer(pitchPosition), largestBurstPitch)
                              : 0;
    Window window{.type = type_,
                  .rows = Axis::strided(count_, elementsIn(pitch)),
                  .cols = Axis::strided(elementsIn(bytes), 1)};
    if (execution_.isTile(position)) {
      const TileValue &tile = execution_.tile(position);
      window.buffer = tile.buffer();
      window.base = tile.address + skip;
      window.tile = tile.id;
    } else {
      const GmAddress address = execution_.tensor(position).address;
      window.buffer = Buffer(address);
      window.base = address.offset() + skip;
    }
    elementsIn(window.base);
    return window;
  }

  Window whole(size_t position) const { return part(position, 0, length_); }

  /// Bytes of the destination beside each run, or beside all of them if they are packed into one.
  Window margin(int64_t skip, int64_t bytes, bool isPacked) const {
    const Window each = part(0, skip, bytes);
    return isPacked ? each.slice({{1, each.cols.count}}) : each;
  }

private:
  int64_t elementsIn(int64_t bytes) const {
    if (bytes % bytesOf(type_) != 0)
      throw Fault(Code::Misaligned,
                  formatText("{} works on whole elements of {} here, but {} bytes are not",
                             execution_.mnemonic(), nameOf(type_), bytes));
    return bytes / bytesOf(type_);
  }

  const Execution &execution_;
  ElementType type_;
  int64_t count_;
  int64_t length_;
};

/// The DMA writes the last block of each run whole. `used` counts a run with its pads.
void spoilLastBlocks(Execution &execution, const BurstShape &bursts, int64_t used, bool isPacked) {
  if (!isPacked && execution.integer(4) == used) {
    used *= execution.integer(2);
    isPacked = true;
  }
  int64_t rest = roundUpTo(used, 32) - used;
  if (!isPacked)
    rest = std::min(rest, execution.integer(4) - used);
  if (rest > 0)
    execution.clobber(bursts.margin(used, rest, isPacked));
}

} // namespace

void execLoadBursts(Execution &execution) {
  const BurstShape bursts(execution, ElementType::U8);
  if (bursts.empty())
    return;
  const llvm::ArrayRef<Scalar> margins = execution.option(Attribute::Margins);
  const auto margin = [&](size_t side) {
    return margins.empty()
               ? 0
               : boundedField("the padding of a burst", margins[side].integer(), mostBurstBytes);
  };
  execution.copy(bursts.part(0, margin(0), bursts.length()), bursts.whole(1));
  checkBurstFields(execution);

  const ElementType type = execution.tile(0).type.element;
  const llvm::ArrayRef<Scalar> pad = execution.option(Attribute::PadValue);
  const bool isPacked = execution.integer(2) == 1 || execution.integer(4) == bursts.length();
  const int64_t run = bursts.length() * (isPacked ? execution.integer(2) : 1);
  for (const auto &[skip, bytes] :
       {std::pair(int64_t{0}, margin(0)), std::pair(margin(0) + run, margin(1))})
    if (bytes != 0)
      execution.fill(BurstShape(execution, type).margin(skip, bytes, isPacked),
                     pad.empty() ? Scalar{0, type} : coerce(pad.front(), type));
  spoilLastBlocks(execution, bursts, margin(0) + run + margin(1), isPacked);
}

void execStoreBursts(Execution &execution) {
  const std::optional<AtomicStore> &atomic = execution.atomic();
  const BurstShape bursts(execution, atomic ? atomic->type.value_or(execution.tile(1).type.element)
                                            : ElementType::U8);
  if (bursts.empty())
    return;
  storeToGm(execution, bursts.whole(0), bursts.whole(1));
  checkBurstFields(execution);
}

void execMoveBursts(Execution &execution) {
  const BurstShape bursts(execution, ElementType::U8);
  if (bursts.empty())
    return;
  copyBetweenTiles(execution, bursts.whole(0), bursts.whole(1));
  checkBurstFields(execution);
}

void execFillBursts(Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  const BurstShape bursts(execution, type);
  if (!bursts.empty())
    execution.fill(bursts.whole(0), coerce(execution.scalar(1), type));
}

} // namespace ptovm
