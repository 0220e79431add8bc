#include "interp/check/memory/region_log.h"

#include <algorithm>
#include <bit>

namespace ptovm {
namespace {

int64_t sizeClassOf(int64_t size) {
  return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(size)));
}

/// The columns that a region takes when the buffer is cut into rows of `pitch`, if it does not
/// wrap.
std::optional<ByteRange> columnsOf(const Region &region, int64_t pitch) {
  int64_t width = region.runBytes;
  for (const Repeat &repeat : region.repeats)
    if (repeat.stride % pitch != 0)
      width += (repeat.count - 1) * repeat.stride;
  const int64_t column = region.base % pitch;
  if (column + width > pitch)
    return std::nullopt;
  return ByteRange{column, column + width};
}

} // namespace

bool encloses(const Region &outer, const Region &inner) {
  const ByteRange around = outer.bounds();
  const ByteRange within = inner.bounds();
  if (within.begin < around.begin || within.end > around.end)
    return false;
  if (outer.repeats.empty() || outer == inner)
    return true;
  if (outer.repeats.size() > 1)
    return false;
  const int64_t pitch = outer.repeats[0].stride;
  Region shifted = inner;
  shifted.base -= outer.base;
  const std::optional<ByteRange> columns = columnsOf(shifted, pitch);
  return columns && columns->end <= outer.runBytes;
}

void RegionLog::add(const Touch &touch, const Region &region, const Knowledge &release) {
  const ByteRange bounds = region.bounds();
  int64_t pitch = 0;
  int64_t maxRows = 1;
  int64_t band = 0;
  ByteRange columns = bounds;
  if (!region.repeats.empty()) {
    const int64_t stride = region.repeats.back().stride;
    if (const std::optional<ByteRange> fitted = columnsOf(region, stride)) {
      pitch = stride;
      maxRows = sizeClassOf((bounds.end - 1) / pitch - bounds.begin / pitch + 1);
      band = bounds.begin / pitch / maxRows;
      columns = *fitted;
    }
  }
  const int64_t maxWidth = sizeClassOf(columns.size());
  auto shelf = std::ranges::find_if(shelves_, [&](const Shelf &candidate) {
    return candidate.pitch == pitch && candidate.maxRows == maxRows &&
           candidate.maxWidth == maxWidth;
  });
  if (shelf == shelves_.end())
    shelf = shelves_.insert(shelf, {pitch, maxRows, maxWidth, {}});

  const Key key{band, columns.begin, indexOf(touch.core()) << 32 | indexOf(touch.instruction)};
  auto same = shelf->records.lower_bound(key);
  for (; same != shelf->records.end() && same->first == key; ++same) {
    RegionRecord &record = same->second;
    if (!record.touch.repeats(touch) || record.region != region)
      continue;
    // Work can complete out of order, and the later in its pipe stands for both.
    if (record.touch.stamp.count <= touch.stamp.count) {
      record.touch = touch;
      record.release = release;
    }
    return;
  }
  shelf->records.emplace_hint(same, key, RegionRecord{touch, region, release});
  ++size_;
}

void RegionLog::sweepBand(Shelf &shelf, int64_t band, ByteRange columns,
                          llvm::function_ref<bool(const RegionRecord &)> visit) {
  const Key end{band, columns.end, 0};
  auto record = shelf.records.lower_bound({band, columns.begin - shelf.maxWidth + 1, 0});
  while (record != shelf.records.end() && record->first < end) {
    if (visit(record->second)) {
      record = shelf.records.erase(record);
      --size_;
    } else {
      ++record;
    }
  }
}

void RegionLog::sweep(const Region &region, llvm::function_ref<bool(const RegionRecord &)> visit) {
  const ByteRange bounds = region.bounds();
  for (Shelf &shelf : shelves_) {
    if (shelf.records.empty())
      continue;
    if (shelf.pitch == 0) {
      sweepBand(shelf, 0, bounds, visit);
      continue;
    }
    const ByteRange columns = columnsOf(region, shelf.pitch).value_or(ByteRange{0, shelf.pitch});
    const int64_t lastBand = (bounds.end - 1) / shelf.pitch / shelf.maxRows;
    for (int64_t band = bounds.begin / shelf.pitch / shelf.maxRows - 1;; ++band) {
      const auto next = shelf.records.lower_bound({band, 0, 0});
      if (next == shelf.records.end() || std::get<0>(next->first) > lastBand)
        break;
      band = std::get<0>(next->first);
      sweepBand(shelf, band, columns, visit);
    }
  }
}

void RegionLog::describe(Canon &canon, Buffer buffer) const {
  for (const Shelf &shelf : shelves_) {
    for (const auto &entry : shelf.records) {
      const RegionRecord &record = entry.second;
      canon.unordered([&] {
        canon.add('r', buffer, record.region.base, record.region.runBytes,
                  record.region.repeats.size());
        for (const Repeat &repeat : record.region.repeats)
          canon.add(repeat);
        record.touch.describe(canon);
        canon.knowledge(record.release);
      });
    }
  }
}

} // namespace ptovm
