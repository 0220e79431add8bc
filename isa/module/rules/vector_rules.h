// What the rules of the vector unit's instructions share.
#pragma once

#include "isa/module/rules/rule_context.h"

#include <initializer_list>

namespace ptovm {

/// Every tile is in vec. Apart from tmp and those in `anyLayout`, each is row-major or is a single
/// column.
void requireVectorTiles(RuleContext &context, std::initializer_list<size_t> anyLayout = {});

/// Operand `first` has a listed type. The tiles after it, apart from tmp and those in `except`,
/// have that type too, and it can hold the constants among them.
void requireOneDataType(RuleContext &context, size_t first,
                        std::initializer_list<size_t> except = {});

void requireSameElementSize(RuleContext &context, size_t position, size_t other);

/// A pattern picks one element, `phaseOf`, in each `periodOf`.
int64_t periodOf(MaskPattern pattern);
int64_t phaseOf(MaskPattern pattern);

/// How many bytes lie above the one that a verified `thistogram` counts.
int64_t filteredBytesOf(const RuleContext &context);

/// What `tcvt` does when it is given no `sat=`.
Saturation defaultSaturation(ElementType from, ElementType to);

/// The format that `tquant` is told to make, or else the one that its operands imply.
QuantFormat quantFormatOf(const Instruction &instruction, ElementType result, ElementType third);

} // namespace ptovm
