// Loops, conditionals, calls and sections.
#include "assembler/builder/loop_limit.h"
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/parameters.h"
#include "assembler/pto/lower/regions.h"
#include "isa/support/format.h"

#include <llvm/Support/SaveAndRestore.h>

namespace ptovm::ir {
namespace {

void finishWith(Lowering &lowering, const Op &op, const Merge &results) {
  lowering.moveTo(op);
  lowering.defineResults(op, results.values());
}

void lowerFor(Lowering &lowering, const Op &op) {
  constexpr const char *stepRule = "the step of scf.for must be positive";
  const Value start = lowering.integer(op.operand(0));
  const Value stop = lowering.integer(op.operand(1));
  const Value step = lowering.integer(op.operand(2));
  if (constantOf(step).value_or(1) <= 0)
    throw Error(op.operand(2).name, stepRule);
  const llvm::ArrayRef<Definition> names = op.body().arguments;
  if (names.empty())
    lowering.fail("the body of scf.for needs its induction variable");

  const Value counter = Value::ofRegister(lowering.newRegister(names[0].name.drop_front()));
  Merge carried(names.drop_front());
  carried.assign(lowering, lowering.lookUp(llvm::ArrayRef(op.operands).drop_front(3)));
  const LabelId top = lowering.builder.newLabel();
  const LabelId end = lowering.builder.newLabel();
  lowering.emit(Opcode::Mov, {counter, start});
  if (start.reg || stop.reg || constantOf(start) >= constantOf(stop))
    lowering.emit(Opcode::Bge, {counter, stop, ModuleBuilder::target(end)});
  const Type *type = lowering.lookUp(op.operand(0)).type;
  if (step.reg)
    lowering.require(Comparison::Gt, step, integerValue(0), stepRule);
  // A narrower counter has room to spare in its register.
  const bool stepsAtTop = bitsOf(type->element) == 64 && mayStepWrap(stop, step);
  const Value limit = stepsAtTop ? Value::ofRegister(lowering.newRegister("limit")) : stop;
  if (stepsAtTop) {
    emitLoopLimit(lowering.builder, limit, stop, step, true, lowering.location());
    emitSteppingTop(lowering.builder, top, counter, step, lowering.location());
  } else {
    lowering.builder.bind(top);
  }
  Bindings arguments{{type, counter}};
  arguments.append(carried.values());
  {
    const llvm::SaveAndRestore inLoop(lowering.loopDepth, lowering.loopDepth + 1);
    lowerRegion(lowering, op, 0, arguments, {&carried});
  }
  finishWith(lowering, op, carried);
  if (!stepsAtTop)
    lowering.emit(Opcode::Add, {counter, counter, step});
  lowering.emit(Opcode::Blt, {counter, limit, ModuleBuilder::target(top)});
  lowering.builder.bind(end);
}

void lowerWhile(Lowering &lowering, const Op &op) {
  Merge carried(op.body(0).arguments);
  Merge passed(op.body(1).arguments);
  carried.assign(lowering, lowering.lookUp(op.operands));
  const LabelId top = lowering.builder.newLabel();
  const LabelId end = lowering.builder.newLabel();
  const llvm::SaveAndRestore inLoop(lowering.loopDepth, lowering.loopDepth + 1);
  lowering.builder.bind(top);
  lowerRegion(lowering, op, 0, carried.values(), {&passed, end});
  lowerRegion(lowering, op, 1, passed.values(), {&carried});
  finishWith(lowering, op, passed);
  lowering.emit(Opcode::Jmp, {ModuleBuilder::target(top)});
  lowering.builder.bind(end);
}

/// Runs `first` if the op's first operand is true, and otherwise `second`, if there is one.
void lowerChoice(Lowering &lowering, const Op &op, llvm::function_ref<void()> first,
                 llvm::function_ref<void()> second) {
  ModuleBuilder &builder = lowering.builder;
  const LabelId otherwise = builder.newLabel();
  lowering.emit(Opcode::Beq, {lowering.integer(op.operand(0)), integerValue(0),
                              ModuleBuilder::target(otherwise)});
  first();
  if (!second) {
    builder.bind(otherwise);
    return;
  }
  const LabelId end = builder.newLabel();
  lowering.moveTo(op);
  lowering.emit(Opcode::Jmp, {ModuleBuilder::target(end)});
  builder.bind(otherwise);
  second();
  builder.bind(end);
}

void lowerIf(Lowering &lowering, const Op &op) {
  Merge results(op.results);
  const auto thenPart = [&] { lowerRegion(lowering, op, 0, {}, {&results}); };
  if (op.regions.size() > 1 && !op.body(1).ops.empty())
    lowerChoice(lowering, op, thenPart, [&] { lowerRegion(lowering, op, 1, {}, {&results}); });
  else if (op.results.empty())
    lowerChoice(lowering, op, thenPart, nullptr);
  else
    lowering.fail("an scf.if with results needs an else that yields them");
  finishWith(lowering, op, results);
}

void lowerSelect(Lowering &lowering, const Op &op) {
  const Binding chosen = lowering.lookUp(op.operand(1));
  if (std::holds_alternative<Value>(chosen.content)) {
    const Value result = lowering.compute(Opcode::Sel, {lowering.integer(op.operand(0)),
                                                        lowering.scalar(op.operand(1)),
                                                        lowering.scalar(op.operand(2))});
    lowering.defineResult(op, {chosen.type, result});
    return;
  }
  Merge results(op.results);
  lowerChoice(
      lowering, op, [&] { results.assign(lowering, {chosen}); },
      [&] { results.assign(lowering, {lowering.lookUp(op.operand(2))}); });
  finishWith(lowering, op, results);
}

void lowerPlainRegion(Lowering &lowering, const Op &op) {
  Merge results(op.results);
  lowerRegion(lowering, op, 0, {}, {&results});
  finishWith(lowering, op, results);
}

void lowerSection(Lowering &lowering, const Op &op) {
  if (lowering.core == (op.name == "pto.section.cube" ? CoreKind::Cube : CoreKind::Vector))
    lowerPlainRegion(lowering, op);
}

/// The results of a call that runs no code on this core.
void defineBlankResults(Lowering &lowering, const Op &op) {
  Bindings results;
  for (const Type *type : op.resultTypes)
    results.push_back(blankValue(lowering, *type, lowering.resultName(results.size())));
  lowering.defineResults(op, results);
}

void lowerCall(Lowering &lowering, const Op &op) {
  const Attr &name = op.get("callee", 0);
  const Bindings arguments = lowering.lookUp(op.operands);
  const Function *callee = lowering.translation.outline.findFunction(name.word());
  if (!callee && !lowering.translation.outline.isDeclared(name.word()))
    throw Error(name.text, formatText("this file has no function @{}", name.word()));
  if (!callee)
    lowering.require(integerValue(0), formatText("@{} has no body in this file", name.word()));
  if (!callee ||
      (callee->kind() && callee->kind() != lowering.core && lowering.core != CoreKind::Unified)) {
    defineBlankResults(lowering, op);
    return;
  }
  if (llvm::any_of(lowering.frames, [&](const Frame &frame) { return frame.function == callee; }))
    throw Error(name.text, formatText("@{} is recursive, and a core has no stack", name.word()));
  if (arguments.size() != callee->op->body().arguments.size())
    throw Error(name.text, formatText("@{} takes {} arguments, not {}", name.word(),
                                      callee->op->body().arguments.size(), arguments.size()));
  Merge results(op.results);
  lowerBody(lowering, *callee, arguments, &results);
  finishWith(lowering, op, results);
}

void lowerTrap(Lowering &lowering, const Op & /*op*/) {
  lowering.require(integerValue(0), "the kernel reached pto.trap");
}

void lowerAssert(Lowering &lowering, const Op &op) {
  lowering.require(lowering.integer(op.operand(0)), op.get("msg", 0).word().str());
}

constexpr Handler controlTable[] = {
    {"scf.for", lowerFor},
    {"scf.while", lowerWhile},
    {"scf.if", lowerIf},
    {"arith.select", lowerSelect},
    {"scf.execute_region pto.fusion_region", lowerPlainRegion},
    {"pto.section.cube pto.section.vector", lowerSection},
    {"func.call call", lowerCall},
    {"pto.trap", lowerTrap},
    {"cf.assert", lowerAssert},
};

} // namespace

llvm::ArrayRef<Handler> controlHandlers() { return controlTable; }

} // namespace ptovm::ir
