#include "interp/state/lent_pages.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ptovm {

void LentPages::borrow(GlobalMemory &memory, Buffer buffer, const Region &region, bool writes) {
  initial_.emplace_back(buffer, &memory.initialPagesOf(buffer));
  if (!writes && !memory.isWritten(buffer))
    return;
  const auto borrowRange = [&](ByteRange range) {
    for (int64_t number = range.begin / pageBytes; number * pageBytes < range.end; ++number) {
      const Key key(buffer, number);
      // A page that is only read is never changed through this pointer.
      Page *page = writes ? &memory.claimPage(buffer, number)
                          : const_cast<Page *>(memory.findPage(buffer, number));
      const auto place = written_.begin() + positionOf(key);
      if (place != written_.end() && place->first == key)
        place->second = page;
      else if (page)
        written_.emplace(place, key, page);
    }
  };
  if (region.repeats.empty() || region.repeats.back().stride <= pageBytes)
    borrowRange(region.bounds());
  else
    region.forEachRun(borrowRange);
}

void LentPages::clear() {
  written_.clear();
  initial_.clear();
}

ptrdiff_t LentPages::positionOf(Key key) const {
  return std::ranges::lower_bound(written_, key, {}, &std::pair<Key, Page *>::first) -
         written_.begin();
}

Page *LentPages::find(Buffer buffer, int64_t offset) const {
  const Key key(buffer, offset / pageBytes);
  const auto place = written_.begin() + positionOf(key);
  return place != written_.end() && place->first == key ? place->second : nullptr;
}

llvm::ArrayRef<std::byte> LentPages::readable(Buffer buffer, int64_t offset) const {
  if (const Page *page = find(buffer, offset))
    return page->bytes().drop_front(static_cast<size_t>(offset % pageBytes));
  return std::ranges::find(initial_, buffer, &std::pair<Buffer, const InitialPages *>::first)
      ->second->from(offset);
}

llvm::MutableArrayRef<std::byte> LentPages::writable(Buffer buffer, int64_t offset) {
  return find(buffer, offset)->edit().drop_front(static_cast<size_t>(offset % pageBytes));
}

} // namespace ptovm
