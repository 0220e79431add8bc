// The pages of GM that one piece of work uses, which another thread can reach without the machine.
#pragma once

#include "interp/state/global_memory.h"
#include "interp/state/region.h"

namespace ptovm {

class LentPages final : public GmPages {
public:
  /// Pages that are to be written come into being, and are charged, here.
  void borrow(GlobalMemory &memory, Buffer buffer, const Region &region, bool writes);
  void clear();

  llvm::ArrayRef<std::byte> readable(Buffer buffer, int64_t offset) const override;
  llvm::MutableArrayRef<std::byte> writable(Buffer buffer, int64_t offset) override;

private:
  using Key = std::pair<Buffer, int64_t>;

  /// Where in `written_` the page is, or belongs.
  ptrdiff_t positionOf(Key key) const;
  Page *find(Buffer buffer, int64_t offset) const;

  std::vector<std::pair<Key, Page *>> written_; ///< Sorted. They have been written, or will be.
  llvm::SmallVector<std::pair<Buffer, const InitialPages *>, 2> initial_;
};

} // namespace ptovm
