// A verified module, or a part of one, as assembly.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

enum class Locations : uint8_t { Keep, Omit };

/// With locations, the text assembles to the same bytecode, byte for byte. Without them it is the
/// same program, and findings point at the new text.
std::string disassemble(const Module &module, Locations locations = Locations::Keep);

/// Such as `.core vector, block=1`.
std::string formatSection(const Section &section);

/// Such as `x[%r, 0:+16]`.
std::string formatOperand(const Module &module, const Operand &operand);

} // namespace ptovm
