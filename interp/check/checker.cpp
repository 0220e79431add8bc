#include "interp/check/checker.h"

#include "interp/check/run_checker.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ptovm {

std::unique_ptr<Checker> makeChecker(const Machine &machine) {
  return std::make_unique<RunChecker>(machine);
}

void dropLaterSteps(Diagnostics &findings) {
  using Lines = std::pair<LocationId, LocationId>;
  const auto linesOf = [](const Diagnostic &finding) -> Lines {
    return std::minmax(finding.sites[0].location, finding.sites[1].location);
  };
  std::set<Lines> races;
  for (const Diagnostic &finding : findings)
    if (finding.code == Code::CoreRace)
      races.insert(linesOf(finding));
  llvm::erase_if(findings, [&](const Diagnostic &finding) {
    return finding.code == Code::MissingRemoteDsb && !finding.expected &&
           races.contains(linesOf(finding));
  });
}

} // namespace ptovm
