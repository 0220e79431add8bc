#include "interp/check/checker.h"

#include "interp/check/run_checker.h"

namespace ptovm {

std::unique_ptr<Checker> makeChecker(const Machine &machine, std::optional<CoreId> slowCore) {
  return std::make_unique<RunChecker>(machine, slowCore);
}

} // namespace ptovm
