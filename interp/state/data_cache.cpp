#include "interp/state/data_cache.h"

#include <algorithm>

namespace ptovm {

const CacheLine *DataCache::find(GmAddress line) const {
  const auto found = positions_.find(line.raw() / cacheLineBytes);
  return found == positions_.end() ? nullptr : &lines_[found->second];
}

CacheLine *DataCache::find(GmAddress line) {
  return const_cast<CacheLine *>(std::as_const(*this).find(line));
}

CacheLine &DataCache::insert(const CacheLine &line) {
  positions_[line.address.raw() / cacheLineBytes] = static_cast<uint32_t>(lines_.size());
  return lines_.emplace_back(line);
}

void DataCache::erase(GmAddress line) {
  const uint32_t position = positions_.lookup(line.raw() / cacheLineBytes);
  lines_[position] = lines_.back();
  positions_[lines_[position].address.raw() / cacheLineBytes] = position;
  positions_.erase(line.raw() / cacheLineBytes);
  lines_.pop_back();
}

std::vector<GmAddress> DataCache::sortedAddresses() const {
  std::vector<GmAddress> addresses(lines_.size());
  std::ranges::transform(lines_, addresses.begin(), &CacheLine::address);
  std::ranges::sort(addresses);
  return addresses;
}

GmAddress DataCache::chooseVictim() { return lines_[hand_++ % lines_.size()].address; }

void DataCache::hash(Hasher &hasher) const {
  hasher.add(lines_.size());
  for (GmAddress address : sortedAddresses()) {
    const CacheLine &line = *find(address);
    hasher.add(address, line.bytes, line.dirty);
  }
}

} // namespace ptovm
