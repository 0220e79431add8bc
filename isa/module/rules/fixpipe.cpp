// The static rules of the fixpipe: its modifiers, its modes and its tables.
#include "isa/module/cube_operands.h"
#include "isa/module/operands.h"
#include "isa/module/rules/cube_rules.h"
#include "isa/support/format.h"
#include "isa/table/fixpipe_modes.h"

namespace ptovm {
namespace {

void checkTableTile(RuleContext &context, size_t position) {
  context.requireSpace(position, Space::Scaling);
  if (!isCompilerOutput(context))
    context.requireType(position, types::wide);
}

void rejectFixpipeOptions(RuleContext &context, size_t source) {
  for (Attribute attribute : {Attribute::Relu, Attribute::Quant, Attribute::Saturate,
                              Attribute::Unit, Attribute::Split, Attribute::ToSub})
    if (context.instruction.has(attribute) &&
        (attribute != Attribute::Unit || !isCompilerOutput(context)))
      context.fail(formatText("{} needs a source in acc, but {} is in {}",
                              attribute == Attribute::Quant ? llvm::StringLiteral("quantisation")
                                                            : infoOf(attribute).key,
                              context.nameOf(source), nameOf(context.tile(source).space)));
}

void checkVectorTargets(RuleContext &context, size_t source, const QuantOperands &quant) {
  const Instruction &instruction = context.instruction;
  const bool split = instruction.word<Attribute::Split>().value_or(Split::None) != Split::None;
  if (!split && !instruction.has(Attribute::ToSub))
    return;
  if (!context.isTile(0) || context.tile(0).space != Space::Vec)
    context.fail("split= and sub= choose vector cores, so they need a destination in vec");
  else if (split && instruction.has(Attribute::ToSub))
    context.fail("split= writes to both vector cores, so it excludes sub=");
  else if (split && !isCompilerOutput(context) &&
           (quant.kind != Quantisation::None || context.typeOf(0) != context.typeOf(source)))
    context.fail("a move that is split over both vector cores cannot convert or quantise");
  else if (split)
    requireLayout(context, 0, {Layout::ND, Layout::NZ});
}

void checkMode(RuleContext &context, size_t source, bool scaled) {
  const ElementType from = context.typeOf(source);
  const ElementType to = context.typeOf(0);
  const bool toMat = context.isTile(0) && context.tile(0).space == Space::Mat;
  if (const auto missing = findMissingMode(context.profile, from, to, scaled))
    context.fail(missing->message, missing->help);
  else if (to == ElementType::I16 && !toMat && !context.profile.isKirin())
    context.fail("the fixpipe converts i32 to i16 only on the way to a mat tile");
  else if (toMat && from == to)
    context.requireFeature(Feature::A5Tiles, "a move from acc to mat that does not narrow");
}

} // namespace

void checkFixpipeOptions(RuleContext &context, size_t source) {
  const QuantOperands quant = quantOperandsOf(context.instruction);
  if (quant.table) {
    context.requireSpace(source, Space::Acc);
    checkTableTile(context, *quant.table);
  }
  if (context.tile(source).space != Space::Acc)
    rejectFixpipeOptions(context, source);
  if (quant.kind == Quantisation::Scalar && !quant.word && !isCompilerOutput(context))
    context.fail(".quant needs the 64-bit quantisation word as its last operand");
  if (quant.kind != Quantisation::Scalar && quant.word)
    context.fail("only .quant takes a quantisation word");
  if (context.tile(source).space != Space::Acc)
    return;

  context.requireType(source, accumulatorTypes(context.profile));
  if (quant.kind != Quantisation::None)
    context.requireFeature(Feature::Fixpipe, "quantisation in the fixpipe");
  if (context.instruction.has(Attribute::Unit))
    context.requireFeature(Feature::Fixpipe, "unit=");
  checkVectorTargets(context, source, quant);
  if (!isCompilerOutput(context))
    checkMode(context, source, quant.kind != Quantisation::None);
}

void checkQuantTable(RuleContext &context) {
  const bool clears = context.instruction.has(Attribute::ClearUnits);
  const std::optional<size_t> table = findOperand(context.instruction, "quant");
  if (!table && !clears)
    context.fail("setfpc needs a table", "only setfpc.unitflag may name none");
  if (table && (!clears || context.tile(*table).space != Space::Acc))
    checkTableTile(context, *table);
}

void checkQuantScalar(RuleContext &context) {
  const std::optional<ElementType> output = context.instruction.word<Attribute::Type>();
  const TypeSet outputs = fixpipeTargets(context.profile, ElementType::I32, true) |
                          fixpipeTargets(context.profile, ElementType::F32, true);
  if (output && !outputs.contains(*output))
    context.fail(formatText("the fixpipe of {} has no scaled mode that gives {}",
                            context.profile.name, nameOf(*output)),
                 "it can give " + outputs.str());
}

} // namespace ptovm
