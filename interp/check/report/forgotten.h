// The checker bounds its history. Where a verdict would rest on what it has dropped, the run ends
// as a limit.
#pragma once

#include "interp/check/report/reporter.h"
#include "isa/support/format.h"

namespace ptovm {

/// `question` completes "the checker no longer knows".
inline void reportForgotten(const Reporter &reporter, Party party, llvm::StringRef question,
                            llvm::StringRef help) {
  reporter.reportComplaint(
      party, {Code::Limit, formatText("the checker no longer knows {}", question), help.str()});
}

} // namespace ptovm
