// `.for`, as branches. The test is at the bottom, so a round costs one add and one branch.
#include "assembler/builder/loop_limit.h"
#include "assembler/text/code_parser.h"
#include "isa/support/format.h"

namespace ptovm {

void CodeParser::emitCopy(Value to, Value from, LocationId location) {
  if (from.reg && from.constant != Scalar{})
    builder_.emit(Opcode::Add, {to, Value::ofRegister(*from.reg), Value{{}, from.constant}},
                  location);
  else
    builder_.emit(Opcode::Mov, {to, from}, location);
}

/// A value that the body of the loop cannot change.
Value CodeParser::holdLoopBound(Value value, llvm::StringRef role, LocationId location) {
  if (!value.reg || (indexOf(*value.reg) < specialRegisterCount && value.constant == Scalar{}))
    return value;
  const Value held = Value::ofRegister(builder_.addRegister("for$" + role.str()));
  emitCopy(held, value, location);
  return held;
}

void CodeParser::enterLoopThatMayWrap(Loop &loop, LocationId location) {
  const Value limit = Value::ofRegister(builder_.addRegister("for$limit"));
  const auto enter = [&](bool rises) {
    builder_.emit(rises ? Opcode::Bge : Opcode::Ble,
                  {loop.counter, loop.stop, ModuleBuilder::target(loop.end)}, location);
    emitLoopLimit(builder_, limit, loop.stop, loop.step, rises, location);
  };
  if (loop.step.reg) {
    const LabelId falling = builder_.newLabel();
    const LabelId entered = builder_.newLabel();
    builder_.emit(Opcode::Blt, {loop.step, Value::ofInteger(0), ModuleBuilder::target(falling)},
                  location);
    enter(true);
    builder_.emit(Opcode::Jmp, {ModuleBuilder::target(entered)}, location);
    builder_.bind(falling);
    enter(false);
    builder_.bind(entered);
  } else {
    enter(loop.step.constant.integer() > 0);
  }
  loop.stop = limit;
  emitSteppingTop(builder_, loop.top, loop.counter, loop.step, location);
}

void CodeParser::beginLoop(const Statement &statement) {
  std::vector<Loop> &loops = currentBody(statement).loops;
  Loop &loop = loops.emplace_back(Loop{.opening = &statement});
  OperandParser parser(statement.operands, names_);
  const Token counter = parser.peek();
  loop.counter = Value::ofRegister(parser.parseDestination());
  if (loops.size() > names_.nestingLimit)
    throw SyntaxError{statement.head, limitExceeded(builder_.options().limits,
                                                    &ResourceLimits::nesting, "the nesting of .for")
                                          .message};
  for (const Loop &outer : loops)
    if (&outer != &loop && outer.counter == loop.counter)
      throw SyntaxError{counter.text,
                        formatText("{} already counts a .for around this one", counter.text),
                        "in a macro, a name such as %i\\@ is new at each use"};
  parser.expect(",");
  const Value start = parser.parseIndex();
  parser.expect(",");
  const Value stop = parser.parseIndex();
  const Value step = parser.accept(",") ? parser.parseIndex() : Value::ofInteger(1);
  parser.expectEnd();
  if (step == Value::ofInteger(0))
    throw SyntaxError{statement.operands, "the step of a .for cannot be zero"};

  const LocationId location = statement.location;
  loop.isSound = true;
  loop.stepsAtTop = mayStepWrap(stop, step);
  loop.stop = holdLoopBound(stop, "stop", location);
  loop.step = holdLoopBound(step, "step", location);
  loop.top = builder_.newLabel();
  loop.test = builder_.newLabel();
  loop.end = builder_.newLabel();
  emitCopy(loop.counter, start, location);
  if (step.reg)
    builder_.emit(Opcode::Assert, {loop.step, std::string("the step of a .for is zero")}, location);
  if (loop.stepsAtTop)
    return enterLoopThatMayWrap(loop, location);
  if (step.reg) {
    builder_.emit(Opcode::Jmp, {ModuleBuilder::target(loop.test)}, location);
  } else {
    builder_.emit(step.constant.integer() > 0 ? Opcode::Bge : Opcode::Ble,
                  {loop.counter, loop.stop, ModuleBuilder::target(loop.end)}, location);
  }
  builder_.bind(loop.top);
}

void CodeParser::endLoop(const Statement &statement) {
  if (bodies_.empty() || bodies_.back().loops.empty())
    throw SyntaxError{statement.head, ".endfor has no .for before it"};
  std::vector<Loop> &loops = currentBody(statement).loops;
  const Loop loop = loops.back();
  loops.pop_back();
  if (!loop.isSound)
    return;
  auto branch = [&](Opcode opcode, Value a, Value b, LabelId target) {
    builder_.emit(opcode, {a, b, ModuleBuilder::target(target)}, statement.location);
  };
  auto takeStep = [&] {
    builder_.emit(Opcode::Add, {loop.counter, loop.counter, loop.step}, statement.location);
  };
  const LabelId done = builder_.newLabel();
  if (!loop.stepsAtTop)
    takeStep();
  if (loop.step.reg) {
    const LabelId falling = builder_.newLabel();
    builder_.bind(loop.test);
    branch(Opcode::Blt, loop.step, Value::ofInteger(0), falling);
    branch(Opcode::Blt, loop.counter, loop.stop, loop.top);
    builder_.emit(Opcode::Jmp, {ModuleBuilder::target(done)}, statement.location);
    builder_.bind(falling);
  }
  const bool rises = !loop.step.reg && loop.step.constant.integer() > 0;
  branch(rises ? Opcode::Blt : Opcode::Bgt, loop.counter, loop.stop, loop.top);
  builder_.bind(done);
  // Both forms leave the counter one step after its last round.
  if (loop.stepsAtTop)
    takeStep();
  builder_.bind(loop.end);
  Cursor(statement.operands).expectEnd();
}

} // namespace ptovm
