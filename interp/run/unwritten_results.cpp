#include "interp/run/unwritten_results.h"

#include "interp/check/memory/definedness.h"
#include "interp/run/elements.h"
#include "interp/state/fault.h"
#include "isa/support/words.h"

#include <set>

namespace ptovm {
namespace {

std::optional<Diagnostic> findUnwritten(const Machine &machine, const Definedness &definedness,
                                        const TensorResult &result) {
  const llvm::StringRef use = wordAt("saved compared shown expected returned", indexOf(result.use));
  if (result.use == TensorResult::Use::Returned)
    return definedness.checkStored(machine, result.buffer(), use);
  try {
    for (const Region &region : regionsOfElements(machine, result.operand))
      if (auto finding = definedness.checkResult(machine, result.buffer(), region, use))
        return finding;
  } catch (const Fault &) {
    return std::nullopt; // Whatever reads the values reports that they are out of bounds.
  }
  return std::nullopt;
}

} // namespace

Diagnostics findUnwrittenResults(const Machine &machine, const Checker &checker,
                                 llvm::ArrayRef<TensorResult> results) {
  Diagnostics findings;
  std::set<GlobalId> reported;
  const auto check = [&](const TensorResult &result) {
    const GlobalId tensor = result.buffer().tensor();
    if (reported.contains(tensor) || result.use == TensorResult::Use::Kept)
      return;
    if (std::optional<Diagnostic> finding = findUnwritten(machine, checker.definedness(), result)) {
      findings.push_back(std::move(*finding));
      reported.insert(tensor);
    }
  };
  llvm::for_each(results, check);
  for (const Expectation &expectation : machine.module().expectations)
    check({expectation.operand, TensorResult::Use::Expected});
  return findings;
}

} // namespace ptovm
