// Names, numbers, operands and instructions, spelled so that they read back exactly.
#pragma once

#include "isa/module/module.h"

#include <map>

namespace ptovm {

/// In backquotes, unless it is a plain name.
std::string spellName(llvm::StringRef name);
std::string spellText(llvm::StringRef text);

class Printer {
public:
  explicit Printer(const Module &module) : module_(module) {}

  std::string number(Scalar number) const;
  /// `&name + 4` for an address in private memory.
  std::string numberOrAddress(Scalar constant) const;
  std::string expression(const Expression &expression) const;
  std::string operand(const Operand &operand) const;
  std::string instruction(const Instruction &instruction) const;
  /// The function that a call enters, a branch's label, or else a made-up `.L` label.
  std::string target(CodeIndex index, Opcode user) const;

private:
  std::string value(const Value &value) const;
  std::string list(llvm::ArrayRef<Value> values) const;
  std::string tensor(const TensorRef &tensor) const;

  const Module &module_;
  /// Made at the first branch. The key says whether the name is a function's.
  mutable std::optional<std::map<std::pair<bool, CodeIndex>, llvm::StringRef>> targets_;
};

} // namespace ptovm
