#include "isa/module/rules/cube_rules.h"

#include "isa/support/format.h"

#include <algorithm>

namespace ptovm {

bool isCompilerOutput(const RuleContext &context) { return context.module.looseShapes; }

std::string shapeText(Extent shape) { return formatText("[{}, {}]", shape.rows, shape.cols); }

void requireLayout(RuleContext &context, size_t position, std::initializer_list<Layout> allowed) {
  const Layout layout = context.tile(position).layout;
  if (std::ranges::find(allowed, layout) != allowed.end())
    return;
  std::string names;
  for (Layout each : allowed)
    names.append(names.empty() ? "" : " or ").append(nameOf(each));
  context.fail(formatText("{} needs {} in layout {}, but it is {}", context.mnemonic(),
                          context.nameOf(position), names, nameOf(layout)));
}

void checkAtomicStore(RuleContext &context, size_t position) {
  if (context.instruction.has(Attribute::Add) && context.instruction.has(Attribute::Extreme))
    context.fail(formatText("{} takes only one of .add, .max and .min", context.mnemonic()));
  context.requireType(position, types::addable);
}

} // namespace ptovm
