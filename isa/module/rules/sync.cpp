// Rules of barriers and flags.
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

Pipe pipeOperand(const RuleContext &context, size_t position) {
  return std::get<Pipe>(context.instruction.operands[position]);
}

void requireOnePipe(RuleContext &context, Pipe pipe) {
  if (pipe == Pipe::All)
    context.fail(formatText("{} needs one pipe, not all", context.mnemonic()));
}

} // namespace

void checkPipeBarrier(RuleContext &context) {
  const auto *pipe =
      context.has(0) ? std::get_if<Pipe>(context.instruction.operands.data()) : nullptr;
  if (pipe && *pipe == Pipe::S)
    context.fail("there is no barrier on pipe s", "dsb waits for the scalar unit's own writes");
  if (!context.has(0) && !context.instruction.has(Attribute::Wait))
    context.fail("tsync needs an event or a pipe");
}

void checkPipeFlag(RuleContext &context) {
  const Pipe from = pipeOperand(context, 0);
  const Pipe to = pipeOperand(context, 1);
  requireOnePipe(context, from);
  requireOnePipe(context, to);
  if (from == to)
    context.fail(formatText("a flag joins two different pipes, but both are {}", nameOf(from)),
                 formatText("pipe_barrier {} orders the work inside one pipe", nameOf(from)));
  if (std::minmax(from, to) == std::minmax(Pipe::M, Pipe::MTE3))
    context.fail("the hardware has no flag between pipes m and mte3");
}

void checkNamedPipe(RuleContext &context) { requireOnePipe(context, pipeOperand(context, 0)); }

void checkCrossCore(RuleContext &context) {
  const bool isSet = context.instruction.opcode == Opcode::SetCrossCore;
  const Pipe pipe = isSet ? pipeOperand(context, 0)
                          : context.instruction.word<Attribute::HeldPipe>().value_or(Pipe::S);
  requireOnePipe(context, pipe);
  const bool isDirect = context.instruction.has(Attribute::Direct);
  if (isDirect && pipe != Pipe::S)
    context.fail("set_cross_core.direct is a store by the scalar unit, so it takes pipe s");
  const Value &mode = std::get<Value>(context.instruction.operands[isSet ? 1 : 0]);
  if (mode.reg)
    return;
  if (mode.constant.integer() == 4)
    context.requireFeature(Feature::IntraBlock, "cross-core mode 4");
  else if (isSet && pipe == Pipe::S && !isDirect)
    context.fail("set_cross_core takes pipe s only in mode 4",
                 "after a dsb, a set on any other pipe publishes scalar writes");
}

void checkSyncAll(RuleContext &context) {
  if (context.has(0))
    context.requireType(0, types::i32);
  else if (context.instruction.has(Attribute::Count))
    context.fail("count= needs a counter in GM", "the hardware's flags wait for every core");
}

} // namespace ptovm
