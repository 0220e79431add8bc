#include "tools/manual/reference_rules.h"

#include "isa/support/format.h"
#include "isa/table/device_rules.h"
#include "isa/table/inner_sync.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string nameLibraries(Libraries libraries) {
  std::vector<llvm::StringRef> names;
  for (const auto &[arch, name] : {std::pair{Arch::A2A3, "a2a3"}, std::pair{Arch::A5, "a5"},
                                   std::pair{Arch::Kirin9030, "Kirin"}})
    if (profileOf(arch).follows(libraries))
      names.emplace_back(name);
  return llvm::join(names, ", ");
}

} // namespace

std::vector<std::string> ReferenceRule::profiles() const {
  std::vector<std::string> names;
  for (const Profile &profile : allProfiles())
    if (profile.follows(libraries))
      names.push_back(profile.name.str());
  return names;
}

std::string ReferenceRule::str() const {
  return formatText("{}{}{} ({}: {})",
                    libraries == Libraries::Every ? "" : nameLibraries(libraries) + ": ", text,
                    finding.empty() ? "" : formatText(" [{}]", finding), basis, source);
}

std::vector<ReferenceRule> referenceRulesOf(Opcode opcode) {
  std::vector<ReferenceRule> rules;
  for (const DeviceRuleInfo &rule : allDeviceRules())
    if (rule.names(opcode))
      rules.push_back({rule.libraries, (rule.isForPtoIr ? "(PTO IR) " : "") + rule.statement(),
                       rule.verdict ? llvm::StringRef(infoOf(*rule.verdict).name) : "",
                       wordAt(basisWords, indexOf(rule.basis)), rule.source});
  for (const SyncRow *row : syncRowsOf(opcode))
    rules.push_back({row->libraries, row->statement(opcode), "",
                     wordAt(basisWords, indexOf(Basis::Source)), row->source});
  return rules;
}

} // namespace ptovm
