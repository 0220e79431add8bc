// Where each `ld` and `st` may go, as far as the program's text says, in whatever order it runs.
#pragma once

#include "isa/module/module.h"

#include <llvm/ADT/SmallVector.h>

namespace ptovm {

/// What an address may point into.
struct Reach {
  bool ub = false; ///< As any plain number does.
  bool gm = false; ///< As a word of 64 bits from GM or UB is taken to.
  llvm::SmallVector<PrivateId, 1> objects;

  /// Whether it may be anything but private.
  bool isShared() const { return ub || gm; }
  /// Returns whether that was news.
  bool include(const Reach &other);
};

class AddressReach {
public:
  explicit AddressReach(const Module &module);

  /// Of the operand of a row that goes `ByAddress`.
  Reach of(const Instruction &access) const;
  /// Whether it is an `ld` or `st` that only moves a value within its core, as a `mov` does.
  bool isPrivate(const Instruction &instruction) const;

private:
  Reach ofValue(const Value &value) const;
  Reach resultOf(const Instruction &instruction) const;
  bool learnFrom(const Instruction &instruction);

  const Module &module_;
  IdVector<RegisterId, Reach> registers_;
  IdVector<PrivateId, Reach> contents_;
};

} // namespace ptovm
