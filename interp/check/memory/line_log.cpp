#include "interp/check/memory/line_log.h"

#include "interp/state/estimated_bytes.h"

#include <algorithm>
#include <bit>

namespace ptovm {

LineMask maskOf(int64_t line, ByteRange bytes) {
  const int64_t begin = std::max<int64_t>(bytes.begin - line, 0);
  const int64_t end = std::min(bytes.end - line, cacheLineBytes);
  return end <= begin ? 0 : ~LineMask{0} >> (cacheLineBytes - (end - begin)) << begin;
}

LineMask maskOf(int64_t line, const Region &region) {
  if (region.repeats.empty())
    return maskOf(line, region.bounds());
  if (region.firstOverlap(Region::of({line, line + cacheLineBytes})).empty())
    return 0;
  LineMask mask = 0;
  for (int64_t byte = line; byte < line + cacheLineBytes; ++byte)
    mask |= maskOf(line, region.firstOverlap(Region::of({byte, byte + 1})));
  return mask;
}

ByteRange firstRunOf(int64_t line, LineMask mask) {
  const int begin = std::countr_zero(mask);
  return {line + begin, line + begin + std::countr_one(mask >> begin)};
}

LineRecord *passCrowd(llvm::MutableArrayRef<LineRecord> records, CoreId visitor) {
  const auto [crowd, core] = records.front().place();
  if (crowd == Crowd::None || core == visitor)
    return records.begin() + 1;
  const auto own =
      std::ranges::equal_range(records, std::pair(crowd, visitor), {}, &LineRecord::place);
  if (core < visitor && !own.empty())
    return own.begin();
  return std::ranges::lower_bound(records, std::pair(crowd, CoreId{UINT32_MAX}), {},
                                  &LineRecord::place);
}

LineRecord *passLikes(llvm::MutableArrayRef<LineRecord> records, CoreId visitor) {
  return std::find_if(
      records.begin() + 1, passCrowd(records, visitor),
      [&](const LineRecord &other) { return other.bytes != records.front().bytes; });
}

bool LineCopy::holds(const Touch &write) const {
  return gapBefore(write, *since) == Gap::None ||
         std::ranges::any_of(signals, [&](const auto &signal) {
           return gapBefore(write, signal.second.find(write.core())) == Gap::None;
         });
}

void LineCopy::noteSignal(int64_t offset, const ClockTree &gain) {
  auto *signal =
      std::ranges::lower_bound(signals, offset, {}, &std::pair<int64_t, ClockTree>::first);
  if (signal == signals.end() || signal->first != offset)
    signals.insert(signal, {offset, gain});
  else
    signal->second.join(gain);
}

LineCopy *LineState::findCopy(CoreId core) {
  LineCopy *copy = std::ranges::lower_bound(copies, core, {}, &LineCopy::core);
  return copy != copies.end() && copy->core == core ? copy : nullptr;
}

LineCopy &LineState::addCopy(LineCopy copy) {
  LineCopy *place = std::ranges::lower_bound(copies, copy.core, {}, &LineCopy::core);
  return *copies.insert(place, std::move(copy));
}

void LineState::add(const Touch &touch, LineMask bytes) {
  auto &records = touch.writes() ? writes : reads;
  const auto place = LineRecord{touch}.place();
  LineRecord *record = std::ranges::lower_bound(records, place, {}, &LineRecord::place);
  bool merged = false;
  while (record != records.end() && record->place() == place) {
    if (record->touch.repeats(touch)) {
      if (record->touch.stamp.count == touch.stamp.count && record->touch.cleaned == 0) {
        record->bytes |= bytes;
        merged = true;
      } else {
        record->bytes &= ~bytes;
      }
    }
    record = record->bytes == 0 ? records.erase(record) : record + 1;
  }
  if (!merged)
    records.insert(record, {touch, bytes});
}

LineState &LineLog::at(int64_t line) {
  const auto [page, isNew] = pages_.try_emplace(line / pageBytes);
  if (isNew) {
    const int64_t begin = page->first * pageBytes;
    bounds_ = {bounds_.empty() ? begin : std::min(bounds_.begin, begin),
               std::max(bounds_.end, begin + pageBytes)};
  }
  return page->second.edit()[slotOf(line)];
}

LineState *LineLog::find(int64_t line) {
  const auto page = pages_.find(line / pageBytes);
  return page == pages_.end() ? nullptr : &page->second.edit()[slotOf(line)];
}

void LineLog::forEachIn(const Region &region,
                        llvm::function_ref<void(int64_t, LineState &, LineMask)> visit) {
  if (!bounds_.overlaps(region.bounds()))
    return;
  region.forEachRun([&](ByteRange run) {
    const int64_t end = std::min(run.end, bounds_.end);
    for (int64_t line = std::max(run.begin & -cacheLineBytes, bounds_.begin); line < end;) {
      LineState *state = find(line);
      if (state && (!state->writes.empty() || !state->reads.empty()))
        visit(line, *state, maskOf(line, run));
      line = state ? line + cacheLineBytes : (line / pageBytes + 1) * pageBytes;
    }
  });
}

int64_t LineLog::heldBytes() const {
  int64_t bytes = 0;
  for (const auto &page : pages_)
    for (const LineState &state : *page.second)
      bytes += estimated_bytes::line +
               estimated_bytes::lineRecord *
                   (std::ssize(state.writes) + std::ssize(state.reads) + std::ssize(state.copies));
  return bytes;
}

void LineLog::describe(Canon &canon, Buffer buffer) const {
  for (const auto &page : pages_) {
    int64_t line = page.first * pageBytes;
    for (const LineState &state : *page.second) {
      for (const auto *records : {&state.writes, &state.reads}) {
        for (const LineRecord &record : *records) {
          canon.unordered([&] {
            canon.add('l', buffer, line, record.bytes);
            record.touch.describe(canon);
          });
        }
      }
      for (const LineCopy &copy : state.copies) {
        canon.unordered([&] {
          canon.add('k', buffer, line, copy.core, copy.stored, copy.reread);
          Clock held = *copy.since;
          for (const auto &signal : copy.signals)
            held.learn(Knowledge(signal.second));
          canon.clock(held);
        });
      }
      line += cacheLineBytes;
    }
  }
}

} // namespace ptovm
