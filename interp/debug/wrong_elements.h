// Gives a failed `.expect` or `--compare` the lines behind its first wrong element: the one that
// wrote it, and the one that computed it or made its NaN or infinity.
#pragma once

#include "interp/debug/history.h"

namespace ptovm {

/// For the findings whose element the end of `history` holds.
void explainWrongElements(Diagnostics &findings, const History &history,
                          llvm::function_ref<bool()> interrupted);

/// Runs the program again, if a finding needs that, under each schedule that may have led to one.
/// Throws `Cancelled`.
void explainWrongElements(Diagnostics &findings, const std::shared_ptr<const Program> &program,
                          RunOptions options, llvm::ArrayRef<ScheduleSpec> schedules);

} // namespace ptovm
