#include "interp/state/scratchpad.h"

#include "interp/state/random.h"

#include <cstring>

namespace ptovm {

llvm::ArrayRef<std::byte> Scratchpad::bytes() const {
  return bytes_ ? llvm::ArrayRef<std::byte>(**bytes_) : llvm::ArrayRef<std::byte>();
}

Scratchpad::Claim Scratchpad::claim(int64_t size, std::optional<uint64_t> garbageSeed,
                                    MemoryBudget &budget) {
  if (!bytes_)
    bytes_.emplace();
  // Whole 512-byte blocks, so that a kernel may round a row up to its vector width.
  if (const size_t needed = (static_cast<size_t>(size) + 511) / 512 * 512; needed > claimed_) {
    budget.spend(static_cast<int64_t>(needed - claimed_), "the scratchpads");
    claimed_ = needed;
  }
  return {&bytes_->edit(), claimed_, garbageSeed};
}

std::byte *Scratchpad::Claim::fulfil() const {
  const size_t old = bytes->size();
  if (size <= old)
    return bytes->data();
  bytes->resize(size);
  for (size_t offset = old; garbageSeed && offset < size; offset += sizeof(uint64_t)) {
    const uint64_t garbage = randomAt(*garbageSeed, offset);
    std::memcpy(&(*bytes)[offset], &garbage, sizeof garbage);
  }
  return bytes->data();
}

void Scratchpad::hash(Hasher &hasher) const {
  constexpr std::array<std::byte, 512> zeros{};
  llvm::ArrayRef<std::byte> used = bytes();
  while (!used.empty() && std::memcmp(used.end() - zeros.size(), zeros.data(), zeros.size()) == 0)
    used = used.drop_back(zeros.size());
  hasher.add(used.empty() ? Digest{} : digestOf(used));
}

} // namespace ptovm
