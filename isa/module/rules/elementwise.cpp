#include "isa/module/rules/rule_context.h"

namespace ptovm {

void checkElementwise(RuleContext &context) {
  context.requireListedType(context.typeOf(0));
  for (size_t position = 0; position < context.instruction.operands.size(); ++position)
    if (context.isTile(position)) {
      context.requireSpace(position, Space::Vec);
      context.requireSameType(position, 0);
    }
}

} // namespace ptovm
