#include "isa/table/device_rules.h"

#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {
namespace rule_rows {

using enum Opcode;
using enum Libraries;

/// The values of the verdict column.
namespace verdicts {
constexpr std::optional<Code> Modelled; // NOLINT(readability-identifier-naming)
using enum Code;
} // namespace verdicts

template <Opcode... opcodes>
constexpr Opcode listOf[] = {opcodes...};

#define OPCODES(...) listOf<__VA_ARGS__>
// clang-format off
constexpr DeviceRuleInfo all[] = {
#define RULE(id, opcodes, libraries, verdict, basis, source, text)                                 \
  {DeviceRule::id, OPCODES opcodes, libraries, verdicts::verdict, Basis::basis,                    \
   llvm::StringLiteral(source), llvm::StringLiteral(text)},
#define LIMIT(id, opcodes, libraries, verdict, basis, source, low, high, quantity)                 \
  {DeviceRule::id, OPCODES opcodes, libraries, verdicts::verdict, Basis::basis,                    \
   llvm::StringLiteral(source), llvm::StringLiteral(quantity), FieldRange{low, high}},
#define REFUSAL(id, opcodes, libraries, source, text)                                              \
  RULE(id, opcodes, libraries, VendorRefuses, Source, source, text)
#define IR_REFUSAL(id, opcodes, libraries, text)                                                   \
  {DeviceRule::id, OPCODES opcodes, libraries, Code::VendorRefuses, Basis::Source,                 \
   llvm::StringLiteral("PTOAS"), llvm::StringLiteral(text), std::nullopt, true},
#include "isa/table/device_rules.def"
};
// clang-format on
#undef OPCODES

} // namespace rule_rows
} // namespace

std::string DeviceRuleInfo::statement() const {
  if (!range)
    return text.str();
  return range->low == 0 ? formatText("{} can be at most {}.", text, range->high)
                         : formatText("{} can be {} to {}.", text, range->low, range->high);
}

std::string DeviceRuleInfo::describeExcess(int64_t value, const Profile &profile) const {
  std::string message = value < 0 && range->low == 0
                            ? formatText("{} can be 0 to {}.", text, range->high)
                            : statement();
  message.front() = llvm::toLower(message.front());
  message.pop_back();
  return formatText("{} on {}, not {}", message, profile.name, value);
}

llvm::ArrayRef<DeviceRuleInfo> allDeviceRules() { return rule_rows::all; }

} // namespace ptovm
