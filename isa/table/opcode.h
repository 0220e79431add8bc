// Access to the instruction table, whose rows are in instructions.def.
#pragma once

#include "isa/table/profile.h"
#include "isa/table/signature.h"
#include "isa/table/traits.h"

namespace ptovm {

enum class Opcode : uint16_t {
#define INSN(id, number, ...) id = number,
#include "isa/table/instructions.def"
};

/// Which part of the interpreter runs an instruction.
enum class InstructionClass : uint8_t { Register, Issue, Work };

struct OpcodeInfo {
  Opcode opcode;
  InstructionClass instructionClass;
  llvm::StringRef family;
  llvm::StringRef mnemonic;
  std::optional<Pipe> pipe; ///< Empty when the operands' buffers choose it.
  Feature needs;
  TraitSet traits;
  llvm::StringRef operandText;
  llvm::StringRef attributeText;
  TypeSet a2a3Types;
  TypeSet a5Types;
  llvm::StringRef summary;

  TypeSet typesOn(const Profile &profile) const;
  /// False if the profile lacks the feature, or has none of the instruction's types.
  bool availableOn(const Profile &profile) const;
};

llvm::ArrayRef<OpcodeInfo> allOpcodes();
/// Null for a number that no instruction has.
const OpcodeInfo *findOpcode(Opcode opcode);
inline const OpcodeInfo &infoOf(Opcode opcode) { return *findOpcode(opcode); }
/// Whether the row has any of the traits.
inline bool hasTrait(Opcode opcode, TraitSet traits) {
  return infoOf(opcode).traits.intersects(traits);
}
/// Whether it gives a pipe work on tiles: its own, or the steps of a transfer or a FIFO.
inline bool queuesWork(Opcode opcode) {
  return infoOf(opcode).instructionClass == InstructionClass::Work ||
         hasTrait(opcode, Trait::Stages | Trait::Produces | Trait::Consumes);
}
const Signature &signatureOf(Opcode opcode);

} // namespace ptovm
