// A counted loop adds its step and then compares the counter with its stop. Where that sum could
// wrap, it compares first, with a limit one step short of the stop, and adds at the top instead.
#pragma once

#include "assembler/builder/module_builder.h"

namespace ptovm {

/// Whether a step can carry a counter that has not reached `stop` past the range of `i64`.
bool mayStepWrap(const Value &stop, const Value &step);

/// Sets the register `limit` to `stop - step`, or to the end of the range if that lies beyond it.
/// `rises` is the sign of the step.
void emitLoopLimit(ModuleBuilder &builder, Value limit, Value stop, Value step, bool rises,
                   LocationId location);

/// Binds the `top` of such a loop, where each round but the first takes its step.
void emitSteppingTop(ModuleBuilder &builder, LabelId top, Value counter, Value step,
                     LocationId location);

} // namespace ptovm
