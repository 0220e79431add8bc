// One core's copy of the module's private objects. A bad access throws a `Fault`.
#pragma once

#include "interp/state/hasher.h"
#include "interp/state/memory_budget.h"
#include "interp/state/shared.h"
#include "isa/module/module.h"
#include "isa/table/private_address.h"

#include <algorithm>

namespace ptovm {

class PrivateMemory {
public:
  /// `address` lies in `AddressSpace::Private`, and need not be aligned.
  Scalar load(const Module &module, int64_t address, ElementType type) const;
  void store(const Module &module, int64_t address, Scalar value, MemoryBudget &budget);

  /// The quick way to 8 bytes of an object that has been written. Null for any other address.
  std::byte *wordAt(int64_t address, bool forWriting) {
    if (spaceOfAddress(address) != AddressSpace::Private)
      return nullptr;
    const PrivateId id = nearestPrivate(address);
    const auto own = std::ranges::lower_bound(written_, id, {}, &Written::id);
    const int64_t offset = address - privateAddress(id);
    if (own == written_.end() || own->id != id || offset < 0 ||
        offset + 8 > std::ssize(*own->bytes))
      return nullptr;
    return (forWriting ? own->bytes.edit().data() : const_cast<std::byte *>(own->bytes->data())) +
           offset;
  }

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
