// Finds what the user's code calls each tile and tensor, while they are still objects in memory.
#pragma once

#include "assembler/cxx/ir/user_files.h"

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

class ObjectNames {
public:
  explicit ObjectNames(const UserFiles &files) : files_(files) {}

  /// Turns each `Marker::Name` of a variable into a constant, which frees that variable to live in
  /// registers. The others stay for a caller to settle, unless `isLastChance`. Returns whether
  /// anything changed.
  bool resolve(llvm::Function &function, bool isLastChance);
  /// Of such a constant; empty if the object has no name.
  llvm::StringRef nameOf(const llvm::Value *constant) const;
  /// Calls each value after the first variable that holds it, and so its register too.
  void nameValues(llvm::Function &function) const;

private:
  uint64_t numberOf(const std::string &name);
  std::optional<std::string> describe(llvm::Value *address, const llvm::DataLayout &layout) const;
  std::string pathInto(const llvm::DIType *type, uint64_t bitOffset, bool isExact) const;

  const UserFiles &files_;
  std::vector<std::string> names_;
  llvm::StringMap<uint64_t> numbers_;
};

/// The variable that a stack slot or a global holds; null if it is a temporary.
const llvm::DIVariable *variableIn(llvm::Value &object);

} // namespace ptovm::cxx
