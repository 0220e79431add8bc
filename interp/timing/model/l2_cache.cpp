#include "interp/timing/model/l2_cache.h"

namespace ptovm {

L2Cache::Page *L2Cache::pageOf(GlobalId tensor, int64_t line, bool makes) {
  const uint64_t key = indexOf(tensor) << 32 | static_cast<uint64_t>(line / linesPerPage);
  if (lastPage_.second != nullptr && lastPage_.first == key)
    return lastPage_.second;
  auto page = pages_.find(key);
  if (page == pages_.end() && makes)
    page = pages_.try_emplace(key, std::make_unique<Page>()).first;
  lastPage_ = {key, page == pages_.end() ? nullptr : page->second.get()};
  return lastPage_.second;
}

void L2Cache::renew(Line &line, bool writes) {
  if (line.epoch >= oldest_) {
    Epoch &last = epochs_[line.epoch - oldest_];
    --last.lines;
    last.dirty -= line.isDirty ? 1 : 0;
  } else {
    line.isDirty = false;
    ++resident_;
  }
  line.epoch = currentEpoch();
  line.isDirty |= writes;
  ++epochs_.back().lines;
  epochs_.back().dirty += line.isDirty ? 1 : 0;
}

void L2Cache::beginEpoch() {
  epochs_.emplace_back();
  Epoch gone;
  for (; resident_ > capacity_ || (epochs_.size() > 1 && epochs_.front().lines == 0); ++oldest_) {
    resident_ -= epochs_.front().lines;
    gone = {gone.lines + epochs_.front().lines, gone.dirty + epochs_.front().dirty};
    epochs_.pop_front();
  }
  if (gone.lines > 0)
    dirtyShare_ = static_cast<double>(gone.dirty) / static_cast<double>(gone.lines);
  if (pages_.size() <= 2 * pagesAfterSweep_)
    return;
  for (auto page = pages_.begin(); page != pages_.end(); ++page)
    if (page->second->newest < oldest_)
      pages_.erase(page);
  pagesAfterSweep_ = pages_.size();
  lastPage_ = {};
}

L2Cache::Outcome L2Cache::touch(GlobalId tensor, ByteRange bytes, Use use, Cycles arrival) {
  Outcome outcome;
  for (int64_t number = bytes.begin / lineBytes; number * lineBytes < bytes.end; ++number) {
    Page *page = pageOf(tensor, number, use != Use::Bypass);
    if (!page) {
      ++outcome.missed;
      continue;
    }
    Line &line = page->lines[static_cast<size_t>(number % linesPerPage)];
    if (line.epoch >= oldest_) {
      outcome.arrival = std::max(outcome.arrival, line.arrival);
    } else {
      ++outcome.missed;
      line.arrival = use == Use::Read ? arrival : 0;
    }
    if (use == Use::Bypass)
      continue;
    renew(line, use == Use::Write);
    page->newest = line.epoch;
    if (epochs_.back().lines * epochsInCache >= capacity_)
      beginEpoch();
  }
  return outcome;
}

} // namespace ptovm
