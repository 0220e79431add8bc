// One core's copy of the module's private objects. A bad access throws a `Fault`.
#pragma once

#include "interp/state/hasher.h"
#include "interp/state/memory_budget.h"
#include "interp/state/shared.h"
#include "isa/module/module.h"

namespace ptovm {

class PrivateMemory {
public:
  /// `address` lies in `AddressSpace::Private`, and need not be aligned.
  Scalar load(const Module &module, int64_t address, ElementType type) const;
  void store(const Module &module, int64_t address, Scalar value, MemoryBudget &budget);

  /// What the objects that have been written take of the memory budget.
  int64_t heldBytes() const;
  void hash(Hasher &hasher) const;
  bool operator==(const PrivateMemory &) const = default;

private:
  struct Written {
    PrivateId id{};
    Shared<std::vector<std::byte>> bytes;

    bool operator==(const Written &other) const {
      return id == other.id && (&*bytes == &*other.bytes || *bytes == *other.bytes);
    }
  };

  std::vector<Written> written_; ///< In the order of their ids.
};

} // namespace ptovm
