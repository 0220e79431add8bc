#include "interp/semantics/footprint.h"

#include "isa/table/device_rules.h"

namespace ptovm {

Complaint complaintOf(DeviceRule rule, std::string message, std::string help) {
  const DeviceRuleInfo &info = infoOf(rule);
  return {*info.verdict, std::move(message), help.empty() ? info.statement() : std::move(help)};
}

void Footprint::clear() {
  accesses.clear();
  copies.clear();
  conversions.clear();
  packings.clear();
  passed.clear();
  complaints.clear();
  values.clear();
  mixing = {};
}

} // namespace ptovm
