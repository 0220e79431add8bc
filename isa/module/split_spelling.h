// What a source language must say before a flag's set and its wait can stand apart.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// A flag that has an id for each slot of a buffer.
struct SlotFlag {
  Pipe from{};
  Pipe to{};
  std::string slot; ///< The variable that chooses the slot. Any value of it gives one of the ids.
  uint8_t count = 0;
  uint8_t firstId = 0;
  std::string name; ///< For the new variable that holds the id. No name in the text contains it.
};

struct SlotStatements {
  std::vector<std::string> wait; ///< They compute the id first.
  std::string set;
};

class SplitSpelling {
public:
  virtual ~SplitSpelling() = default;

  /// For the text from one statement up to another. Whether both are in one block, and the text has
  /// no way out that a definition could switch on. Ways that the module has are not its concern.
  virtual bool staysInBlock(llvm::StringRef text) const = 0;
  /// What the source calls a register at an instruction, if an id can be computed from it there.
  virtual std::optional<std::string> variableAt(RegisterId reg, CodeIndex instruction,
                                                const Module &module) const = 0;
  virtual SlotStatements statementsFor(const SlotFlag &flag, const Module &module) const = 0;
};

} // namespace ptovm
