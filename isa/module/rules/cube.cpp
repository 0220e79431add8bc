// The static rules of matmuls and of what feeds them.
#include "isa/module/cube_operands.h"
#include "isa/module/rules/cube_rules.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

void checkMatmulTypes(RuleContext &context, const MatmulOperands &roles) {
  const ElementType left = context.typeOf(roles.left);
  context.requireListedType(left);
  if (const TypeSet mixable = types::e4m3 | types::e5m2; mixable.contains(left))
    context.requireType(roles.right, mixable);
  else if (types::fp4.contains(left))
    context.requireType(roles.right, types::fp4);
  else
    context.requireSameType(roles.right, roles.left);
  const bool sumsInHalf = left == ElementType::F16 && context.profile.isKirin();
  context.requireType(0, isInteger(left) ? types::i32 : sumsInHalf ? types::floats : types::f32);
  for (const std::optional<size_t> &added : {roles.addend, roles.bias})
    if (added)
      context.requireSameType(*added, 0);
}

void checkMatmulShapes(RuleContext &context, const MatmulOperands &roles) {
  const Extent c = context.tile(0).shape;
  const Extent a = context.tile(roles.left).shape;
  const Extent b = context.tile(roles.right).shape;
  if (c.cols != b.cols || (!roles.oneRow && (c.rows != a.rows || a.cols != b.rows)))
    context.fail(formatText("{} needs shapes [m, n], [m, k] and [k, n], but they are {}, {} and {}",
                            context.mnemonic(), shapeText(c), shapeText(a), shapeText(b)));
  if (roles.bias && context.tile(*roles.bias).shape.rows != 1)
    context.fail(formatText("the bias {} must be one row", context.nameOf(*roles.bias)));
  if (roles.scaled && a.cols % 64 != 0)
    context.fail(formatText("{} needs a multiple of 64 columns in {}, but it has {}",
                            context.mnemonic(), context.nameOf(roles.left), a.cols));
}

void checkScaleTile(RuleContext &context, size_t position, Space space) {
  if (context.tile(position).space != Space::Scaling)
    context.requireSpace(position, space);
  if (!isCompilerOutput(context))
    context.requireType(position, types::e8m0);
}

void requireListLength(RuleContext &context, Attribute attribute, size_t length,
                       llvm::StringRef meaning) {
  const Operand *list = context.instruction.find(attribute);
  if (list && std::get<ValueList>(*list).size() != length)
    context.fail(formatText("{}= takes {} numbers: {}", infoOf(attribute).key, length, meaning));
}

void checkFeatureMap(RuleContext &context, size_t position) {
  context.requireSpace(position, Space::Mat);
  requireListLength(context, Attribute::Shape, 4, "[N, C1, H, W]");
  requireListLength(context, Attribute::Margins, 4, "[left, right, top, bottom]");
  requireListLength(context, Attribute::Repeat, 3, "[stride, count, mode]");
  for (Attribute attribute : {Attribute::Filter, Attribute::Stride, Attribute::Dilation})
    requireListLength(context, attribute, 2, "[height, width]");
}

} // namespace

void checkMatmul(RuleContext &context) {
  const MatmulOperands roles = matmulOperandsOf(context.module, context.instruction);
  const bool lenient = isCompilerOutput(context);
  context.requireSpace(0, Space::Acc);
  if (roles.addend)
    context.requireSpace(*roles.addend, Space::Acc);
  for (const auto &[position, space] :
       {std::pair(roles.left, Space::Left), std::pair(roles.right, Space::Right)})
    if (!lenient || context.tile(position).space != Space::Mat)
      context.requireSpace(position, space);
  if (roles.bias)
    context.requireSpace(*roles.bias, Space::Bias);
  if (roles.scaled) {
    checkScaleTile(context, roles.left + 1, Space::ScaleLeft);
    checkScaleTile(context, roles.right + 1, Space::ScaleRight);
  }
  if (context.instruction.has(Attribute::Unit))
    context.requireFeature(Feature::Fixpipe, "unit=");
  checkMatmulTypes(context, roles);
  if (lenient)
    return;
  requireLayout(context, 0, {Layout::NZ});
  requireLayout(context, roles.left, {Layout::ZZ, Layout::NZ});
  requireLayout(context, roles.right, {Layout::ZN});
  checkMatmulShapes(context, roles);
}

void checkScaleAddress(RuleContext &context) {
  const bool isRight = context.tile(1).space == Space::Right;
  if (!isRight)
    context.requireSpace(1, Space::Left);
  checkScaleTile(context, 0, isRight ? Space::ScaleRight : Space::ScaleLeft);
}

void checkImg2col(RuleContext &context) {
  context.requireSpace(0, Space::Left);
  context.requireListedType(context.typeOf(0));
  context.requireSameType(1, 0);
  checkFeatureMap(context, 1);
}

void checkImg2colLatch(RuleContext &context) { checkFeatureMap(context, 0); }

} // namespace ptovm
