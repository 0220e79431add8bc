#include "interp/state/private_memory.h"

#include "isa/table/private_address.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm {
namespace {

std::pair<PrivateId, size_t> locatePrivate(const Module &module, int64_t address,
                                           ElementType type) {
  const PrivateId id = nearestPrivate(address);
  if (!module.privates.contains(id))
    throw Fault(Code::OutOfBounds,
                formatText("address 0x{} lies in no tensor, no private object and not in UB",
                           llvm::utohexstr(static_cast<uint64_t>(address))));
  const PrivateDecl &object = module.privates[id];
  const int64_t offset = address - privateAddress(id);
  if (offset < 0 || offset + bytesOf(type) > object.bytes)
    throw Fault(Code::OutOfBounds,
                formatText("the access covers bytes {} to {} of {}, which has {}", offset,
                           offset + bytesOf(type) - 1, object.name, object.bytes));
  return {id, static_cast<size_t>(offset)};
}

} // namespace

Scalar PrivateMemory::load(const Module &module, int64_t address, ElementType type) const {
  const auto [id, offset] = locatePrivate(module, address, type);
  const auto own = std::ranges::lower_bound(written_, id, {}, &Written::id);
  const std::vector<std::byte> &bytes =
      own != written_.end() && own->id == id ? *own->bytes : module.privates[id].contents;
  if (offset + sizeof(uint64_t) <= bytes.size())
    return loadElement(&bytes[offset], 0, type);
  std::array<std::byte, sizeof(uint64_t)> element{};
  if (offset < bytes.size())
    std::copy_n(&bytes[offset], std::min(element.size(), bytes.size() - offset), element.begin());
  return loadElement(element.data(), 0, type);
}

void PrivateMemory::store(const Module &module, int64_t address, Scalar value,
                          MemoryBudget &budget) {
  const auto [id, offset] = locatePrivate(module, address, value.type);
  const PrivateDecl &object = module.privates[id];
  if (object.isConstant)
    throw Fault(Code::BadOperand, formatText("the store goes to byte {} of {}, which is constant",
                                             offset, object.name));
  auto own = std::ranges::lower_bound(written_, id, {}, &Written::id);
  if (own == written_.end() || own->id != id) {
    budget.spend(object.bytes, "the private objects");
    own = written_.insert(own, {id, Shared(object.contents)});
    own->bytes.edit().resize(static_cast<size_t>(object.bytes));
  }
  storeElement(&own->bytes.edit()[offset], 0, value);
}

int64_t PrivateMemory::heldBytes() const {
  int64_t held = 0;
  for (const Written &object : written_)
    held += std::ssize(*object.bytes);
  return held;
}

void PrivateMemory::hash(Hasher &hasher) const {
  for (const Written &object : written_)
    hasher.add(object.id, digestOf(*object.bytes));
}

} // namespace ptovm
