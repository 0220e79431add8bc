// The names of cores, of things in flight, and of bytes.
#pragma once

#include "isa/numeric/element_type.h"
#include "isa/table/gm_address.h"

#include <compare>

namespace ptovm {

/// A core among those of all ranks.
enum class CoreId : uint32_t {};

/// Numbers the pipe operations and posted writes of one core in the order of their issue.
enum class IssueId : uint64_t {};

/// One rank's copy of one tensor, or one scratchpad of one core. Offsets count from its start.
class Buffer {
public:
  constexpr Buffer() = default;
  constexpr Buffer(RankId rank, GlobalId tensor) : key_(indexOf(rank) << 32 | indexOf(tensor)) {}
  constexpr Buffer(CoreId core, Space space)
      : key_(scratchBit | indexOf(core) << 32 | indexOf(space)) {}
  constexpr explicit Buffer(GmAddress address) : Buffer(address.rank(), address.tensor()) {}

  constexpr bool isGm() const { return (key_ & scratchBit) == 0; }
  constexpr RankId rank() const { return static_cast<RankId>(key_ >> 32); }
  constexpr GlobalId tensor() const { return static_cast<GlobalId>(key_); }
  constexpr GmAddress address(int64_t offset) const { return {rank(), tensor(), offset}; }
  constexpr CoreId core() const { return static_cast<CoreId>((key_ & ~scratchBit) >> 32); }
  constexpr Space space() const { return static_cast<Space>(key_); }

  /// For use as the key of a map.
  constexpr uint64_t key() const { return key_; }
  auto operator<=>(const Buffer &) const = default;

private:
  static constexpr uint64_t scratchBit = uint64_t{1} << 62;
  uint64_t key_ = 0;
};

struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;

  constexpr int64_t size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool encloses(ByteRange other) const {
    return begin <= other.begin && other.end <= end;
  }
  constexpr bool overlaps(ByteRange other) const {
    return begin < other.end && other.begin < end && !empty() && !other.empty();
  }
  bool operator==(const ByteRange &) const = default;
};

/// The bytes of one element, counted from the start of its tensor.
inline ByteRange bytesAt(GmAddress element, ElementType type) {
  return {element.offset(), element.offset() + bytesOf(type)};
}

} // namespace ptovm
