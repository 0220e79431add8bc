// From the spelling of an instruction to its row of the table.
#pragma once

#include "isa/module/instruction.h"

#include <llvm/Support/Error.h>

namespace ptovm {

struct Mnemonic {
  Opcode opcode{};
  std::vector<AttributeValue> suffixes;
};

/// Reads a spelling such as `pto.TCVT_rint` or `comm.tput.add`. The error suggests a near one.
llvm::Expected<Mnemonic> findMnemonic(llvm::StringRef spelling);

/// The instruction that `findMnemonic` reads, for a caller that needs no reason.
std::optional<Opcode> opcodeSpelled(llvm::StringRef spelling);

/// For a reader of the reference: the row of a spelling, or else the rows that a vendor's name
/// stands for. Empty if there are none.
std::vector<OpcodeInfo> instructionsNamed(llvm::StringRef name);

/// The attribute that `key=` sets on this instruction; null if there is none.
const AttributeInfo *findOption(Opcode opcode, llvm::StringRef key);

/// A Suffix or Choice attribute, from its enum.
template <Attribute Key>
AttributeValue wordAttribute(typename WordType<Key>::Type word) {
  return {Key, static_cast<Word>(word)};
}

} // namespace ptovm
