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
  using Bytes = std::vector<std::byte, PageAlignedAllocator<std::byte>>;

public:
  /// The right to a size that has been paid for.
  struct Claim {
    Bytes *bytes = nullptr;
    size_t size = 0;
    std::optional<uint64_t> garbageSeed;

    /// Makes the bytes exist. New ones are zero, or garbage drawn from the seed. The pointer holds
    /// until a larger claim is fulfilled.
    std::byte *fulfil() const;
  };

  llvm::ArrayRef<std::byte> bytes() const;

  /// Makes `size` bytes this copy's own. It touches none, so another thread may be using them.
  Claim claim(int64_t size, std::optional<uint64_t> garbageSeed, MemoryBudget &budget);

  /// Trailing zeros do not count, so the digest does not depend on how far it has grown.
  void hash(Hasher &hasher) const;

private:
  std::optional<Shared<Bytes>> bytes_;
  size_t claimed_ = 0;
};

} // namespace ptovm
