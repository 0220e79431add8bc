#include "interp/check/report/findings.h"

#include "isa/support/format.h"

#include <algorithm>

namespace ptovm {
namespace {

/// They only save looking up the lines again.
constexpr size_t maxRememberedPairs = size_t{1} << 18;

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
  const std::tuple instructions(code, std::min(first, second), std::max(first, second));
  if (const auto known = state.byInstructions.find(instructions);
      known != state.byInstructions.end()) {
    ++state.diagnostics[indexOf(known->second)].count;
    return std::nullopt;
  }
  size_t &ofCode = state.countOfCode[code];
  if (ofCode == maxFindingsOfCode)
    return std::nullopt;
  const std::string a = lineChainOf(module, first);
  const std::string b = lineChainOf(module, second);
  const auto [lines, isNew] = state.byLines.try_emplace(
      {code, std::min(a, b), std::max(a, b)}, static_cast<FindingId>(state.diagnostics.size()));
  const FindingId finding = lines->second;
  if (state.byInstructions.size() < maxRememberedPairs)
    state.byInstructions.emplace(instructions, finding);
  if (!isNew) {
    ++state.diagnostics[indexOf(finding)].count;
    return std::nullopt;
  }
  state.diagnostics.push_back(make());
  if (++ofCode == maxFindingsOfCode)
    state.diagnostics.back().message +=
        formatText("; this is finding {} of its code, and later ones are left out", ofCode);
  return finding;
}

} // namespace ptovm
