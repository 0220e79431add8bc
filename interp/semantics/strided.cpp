// Copies whose two sides each have steps of their own, in elements.
#include "interp/semantics/bounded_field.h"
#include "interp/semantics/fixpipe.h"
#include "interp/semantics/move_support.h"

namespace ptovm {
namespace {

constexpr int64_t mostStridedElements = unboundedScratchBytes;
constexpr int64_t largestStridedStep = int64_t{1} << 34;
constexpr int64_t largestStridedSpan = int64_t{1} << 48;

/// With no axes yet.
Window startOf(const Execution &execution, size_t position, ElementType type) {
  if (execution.isTile(position)) {
    const TileValue &tile = execution.tile(position);
    return {tile.buffer(), tile.address, type, {}, {}, tile.id};
  }
  const GmAddress address = execution.tensor(position).address;
  if (address.offset() % bytesOf(type) != 0)
    throw Fault(Code::Misaligned,
                formatText("byte offset {} is not a multiple of {}, the size of {}",
                           address.offset(), bytesOf(type), nameOf(type)));
  return {Buffer(address), address.offset(), type};
}

/// The last dimension gives the columns.
Window stridedWindow(const Execution &execution, size_t position, ElementType type) {
  Window window = startOf(execution, position, type);
  if (execution.has(position + 5))
    window.base += bytesOf(type, boundedField("the first element of a transfer",
                                              execution.integer(position + 5), largestStridedStep));
  const llvm::ArrayRef<Scalar> shape = execution.list(2);
  const llvm::ArrayRef<Scalar> steps = execution.list(position + 3);
  int64_t total = 1;
  window.rows.count = 1;
  for (size_t index = shape.size(); index-- > 0;) {
    const int64_t count =
        boundedField("an extent of a transfer", shape[index].integer(), mostStridedElements);
    total = boundedField("the count of elements of a transfer", total * count, mostStridedElements);
    const int64_t step =
        count > 1 ? boundedField("a step of a transfer", steps[index].integer(), largestStridedStep)
                  : 1;
    if (count * step > largestStridedSpan)
      throw Fault(Code::OutOfBounds,
                  formatText("{} steps of {} elements lead past any tensor", count, step));
    if (index + 1 == shape.size()) {
      window.cols = Axis::strided(count, step);
    } else if (count > 1) {
      window.rows.levels.push_back({count, step});
      window.rows.count *= count;
    }
  }
  if (window.rows.levels.empty())
    window.rows = Axis::strided(1, 0);
  return window;
}

bool movesNothing(const Execution &execution) {
  return llvm::any_of(execution.list(2), [](Scalar extent) { return extent.bits == 0; });
}

void emptyAccumulator(Execution &execution) {
  const TileValue &acc = execution.tile(1);
  const llvm::ArrayRef<Scalar> steps = execution.list(2);
  const auto step = [&](size_t index) {
    return boundedField("a step of a transfer", steps[index].integer(), largestStridedStep);
  };
  Window to =
      startOf(execution, 0,
              execution.isTile(0) ? execution.tile(0).type.element : execution.tensor(0).type);
  const auto [rows, cols] = acc.valid;
  to.rows = Axis::strided(rows, step(0));
  to.cols = Axis::strided(cols, step(1));
  if (const int64_t width = step(2); width != 0 && width < cols)
    to.cols.levels = {{width, step(1)}, {llvm::divideCeilSigned(cols, width), step(3)}};
  moveThroughFixpipe(execution, to, acc, {acc.valid});
}

} // namespace

void execLoadStrided(Execution &execution) {
  const ElementType type = execution.tile(0).type.element;
  if (!movesNothing(execution))
    execution.copy(stridedWindow(execution, 0, type), stridedWindow(execution, 1, type));
}

void execStoreStrided(Execution &execution) {
  const ElementType type = execution.tile(1).type.element;
  if (movesNothing(execution))
    return;
  if (const std::optional<AtomicStore> &atomic = execution.atomic();
      atomic && atomic->type.value_or(type) != type)
    throw Fault(Code::DeviceDiffers,
                formatText("the atomic mode is on for {}, so a card would combine these {} "
                           "elements as another type",
                           nameOf(*atomic->type), nameOf(type)));
  storeToGm(execution, stridedWindow(execution, 0, type), stridedWindow(execution, 1, type));
}

void execMoveStrided(Execution &execution) {
  if (movesNothing(execution))
    return;
  const Window to = stridedWindow(execution, 0, execution.tile(0).type.element);
  const Window from = stridedWindow(execution, 1, execution.tile(1).type.element);
  if (to.type == from.type)
    return execution.copy(to, from);
  copyConverted(execution, to, from, AccessKind::CopyRead);
  execution.derive(to, from);
}

void execStoreAcc(Execution &execution) { emptyAccumulator(execution); }
void execMoveAcc(Execution &execution) { emptyAccumulator(execution); }

} // namespace ptovm
