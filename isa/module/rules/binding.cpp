// Rules of views, of tile bindings, and of the scalar unit's access to tiles.
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"

namespace ptovm {

void checkView(RuleContext &context) {
  const auto *shape = std::get_if<ValueList>(context.instruction.find(Attribute::Shape));
  const auto *strides = std::get_if<ValueList>(context.instruction.find(Attribute::Strides));
  if (shape && (shape->empty() || shape->size() > maxDimensions))
    context.fail(formatText("a view has 1 to {} dimensions", maxDimensions));
  if (strides && (!shape || shape->size() != strides->size()))
    context.fail("strides= needs a shape= of the same length");
  const bool isPointer = std::holds_alternative<Pointer>(context.tensor(1).base);
  if (!shape && !isPointer && context.typeOf(0) != context.typeOf(1))
    context.fail("a view of another type needs shape=");
}

void checkReshape(RuleContext &context) {
  const TileType &to = context.tile(0);
  const TileType &from = context.tile(1);
  context.requireSpace(0, from.space);
  if (isBoxed(to.layout) != isBoxed(from.layout))
    context.fail("treshape cannot turn a boxed layout into a plain one, or back");
  const int64_t toBytes = bytesOf(to.element, to.shape.rows * to.shape.cols);
  const int64_t fromBytes = bytesOf(from.element, from.shape.rows * from.shape.cols);
  if (toBytes != fromBytes)
    context.fail(formatText("treshape needs tiles of one size, but {} has {} bytes and {} has {}",
                            context.nameOf(0), toBytes, context.nameOf(1), fromBytes));
}

void checkSubview(RuleContext &context) {
  context.requireSpace(0, context.tile(1).space);
  context.requireSameType(0, 1);
}

void checkAtomicType(RuleContext &context) {
  context.requireListedType(*context.instruction.word<Attribute::Type>());
}

void checkTileValue(RuleContext &context) {
  const size_t position = context.isTile(0) ? 0 : 1;
  context.requireSpace(position, Space::Vec);
  context.requireListedType(context.typeOf(position));
}

} // namespace ptovm
