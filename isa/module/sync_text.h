// How each language writes a step of synchronisation.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

enum class Dialect : uint8_t { Assembly, PtoIr };

/// The operand that holds the id of a flag or a mutex. Null for any other instruction.
const Value *idOperandOf(const Instruction &instruction);

/// The id that a step takes from its model: that of a flag or a mutex, or the register that any
/// other instruction computes.
const Value &idGivenBy(const Instruction &model);

/// A statement for each line. `module` is the one that the step's model is in.
std::vector<std::string> spell(const SyncStep &step, const Module &module, Dialect dialect);

} // namespace ptovm
