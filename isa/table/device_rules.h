// Access to the device rules, whose rows are in device_rules.def.
#pragma once

#include "isa/diag/diagnostic.h"
#include "isa/table/opcode.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {

enum class DeviceRule : uint16_t {
#define RULE(id, ...) id,
#define LIMIT RULE
#define REFUSAL RULE
#define IR_REFUSAL RULE
#include "isa/table/device_rules.def"
};

/// How a rule is known. None was checked on a card by this project.
enum class Basis : uint8_t {
  Documented, ///< A manual of the vendor's states it.
  Source,     ///< It is read from the vendor's code.
  Reported,   ///< Others have seen it on a card.
  Inferred,
};
inline constexpr llvm::StringLiteral basisWords = "documented source reported inferred";

struct FieldRange {
  int64_t low = 0;
  int64_t high = 0;

  bool contains(int64_t value) const { return value >= low && value <= high; }
};

struct DeviceRuleInfo {
  DeviceRule rule{};
  llvm::ArrayRef<Opcode> opcodes;
  Libraries libraries{};
  std::optional<Code> verdict;
  Basis basis{};
  llvm::StringRef source;
  llvm::StringRef text;
  std::optional<FieldRange> range; ///< Of a LIMIT.
  bool isForPtoIr = false;

  bool holdsOn(const Profile &profile) const { return profile.follows(libraries); }
  bool names(Opcode opcode) const { return llvm::is_contained(opcodes, opcode); }
  /// The rule as a sentence.
  std::string statement() const;
  /// The message for a value outside the range of a LIMIT.
  std::string describeExcess(int64_t value, const Profile &profile) const;
};

llvm::ArrayRef<DeviceRuleInfo> allDeviceRules();
inline const DeviceRuleInfo &infoOf(DeviceRule rule) { return allDeviceRules()[indexOf(rule)]; }

} // namespace ptovm
