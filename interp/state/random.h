// SplitMix64: the same numbers on every host, and any one of them without those before it.
#pragma once

#include <cstdint>

namespace ptovm {

constexpr uint64_t mixBits(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

constexpr uint64_t randomAt(uint64_t stream, uint64_t index) {
  return mixBits(stream + (index + 1) * 0x9E3779B97F4A7C15);
}

class Random {
public:
  explicit Random(uint64_t seed) : stream_(mixBits(seed)) {}

  uint64_t next() { return randomAt(stream_, drawn_++); }
  uint64_t below(uint64_t limit) { return next() % limit; }

private:
  uint64_t stream_;
  uint64_t drawn_ = 0;
};

} // namespace ptovm
