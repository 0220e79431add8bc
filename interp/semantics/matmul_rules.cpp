#include "interp/semantics/matmul_rules.h"

#include "interp/semantics/cube_packing.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

void checkScalesOf(Execution &execution, size_t position, Extent extent) {
  const TileValue &factor = execution.tile(position);
  const TileValue &scales = execution.tile(position + 1);
  recordPacking(execution, scales, {extent}, PackingUse::Reads);
  if (const bool isGemv = execution.instruction.has(Trait::OneRow);
      scales.type.space == Space::ScaleLeft && extent.cols > 2 &&
      isGemv != (scales.type.shape.rows == 1))
    execution.breaks(DeviceRule::GemvScales,
                     formatText("{} reads {} {}, so a card gets other scales than were meant",
                                execution.mnemonic(), execution.nameOf(scales),
                                isGemv ? "as one run, but it lies in boxes"
                                       : "in boxes, but it lies as one run"));
  if (scales.type.space != Space::Scaling && scales.address != factor.address / 16)
    execution.breaks(DeviceRule::ScalesFollowFactor,
                     formatText("{} is at byte {}, but a card reads the scales of {} at byte {}",
                                execution.nameOf(scales), scales.address, execution.nameOf(factor),
                                factor.address / 16),
                     "bind the scales with tget_scale_addr before they are moved there");
}

} // namespace

void checkMatmulOperands(Execution &execution, const MatmulOperands &roles, Extent result,
                         int64_t k) {
  const TileValue &sum = execution.tile(0);
  recordPacking(execution, execution.tile(roles.left), {{result.rows, k}}, PackingUse::Reads);
  recordPacking(execution, execution.tile(roles.right), {{k, result.cols}}, PackingUse::Reads);
  if (roles.scaled) {
    const int64_t groups = llvm::divideCeilSigned(k, 32);
    checkScalesOf(execution, roles.left, {result.rows, groups});
    checkScalesOf(execution, roles.right, {groups, result.cols});
  }
  if (roles.addend) {
    const TileValue &addend = execution.tile(*roles.addend);
    recordPacking(execution, addend, {result}, PackingUse::Reads);
    if (addend.address != sum.address)
      execution.breaks(DeviceRule::AddsInPlace,
                       formatText("a card ignores {}, and adds the product to what {} holds",
                                  execution.nameOf(addend), execution.nameOf(sum)),
                       "give both tiles one address");
  }
  if (const TileType &type = sum.type; type.shape.rows == 1 && result.cols > type.box().cols &&
                                       type.compaction == Compaction::Normal)
    execution.breaks(DeviceRule::CubePitch,
                     formatText("a card writes boxes of 16 rows, which reach past the end of {}",
                                execution.nameOf(sum)),
                     "declare the tile with 16 rows, of which one is valid");
  recordPacking(execution, sum, {result}, PackingUse::Writes);
}

} // namespace ptovm
