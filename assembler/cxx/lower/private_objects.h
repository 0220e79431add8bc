// The variables and tables of a section that stay in memory, and the constants that point to them.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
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
  /// Of a block of the source, in one inlined copy of its function.
  struct StackUse {
    uint64_t own = 0;
    uint64_t deepest = 0; ///< The most that a block or a call within it needs.
  };

  /// Adds a variable that is declared at `place`, and returns the most that the kernel now needs.
  uint64_t stackWith(const llvm::DILocation *place, uint64_t bytes);
  void write(const llvm::Constant &constant, llvm::MutableArrayRef<std::byte> bytes);

  Lowering &lowering_;
  llvm::DenseMap<const llvm::Value *, std::optional<PrivateId>> ids_;
  llvm::DenseMap<const llvm::Constant *, uint64_t> functions_;
  llvm::DenseMap<std::pair<const llvm::DIScope *, const llvm::DILocation *>, StackUse> stack_;
};

} // namespace ptovm::cxx
