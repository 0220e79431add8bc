// What a pointer to GM holds. Programs can compute with these numbers.
#pragma once

#include "isa/table/hardware.h"

#include <compare>

namespace ptovm {

/// One flat space for the GM of all ranks, so that a program can reach a peer by arithmetic. Each
/// copy of each tensor has a wide range to itself, so a stray address never hits a neighbour.
class GmAddress {
public:
  constexpr GmAddress() = default;
  constexpr explicit GmAddress(int64_t raw) : raw_(raw) {}
  constexpr GmAddress(RankId rank, GlobalId tensor, int64_t offset)
      : raw_(static_cast<int64_t>(indexOf(rank) << rankShift | (indexOf(tensor) + 1)
                                                                   << tensorShift) +
             offset) {}

  constexpr int64_t raw() const { return raw_; }
  constexpr RankId rank() const { return static_cast<RankId>(centred() >> rankShift); }
  /// Not a valid id for an address that belongs to no tensor.
  constexpr GlobalId tensor() const {
    return static_cast<GlobalId>((centred() >> tensorShift & 0xFFFF) - 1);
  }
  /// Bytes from the start of the tensor; negative just before it.
  constexpr int64_t offset() const {
    return static_cast<int64_t>(centred() & (2 * halfRange - 1)) - static_cast<int64_t>(halfRange);
  }
  constexpr GmAddress line() const { return GmAddress(raw_ & -cacheLineBytes); }
  constexpr int64_t offsetInLine() const { return raw_ & (cacheLineBytes - 1); }
  constexpr GmAddress onRank(RankId other) const { return {other, tensor(), offset()}; }

  constexpr GmAddress operator+(int64_t bytes) const {
    return GmAddress(
        static_cast<int64_t>(static_cast<uint64_t>(raw_) + static_cast<uint64_t>(bytes)));
  }
  auto operator<=>(const GmAddress &) const = default;

private:
  static constexpr unsigned tensorShift = 40;
  static constexpr unsigned rankShift = 56;
  static constexpr uint64_t halfRange = uint64_t{1} << (tensorShift - 1);
  constexpr uint64_t centred() const { return static_cast<uint64_t>(raw_) + halfRange; }

  int64_t raw_ = 0;
};

} // namespace ptovm
