#include "interp/semantics/dma_fields.h"

#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

constexpr llvm::StringLiteral tooManyRuns = "a card would move only some; use several transfers";
constexpr llvm::StringLiteral wrappedStride =
    "a card would keep only the low bits, and go elsewhere; move one run at a time";

} // namespace

void checkPlainRuns(Execution &execution, Space space, DmaRuns runs) {
  const int64_t gap = runs.count > 1 ? runs.pitch - runs.length : 0;
  execution.requireWithin(DeviceRule::RunCount, runs.count, tooManyRuns);
  execution.requireWithin(space == Space::Vec ? DeviceRule::VecGap : DeviceRule::MatGap, gap,
                          wrappedStride);
  if (runs.count > 1)
    execution.requireWithin(DeviceRule::RunPitch, runs.pitch, wrappedStride);
  if (space == Space::Mat && (runs.length | gap) % 32 != 0 &&
      execution.follows(DeviceRule::MatWholeBlocks))
    execution.breaks(DeviceRule::MatWholeBlocks,
                     formatText("a card would round runs of {} bytes and gaps of {} down to "
                                "multiples of 32",
                                runs.length, gap));
}

void checkBoxingRuns(Execution &execution, ElementType type, DmaRuns runs) {
  const int64_t size = bytesOf(type);
  execution.requireWithin(DeviceRule::BoxedRunCount, runs.count, tooManyRuns);
  execution.requireWithin(DeviceRule::BoxedRunLength, runs.length / size,
                          "a card would keep only the low 16 bits; use several loads");
  if (runs.count == 1)
    return;
  execution.requireWithin(DeviceRule::BoxedRunStride, runs.pitch / size, wrappedStride);
  execution.requireWithin(DeviceRule::RunPitch, runs.pitch, wrappedStride);
}

void checkBurstFields(Execution &execution) {
  const int64_t count = execution.integer(2);
  const int64_t length = execution.integer(3);
  const bool reachesGm = !execution.isTile(0) || !execution.isTile(1);
  const auto requireBlocks = [&](llvm::StringRef what, int64_t bytes) {
    if (bytes % 32 != 0)
      execution.breaks(DeviceRule::BurstBlocks,
                       formatText("a card counts this {} in blocks of 32 bytes, so it cannot be {}",
                                  what, bytes));
  };
  if (!reachesGm) {
    requireBlocks("length", length);
    execution.requireWithin(DeviceRule::RunCount, count, tooManyRuns);
  }
  if (const size_t inGm = execution.isTile(0) ? 1 : 0;
      reachesGm && execution.tile(1 - inGm).type.space == Space::Mat && !execution.profile.isA5() &&
      !execution.instruction.has(Attribute::Strided))
    checkPlainRuns(execution, Space::Mat, {count, length, execution.integer(4 + inGm)});
  for (size_t side = 0; side < 2 && count > 1; ++side) {
    const int64_t pitch = execution.integer(4 + side);
    if (execution.isTile(side)) {
      if (!reachesGm || !execution.profile.isA5())
        requireBlocks("pitch", pitch);
    } else if (execution.tile(1 - side).type.space == Space::Vec) {
      execution.requireWithin(DeviceRule::RunCount, count, tooManyRuns);
      execution.requireWithin(DeviceRule::VecGap, pitch - length, wrappedStride);
    }
  }
}

} // namespace ptovm
