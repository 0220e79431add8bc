// The variables and tables of a section that stay in memory, and the constants that point to them.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

namespace ptovm::cxx {

class Lowering;

/// Each member throws an `Error` for what a kernel cannot have.
class PrivateObjects {
public:
  explicit PrivateObjects(Lowering &lowering) : lowering_(lowering) {}

  /// The first call declares the object.
  int64_t addressOf(const llvm::AllocaInst &slot);
  int64_t addressOf(const llvm::GlobalVariable &global);
  /// Empty if nothing has declared it.
  std::optional<PrivateId> find(const llvm::Value &object) const;
  /// The encoding of a constant that is a number or an address.
  uint64_t bitsOf(const llvm::Constant &constant);

private:
  void write(const llvm::Constant &constant, llvm::MutableArrayRef<std::byte> bytes);

  Lowering &lowering_;
  llvm::DenseMap<const llvm::Value *, std::optional<PrivateId>> ids_;
  uint64_t stackBytes_ = 0;
};

} // namespace ptovm::cxx
