#pragma once

#include "interp/state/hasher.h"
#include "interp/state/memory_budget.h"
#include "interp/state/shared.h"

#include <optional>
#include <vector>

namespace ptovm {

/// One buffer of one core: contiguous, and only as long as the highest byte used.
class Scratchpad {
public:
  llvm::ArrayRef<std::byte> bytes() const;

  /// Makes `size` bytes exist and be this copy's own. New ones are zero, or garbage drawn from
  /// `garbageSeed`. The pointer holds until a larger size is asked for.
  std::byte *reserve(int64_t size, std::optional<uint64_t> garbageSeed, MemoryBudget &budget);

  /// Trailing zeros do not count, so the digest does not depend on how far it has grown.
  void hash(Hasher &hasher) const;

private:
  std::optional<Shared<std::vector<std::byte>>> bytes_;
};

} // namespace ptovm
