// What the rules of moves, of the fixpipe and of matmuls share.
#pragma once

#include "isa/module/rules/rule_context.h"

namespace ptovm {

/// Whether the module is the vendor compiler's output. That compiler accepts some forms which the
/// instruction set does not, so they must assemble: they run if their meaning is plain, and are a
/// `bad-operand` otherwise.
bool isCompilerOutput(const RuleContext &context);

/// Such as `[16, 32]`.
std::string shapeText(Extent shape);

void requireLayout(RuleContext &context, size_t position, std::initializer_list<Layout> allowed);

/// For a store that combines elements of the type of operand `position` with GM.
void checkAtomicStore(RuleContext &context, size_t position);

/// The modifiers and the conversion of a move from tile `source` to operand 0.
void checkFixpipeOptions(RuleContext &context, size_t source);

} // namespace ptovm
