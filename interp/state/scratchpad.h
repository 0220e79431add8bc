#pragma once

#include "interp/state/hasher.h"
#include "interp/state/memory_budget.h"
#include "interp/state/shared.h"

#include <new>
#include <optional>
#include <vector>

namespace ptovm {

/// Large arrays start on a page, as the pages of GM do. Hosts copy slowly to a place that lies a
/// little further into its page than the source does.
template <typename T>
struct PageAlignedAllocator {
  using value_type = T; // NOLINT(readability-identifier-naming): the standard fixes the name.

  T *allocate(size_t count) { return static_cast<T *>(operator new(count, alignmentFor(count))); }
  void deallocate(T *array, size_t count) { operator delete(array, alignmentFor(count)); }
  bool operator==(const PageAlignedAllocator &) const = default;

private:
  static_assert(sizeof(T) == 1);
  static std::align_val_t alignmentFor(size_t count) {
    return std::align_val_t{count >= 16384 ? 4096U : 16U};
  }
};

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
  using Bytes = std::vector<std::byte, PageAlignedAllocator<std::byte>>;

  std::optional<Shared<Bytes>> bytes_;
};

} // namespace ptovm
