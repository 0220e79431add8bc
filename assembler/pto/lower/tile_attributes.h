// The IR's attributes of tile ops, as the modifiers and options of instructions.
#pragma once

#include "assembler/pto/syntax/op.h"
#include "isa/module/instruction.h"

namespace ptovm::ir {

/// Leaves out those that are hints to the vendor's compiler, or say only what is the default.
std::vector<AttributeValue> translateAttributes(const Op &op, Opcode opcode);

} // namespace ptovm::ir
