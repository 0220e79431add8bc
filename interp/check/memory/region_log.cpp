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
    width += (repeat.count - 1) * (repeat.stride % pitch);
  const int64_t column = region.base % pitch;
  if (column + width > pitch)
    return std::nullopt;
  return ByteRange{column, column + width};
}

struct Filing {
  int64_t pitch = 0;
  ByteRange columns;
};

/// Among the strides, the pitch at which the region takes the least share of a row.
Filing filingOf(const Region &region) {
  Filing best{0, region.bounds()};
  for (const Repeat &repeat : llvm::reverse(region.repeats)) {
    const std::optional<ByteRange> columns = columnsOf(region, repeat.stride);
    if (columns &&
        (best.pitch == 0 || repeat.stride / columns->size() > best.pitch / best.columns.size()))
      best = {repeat.stride, *columns};
  }
  return best;
}

uint64_t shapeDigestOf(const Region &region) {
  auto digest = static_cast<uint64_t>(region.runBytes);
  for (const Repeat &repeat : region.repeats)
    for (const int64_t number : {repeat.count, repeat.stride})
      digest = randomAt(digest, static_cast<uint64_t>(number));
  return randomAt(digest, static_cast<uint64_t>(region.base));
}

} // namespace

bool encloses(const Region &outer, const Region &inner) {
  if (!outer.bounds().encloses(inner.bounds()))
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
  const Filing filing = filingOf(region);
  const int64_t pitch = filing.pitch;
  const ByteRange columns = filing.columns;
  const int64_t maxRows =
      pitch == 0 ? 1 : sizeClassOf((bounds.end - 1) / pitch - bounds.begin / pitch + 1);
  const int64_t band = pitch == 0 ? 0 : bounds.begin / pitch / maxRows;
  const int64_t maxWidth = sizeClassOf(columns.size());
  auto shelf = std::ranges::find_if(shelves_, [&](const Shelf &candidate) {
    return candidate.pitch == pitch && candidate.maxRows == maxRows &&
           candidate.maxWidth == maxWidth;
  });
  if (shelf == shelves_.end())
    shelf = shelves_.insert(shelf, {pitch, maxRows, maxWidth, {}});

  const Crowd crowd = joinsCrowd(touch) ? crowdOf(touch, shapeDigestOf(region)) : Crowd::None;
  const Key key{band, columns.begin, crowd, touch.core(), touch.instruction};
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

void RegionLog::sweepBand(Shelf &shelf, int64_t band, ByteRange columns, CoreId visitor,
                          Visit visit) {
  auto &records = shelf.records;
  auto record = records.lower_bound({band, columns.begin - shelf.maxWidth + 1});
  while (record != records.end() && record->first.band == band &&
         record->first.column < columns.end) {
    const Key &key = record->first;
    const Meeting meeting = visit(record->second);
    if (meeting == Meeting::Replaced) {
      record = records.erase(record);
      --size_;
    } else if (meeting == Meeting::Kept || key.crowd == Crowd::None || key.core == visitor) {
      ++record;
    } else {
      const Key own{band, key.column, key.crowd, visitor, key.instruction};
      const Key last{band, key.column, key.crowd, CoreId{UINT32_MAX}};
      record = records.lower_bound(key.core < visitor ? own : last);
      if (record != records.end() && record->first != own && record->first < last)
        record = records.lower_bound(last);
    }
  }
}

void RegionLog::sweep(const Region &region, CoreId visitor, Visit visit) {
  const ByteRange bounds = region.bounds();
  for (Shelf &shelf : shelves_) {
    if (shelf.records.empty())
      continue;
    if (shelf.pitch == 0) {
      sweepBand(shelf, 0, bounds, visitor, visit);
      continue;
    }
    const ByteRange columns = columnsOf(region, shelf.pitch).value_or(ByteRange{0, shelf.pitch});
    const int64_t lastBand = (bounds.end - 1) / shelf.pitch / shelf.maxRows;
    for (int64_t band = bounds.begin / shelf.pitch / shelf.maxRows - 1;; ++band) {
      const auto next = shelf.records.lower_bound({band});
      if (next == shelf.records.end() || next->first.band > lastBand)
        break;
      band = next->first.band;
      sweepBand(shelf, band, columns, visitor, visit);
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
