#include "interp/semantics/matmul_rules.h"

#include "interp/semantics/cube_packing.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

void checkScalesOf(Execution &execution, size_t position, Extent extent) {
  const TileValue &factor = execution.tile(position);
  const TileValue &scales = execution.tile(position + 1);
  recordPacking(execution, scales, {extent}, PackingUse::Reads);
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
  recordPacking(execution, sum, {result}, PackingUse::Writes);
}

} // namespace ptovm
