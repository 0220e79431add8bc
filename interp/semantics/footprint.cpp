#include "interp/semantics/footprint.h"

#include "isa/table/device_rules.h"

namespace ptovm {

Complaint complaintOf(DeviceRule rule, std::string message, std::string help) {
  const DeviceRuleInfo &info = infoOf(rule);
  return {*info.verdict, std::move(message), help.empty() ? info.statement() : std::move(help)};
}

} // namespace ptovm
