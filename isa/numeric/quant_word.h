// The 64-bit parameter of the fixpipe's scaled modes.
#pragma once

#include <bit>
#include <cstdint>

namespace ptovm {

struct QuantWord {
  uint64_t bits = 0;

  static constexpr QuantWord of(float scale, bool isSigned) {
    return {std::bit_cast<uint32_t>(scale) | uint64_t{isSigned} << 46};
  }

  /// The top 19 bits of an f32.
  constexpr float scale() const {
    return std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000);
  }
  constexpr int shift() const { return static_cast<int>(bits >> 32 & 15) + 1; }
  constexpr bool shiftsFirst() const { return (bits >> 36 & 1) != 0; }
  /// Nine bits of two's complement.
  constexpr int32_t offset() const {
    return static_cast<int32_t>(static_cast<int64_t>(bits << 18) >> 55);
  }
  /// Whether an 8-bit result is clamped to i8 rather than u8.
  constexpr bool isSigned() const { return (bits >> 46 & 1) != 0; }
};

} // namespace ptovm
