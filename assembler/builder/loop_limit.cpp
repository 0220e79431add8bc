#include "assembler/builder/loop_limit.h"

namespace ptovm {
namespace {

struct Interval {
  int64_t low = INT64_MIN;
  int64_t high = INT64_MAX;
};

Interval possibleValuesOf(const Value &value) {
  const int64_t constant = value.constant.integer();
  if (!value.reg)
    return {constant, constant};
  // The read-only registers count blocks, or fewer things.
  if (indexOf(*value.reg) < specialRegisterCount && constant <= INT64_MAX - maxBlocks)
    return {constant, constant + maxBlocks};
  return {};
}

} // namespace

bool mayStepWrap(const Value &stop, const Value &step) {
  const Interval stops = possibleValuesOf(stop);
  const Interval steps = possibleValuesOf(step);
  return (steps.high > 0 && stops.high > INT64_MAX - (steps.high - 1)) ||
         (steps.low < 0 && stops.low < INT64_MIN - (steps.low + 1));
}

void emitLoopLimit(ModuleBuilder &builder, Value limit, Value stop, Value step, bool rises,
                   LocationId location) {
  const int64_t end = rises ? INT64_MIN : INT64_MAX;
  if (step.reg)
    builder.emit(Opcode::Add, {limit, step, Value::ofInteger(end)}, location);
  const Value nearest = step.reg ? limit : Value::ofInteger(end + step.constant.integer());
  builder.emit(rises ? Opcode::Max : Opcode::Min, {limit, stop, nearest}, location);
  builder.emit(Opcode::Sub, {limit, limit, step}, location);
}

void emitSteppingTop(ModuleBuilder &builder, LabelId top, Value counter, Value step,
                     LocationId location) {
  builder.emit(Opcode::Sub, {counter, counter, step}, location);
  builder.bind(top);
  builder.emit(Opcode::Add, {counter, counter, step}, location);
}

} // namespace ptovm
