// What the steps of a repair are as instructions.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

inline constexpr SyncStep drainStep{.kind = SyncStep::Kind::PipeBarrier, .pipe = Pipe::All};
inline constexpr SyncStep fenceStep{.kind = SyncStep::Kind::Dsb};

/// Whether it is a flag, a mutex, a barrier, a `dsb` or a `dcci`, and nothing more.
bool isSyncStep(const Instruction &instruction);

/// The operand that holds the id of a flag or a mutex. Null for any other instruction.
const Value *idOperandOf(const Instruction &instruction);
/// Whether a register gives the instruction its id, which can then be any.
bool hasVariableId(const Instruction &instruction);

/// The id that a step takes from its model: that of a flag or a mutex, or the register that any
/// other instruction computes.
const Value &idGivenBy(const Instruction &model);

/// The steps that a handover stands for, and otherwise the step itself.
std::vector<SyncStep> partsOf(const SyncStep &step);

/// Without a location. Empty for a handover, and for a step that lacks its id or its address.
/// `module` is the one that the step's model is in.
std::optional<Instruction> instructionOf(const SyncStep &step, const Module &module);

} // namespace ptovm
