// The static rules of the instructions that work on lanes.
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

void requireLaneList(RuleContext &context, const Operand *list, size_t length,
                     llvm::StringRef what) {
  if (const auto *values = std::get_if<ValueList>(list); values && values->size() != length)
    context.fail(formatText("{} needs {} numbers", what, length));
}

/// Every tile is a row of `vec`. The listed types are those of operand `typed`.
void checkLaneOperands(RuleContext &context, size_t typed) {
  const Instruction &instruction = context.instruction;
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    if (!context.isTile(position))
      continue;
    context.requireSpace(position, Space::Vec);
    if (isBoxed(context.tile(position).layout))
      context.fail(formatText("{} cannot take {}, which is boxed", context.mnemonic(),
                              context.nameOf(position)));
  }
  context.requireListedType(context.typeOf(typed));
  requireLaneList(context, instruction.find(Attribute::Strides), 6,
                  "strides=, with a block and a repeat stride for each of d, a and b,");
  if (instruction.has(Trait::Lanes) && instruction.has(Attribute::Count) &&
      instruction.has(Attribute::Repeats))
    context.fail("count= works out the repeats itself, so it takes no repeats=");
}

void requireSameTypeIfTile(RuleContext &context, size_t position, size_t other) {
  if (context.isTile(position))
    context.requireSameType(position, other);
}

void checkLaneOperation(RuleContext &context, LaneOp op, ElementType type) {
  const bool isForFloats = (op >= LaneOp::Exp && op <= LaneOp::Recip) || op == LaneOp::LeakyRelu ||
                           op == LaneOp::ExpSub || (op == LaneOp::Div && !context.profile.isA5());
  const bool isForIntegers = op == LaneOp::Not || (op >= LaneOp::And && op <= LaneOp::ShrRound);
  const llvm::StringRef word = wordAt(laneOpWords, indexOf(op));
  if ((isForFloats && !isFloat(type)) || (isForIntegers && isFloat(type)))
    context.fail(formatText("{} cannot take {}", word, nameOf(type)));
  else if (op != LaneOp::Copy && !isForIntegers && !context.profile.isA5() &&
           !types::arith.contains(type))
    context.fail(formatText("{} has no {} of {}", context.profile.name, word, nameOf(type)),
                 "convert to f32 first");
  if (takesTwoSources(op) != context.has(2))
    context.fail(
        formatText("{} takes {}", word, takesTwoSources(op) ? "two sources" : "one source"));
  if (op == LaneOp::Index && context.isTile(1))
    context.fail("index takes its first value as a number");
}

} // namespace

void checkInVec(RuleContext &context) { checkLaneOperands(context, 0); }

void checkLaneMap(RuleContext &context) {
  const size_t source = context.isTile(1) ? 1 : context.isTile(2) ? 2 : 0;
  checkLaneOperands(context, source);
  context.requireListedType(context.typeOf(0));
  const LaneOp op = *context.instruction.word<Attribute::LaneOp>();
  const bool shifts = op >= LaneOp::Shl && op <= LaneOp::ShrRound;
  if (!shifts || (context.isTile(2) && bitsOf(context.typeOf(2)) != bitsOf(context.typeOf(source))))
    requireSameTypeIfTile(context, 2, source);
  checkLaneOperation(context, op, context.typeOf(source));
}

void checkLaneCast(RuleContext &context) {
  checkLaneOperands(context, 1);
  context.requireListedType(context.typeOf(0));
}

void checkLaneCompare(RuleContext &context) {
  checkLaneOperands(context, 1);
  requireSameTypeIfTile(context, 2, 1);
  if (!context.isTile(0) &&
      (bitsOf(context.typeOf(1)) == 8 || context.instruction.has(Attribute::Count) ||
       context.instruction.has(Attribute::Repeats)))
    context.fail("the compare register holds one repeat of at most 128 lanes");
}

void checkLaneSelect(RuleContext &context) {
  checkLaneOperands(context, 0);
  context.requireSameType(2, 0);
  requireSameTypeIfTile(context, 3, 0);
  if (!context.isTile(1) && bitsOf(context.typeOf(0)) == 8)
    context.fail("the compare register holds one repeat of at most 128 lanes");
}

void checkLaneReduce(RuleContext &context) {
  checkLaneOperands(context, 1);
  const Instruction &instruction = context.instruction;
  const bool sums = instruction.word<Attribute::Reduce>() == ReduceOp::Sum;
  if (!sums || !isInteger(context.typeOf(1)))
    context.requireSameType(0, 1);
  else
    context.requireType(0, (types::ints - types::bytes) | types::wide);
  if (instruction.word<Attribute::Yield>().value_or(ReductionYield::Value) !=
          ReductionYield::Value &&
      (sums || instruction.word<Attribute::Group>() < LaneGroup::Repeat))
    context.fail("only a minimum or a maximum of a repeat, or of all, has an index");
}

void checkLaneGather(RuleContext &context) {
  checkLaneOperands(context, 0);
  context.requireSameType(1, 0);
  context.requireType(2, types::u32 | types::i32);
}

void checkLaneCompress(RuleContext &context) {
  checkLaneOperands(context, 0);
  context.requireSameType(1, 0);
  if (context.has(2) == context.instruction.has(Attribute::Pattern))
    context.fail("vcompress needs either a tile of bits or a pattern");
}

/// The indices of a sort stand where a gather has its offsets.
void checkLaneSort(RuleContext &context) { checkLaneGather(context); }

void checkLaneMerge(RuleContext &context) {
  checkLaneOperands(context, 0);
  for (size_t position = 1; position <= 4; ++position)
    context.requireSameType(position, 0);
  requireLaneList(context, &context.instruction.operands[5], 4, "the list of lengths");
}

void checkLaneTranspose(RuleContext &context) {
  checkLaneOperands(context, 0);
  context.requireSameType(1, 0);
  for (const size_t position : {size_t{2}, size_t{3}})
    requireLaneList(context, &context.instruction.operands[position], 16, "a list of blocks");
  requireLaneList(context, context.instruction.find(Attribute::Halves), 2, "halves=");
}

} // namespace ptovm
