#include "interp/run/byte_set.h"

#include "interp/state/page.h"

namespace ptovm {
namespace {

/// Calls `visit` for each piece of the region, with what `lookUp` gives for the piece's page, the
/// page's first byte and the offsets from there. Most rows lie in the page of the one before.
template <typename LookUp, typename Visit>
void forEachPiece(const Region &region, LookUp lookUp, Visit visit) {
  int64_t page = -1;
  decltype(lookUp(page)) bits = nullptr;
  region.forEachRun([&](ByteRange run) {
    while (run.begin < run.end) {
      if (run.begin / pageBytes != page)
        bits = lookUp(page = run.begin / pageBytes);
      const int64_t start = page * pageBytes;
      const int64_t end = std::min(start + pageBytes, run.end);
      visit(*bits, start, static_cast<unsigned>(run.begin - start),
            static_cast<unsigned>(end - start));
      run.begin = end;
    }
  });
}

} // namespace

void ByteSet::insert(const Region &region) {
  const auto lookUp = [&](int64_t page) { return &pages_[page].edit(); };
  forEachPiece(region, lookUp, [](llvm::BitVector &bits, int64_t, unsigned begin, unsigned end) {
    if (bits.size() < end)
      bits.resize(static_cast<unsigned>(llvm::PowerOf2Ceil(end)));
    bits.set(begin, end);
  });
  // Tensors are mostly written from start to end, and their full pages can all be one.
  static const Shared<llvm::BitVector> full(llvm::BitVector(pageBytes, true));
  if (const int64_t end = region.bounds().end; end % pageBytes == 0)
    if (const auto last = pages_.find(end / pageBytes - 1);
        last != pages_.end() && last->second->size() == pageBytes && last->second->all())
      last->second = full;
}

ByteRange ByteSet::firstMissing(const Region &region) const {
  const llvm::BitVector none;
  const auto lookUp = [&](int64_t page) {
    const auto found = pages_.find(page);
    return found == pages_.end() ? &none : &*found->second;
  };
  ByteRange missing;
  forEachPiece(region, lookUp,
               [&](const llvm::BitVector &bits, int64_t start, unsigned begin, unsigned end) {
                 const unsigned held = std::clamp(bits.size(), begin, end);
                 const auto findFrom = [&](unsigned from, bool value, unsigned otherwise) {
                   const int bit = from < held ? bits.find_first_in(from, held, value) : -1;
                   return bit < 0 ? otherwise : static_cast<unsigned>(bit);
                 };
                 if (const unsigned first = findFrom(begin, false, held);
                     first < end && missing.empty())
                   missing = {start + first, start + findFrom(first, true, end)};
               });
  return missing;
}

int64_t ByteSet::size() const {
  int64_t count = 0;
  for (const auto &page : pages_)
    count += page.second->count();
  return count;
}

} // namespace ptovm
