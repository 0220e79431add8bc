// What an instruction reads and writes, as far as its text says.
#pragma once

#include "isa/module/operands.h"

#include <llvm/ADT/SmallVector.h>

namespace ptovm {

/// A register, a view or the contents of a tile, numbered in that order.
enum class FlowVariable : uint32_t {};
using FlowVariables = llvm::SmallVector<FlowVariable, 4>;

inline size_t variableCount(const Module &module) {
  return module.registers.size() + module.views.size() + module.tiles.size();
}

inline FlowVariable contentsOf(const Module &module, TileId tile) {
  return static_cast<FlowVariable>(module.registers.size() + module.views.size() + indexOf(tile));
}
/// For an operand that is a tile.
bool writesTile(const Instruction &instruction, size_t position);
/// Of a scalar access through a pointer that has no register.
std::optional<int64_t> fixedAddressOf(const Instruction &access);

/// The view or the pointer register behind an operand; empty for a global or a constant address.
std::optional<FlowVariable> baseOf(const Module &module, const TensorRef &tensor);
/// All that decides where the operand lies.
FlowVariables variablesOf(const Module &module, const TensorRef &tensor);

struct Dataflow {
  Dataflow(const Module &module, const Instruction &instruction);

  FlowVariables inputs;
  FlowVariables outputs;
};

inline bool isLoad(const Instruction &instruction) { return instruction.has(Trait::Load); }
inline bool isStore(const Instruction &instruction) { return instruction.has(Trait::Store); }
/// A load into a register, and not into a tile.
inline bool isScalarLoad(const Instruction &instruction) {
  return isLoad(instruction) && yieldsValue(instruction);
}

} // namespace ptovm
