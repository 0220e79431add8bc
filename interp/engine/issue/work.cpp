// Captures the operands of a pipe instruction at issue.
#include "interp/engine/issue/compiler_sync.h"
#include "interp/engine/issue/cube.h"
#include "interp/engine/issue/issue.h"
#include "isa/module/operands.h"

namespace ptovm {
namespace {

/// A merge that may stop early writes its counts to a register, which must be waited for.
bool holdsScalarUnit(const Instruction &instruction) {
  return instruction.has(Trait::HoldsScalar) ||
         (instruction.has(Attribute::Exhausted) && findOperand(instruction, "counts"));
}

} // namespace

void issueWork(Issue &issue) {
  const Instruction &instruction = issue.instruction;
  const OperandForm &form = instruction.operandForm();
  Work work{.instruction = &instruction};
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const bool isResult = form.at(position).kind == OperandKind::Out;
    work.operands.push_back(
        isResult ? OperandValue()
                 : issue.operands.value(instruction.operands[position], instruction));
  }
  chooseDestinationCore(issue, work);
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand);
        tile && tile->owner == issue.core.id && !hasSpace(issue.core.kind, tile->type.space))
      throw Fault(Code::BadOperand, formatText("a {} core has no {} buffer",
                                               nameOf(issue.core.kind), nameOf(tile->type.space)));
  for (const AttributeValue &entry : instruction.attributes) {
    const OperandValue value = issue.operands.value(entry.value, instruction);
    if (const auto *scalar = std::get_if<Scalar>(&value))
      work.options.emplace_back(entry.attribute, ScalarList{*scalar});
    else if (const auto *list = std::get_if<ScalarList>(&value))
      work.options.emplace_back(entry.attribute, *list);
  }
  if (instruction.has(Trait::AllPipes))
    issue.drainPipes();
  configureForWork(issue, work);
  const Pipe pipe = issue.transition.program.pipeOf(issue.core.frame.pc);
  orderAsCompiler(issue, pipe, work);
  enqueueLibraryWork(issue, pipe, std::move(work), holdsScalarUnit(instruction));
}

} // namespace ptovm
