#include "interp/state/page_arena.h"

#include "interp/state/page.h"

#include <sys/mman.h>
#include <utility>

namespace ptovm {
namespace {

constexpr size_t hugePageBytes = size_t{2} << 20;

std::shared_ptr<std::byte[]> mapHugePage() {
  // Twice the size holds an aligned one, and the rest is given back.
  constexpr size_t mapped = 2 * hugePageBytes;
  void *first = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED)
    throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(first) % hugePageBytes;
  std::byte *block = static_cast<std::byte *>(first) + before;
  munmap(first, before);
  munmap(block + hugePageBytes, hugePageBytes - before);
  madvise(block, hugePageBytes, MADV_HUGEPAGE);
  return {block, [](std::byte *whole) { munmap(whole, hugePageBytes); }};
}

} // namespace

PageArena::Room PageArena::allocate(size_t size) {
  given_ += size == pageBytes ? size : 0;
  if (size != pageBytes || given_ <= hugePageBytes / 2)
    return {std::make_shared_for_overwrite<std::byte[]>(size)};
  if (!block_ || usedOfBlock_ == hugePageBytes) {
    block_ = mapHugePage();
    usedOfBlock_ = 0;
  }
  return {{block_, block_.get() + std::exchange(usedOfBlock_, usedOfBlock_ + size)}, true};
}

} // namespace ptovm
