// Well-formed programs for every row of the instruction table.
//
// A program starts as one of the row's golden tests, since few random operands would pass the
// row's rules. Its operands, attributes, shapes, valid regions, addresses and types are then
// changed as the row's signature allows, and a change stays only if the verifier accepts it.
#pragma once

#include "isa/module/module.h"

namespace ptovm::fuzz {

/// Any bytes give a verified module. The first two choose the row.
Module generateProgram(llvm::StringRef choices);

/// Choices for the row at this position of `allOpcodes`.
std::string randomChoices(size_t row, uint64_t seed);

} // namespace ptovm::fuzz
