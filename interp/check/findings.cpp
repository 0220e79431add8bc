#include "interp/check/findings.h"

#include "isa/support/format.h"

#include <algorithm>

namespace ptovm {
namespace {

/// Equal for the instructions that `.rept` or one statement makes of a line, and different for two
/// uses of a macro.
std::string lineChainOf(const Module &module, CodeIndex instruction) {
  std::string chain;
  for (std::optional<LocationId> id = module.code[instruction].location; id;) {
    const SourceLocation &location = module.sources.locations[*id];
    chain += formatText("{}:{} ", indexOf(location.file), location.line);
    id = location.parent;
  }
  return chain;
}

} // namespace

Site siteOf(const Machine &machine, Party party, std::string label) {
  return {machine.module().code[party.instruction].location, std::move(label),
          machine.actorOf(party.core, party.pipe)};
}

std::optional<FindingId> Findings::report(const Module &module, Code code, CodeIndex first,
                                          CodeIndex second, llvm::function_ref<Diagnostic()> make) {
  State &state = state_.edit();
  const auto [known, isNewPair] =
      state.byInstructions.try_emplace({code, std::min(first, second), std::max(first, second)});
  if (isNewPair) {
    const std::string a = lineChainOf(module, first);
    const std::string b = lineChainOf(module, second);
    const auto [lines, isNew] = state.byLines.try_emplace(
        {code, std::min(a, b), std::max(a, b)}, static_cast<FindingId>(state.diagnostics.size()));
    known->second = lines->second;
    if (isNew) {
      state.diagnostics.push_back(make());
      return known->second;
    }
  }
  ++state.diagnostics[indexOf(known->second)].count;
  return std::nullopt;
}

void Findings::addSite(FindingId finding, Site site) {
  state_.edit().diagnostics[indexOf(finding)].sites.push_back(std::move(site));
}

} // namespace ptovm
