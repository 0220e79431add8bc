// The device rules of an instruction, worded for the reference.
#pragma once

#include "isa/table/opcode.h"

namespace ptovm {

/// Something that the vendor's library or assembler makes of an instruction.
struct ReferenceRule {
  Libraries libraries{};
  std::string text;
  llvm::StringRef finding; ///< The code of a breach; empty if ptovm does what the card does.
  llvm::StringRef basis;
  llvm::StringRef source;

  std::vector<std::string> profiles() const;
  /// All of it in one line.
  std::string str() const;
};

std::vector<ReferenceRule> referenceRulesOf(Opcode opcode);

} // namespace ptovm
