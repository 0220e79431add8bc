#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <vector>

namespace ptovm {

/// The sets of some flags that nothing has taken yet, oldest first. A loop that only sets cannot
/// make it grow for ever: once it is full, the newest entry of a flag stands for all later sets
/// too. `Set::join` gives that entry the order of each, which can hide a finding. Whoever takes
/// such an entry must therefore report something.
template <typename Flag, typename Set>
class Backlog {
public:
  struct Entry {
    Flag flag;
    Set set;
    uint64_t count = 1;
  };

  llvm::ArrayRef<Entry> entries() const { return entries_; }
  /// Of sets, not of entries.
  uint64_t size() const { return size_; }

  Set &push(Flag flag, Set set) {
    constexpr size_t mostEntries = 256;
    ++size_;
    if (entries_.size() >= mostEntries) {
      for (Entry &entry : llvm::reverse(entries_)) {
        if (entry.flag != flag)
          continue;
        set.join(entry.set);
        ++entry.count;
        return entry.set = std::move(set);
      }
    }
    return entries_.emplace_back(Entry{flag, std::move(set)}).set;
  }

  /// Whether `take` would give the order of later sets too.
  bool isBlurred(Flag flag) const {
    return std::ranges::find(entries_, flag, &Entry::flag)->count > 1;
  }

  /// The oldest set of a flag that has one.
  Set take(Flag flag) {
    const auto oldest = std::ranges::find(entries_, flag, &Entry::flag);
    --size_;
    if (--oldest->count > 0)
      return oldest->set;
    Set set = std::move(oldest->set);
    entries_.erase(oldest);
    return set;
  }

private:
  std::vector<Entry> entries_;
  uint64_t size_ = 0;
};

} // namespace ptovm
