// C++ keeps a tile or a tensor as plain numbers, and the machine wants a declared name. This gives
// each operand a name, and binds it only where that changes something.
#pragma once

#include "isa/module/module.h"

#include <llvm/IR/Instructions.h>

#include <map>

namespace ptovm::cxx {

class Lowering;

class Handles {
public:
  explicit Handles(Lowering &lowering) : lowering_(lowering) {}

  /// Until the next call, no handle serves two operands that differ. `mayRebind` says that the
  /// instruction itself can give its operands another address or extent.
  void beginInstruction(bool mayRebind);
  /// Each takes a call of the marker of its name, and throws an `Error` if that is malformed.
  /// With `isOnlyAddress` it is a handle, which claims no bytes, even if it is constant.
  TileId tileFor(const llvm::CallInst &call, bool isOnlyAddress = false);
  ViewId viewFor(const llvm::CallInst &call);
  /// Control can come from elsewhere, so nothing is known of what the handles hold.
  void forget() { ++epoch_; }

private:
  template <typename Id>
  struct Handle {
    Id id{};
    ValueList binding;
    uint64_t epoch = 0;   ///< In which `binding` was true.
    uint64_t lastUse = 0; ///< The number of an instruction.
    /// The operand that it was last bound for, which keeps what an instruction did to it.
    const llvm::CallInst *operand = nullptr;
  };

  template <typename Id>
  Id choose(std::vector<Handle<Id>> &handles, const llvm::CallInst &operand,
            const ValueList &binding, llvm::function_ref<Id()> declare,
            llvm::function_ref<void(Id, const ValueList *held)> bind);
  /// With its address and its valid region.
  std::pair<TileDecl, ValueList> handleOf(const llvm::CallInst &call,
                                          llvm::StringRef fallback) const;
  TileId shapedTileFor(const llvm::CallInst &call);
  std::string nameOf(const llvm::CallInst &call, llvm::StringRef fallback) const;

  Lowering &lowering_;
  uint64_t epoch_ = 1;
  uint64_t instruction_ = 0;
  bool mayRebind_ = false;
  /// By the text of their declarations.
  std::map<std::string, TileId> fixedTiles_;
  std::map<std::string, std::vector<Handle<TileId>>> tiles_;
  std::map<std::string, std::vector<Handle<ViewId>>> views_;
};

/// The values of a call of `Marker::List`.
ValueList listOf(Lowering &lowering, const llvm::Value *list);

} // namespace ptovm::cxx
