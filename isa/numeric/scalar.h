// One typed number, and the definition of every conversion between element types. These functions
// are the reference that the vector kernels must match bit for bit.
#pragma once

#include "isa/numeric/element_type.h"

#include <bit>
#include <cstddef>

namespace ptovm {

/// `None` truncates from a float to an integer, and is `Rint` everywhere else.
enum class Rounding : uint8_t { None, Rint, Round, Floor, Ceil, Trunc, Odd };

/// `On` clamps to the finite range and turns a NaN into 0. `Off` wraps integers and lets floats
/// overflow.
enum class Saturation : uint8_t { On, Off };

struct Scalar {
  /// Integers are extended to 64 bits by their sign; floats are their encoding, zero-extended.
  uint64_t bits = 0;
  ElementType type = ElementType::I64;

  static constexpr Scalar ofInteger(int64_t value) {
    return {static_cast<uint64_t>(value), ElementType::I64};
  }
  static constexpr Scalar ofDouble(double value) {
    return {std::bit_cast<uint64_t>(value), ElementType::F64};
  }
  /// Takes the low bits of `raw` as an encoding of `type`.
  static constexpr Scalar fromBits(uint64_t raw, ElementType type) {
    const unsigned unused = 64 - bitsOf(type);
    if (isInteger(type) && !isUnsigned(type))
      return {static_cast<uint64_t>(static_cast<int64_t>(raw << unused) >> unused), type};
    return {raw << unused >> unused, type};
  }

  constexpr int64_t integer() const { return static_cast<int64_t>(bits); }
  /// Exact, except for 64-bit integers beyond 2^53.
  double toDouble() const;
  bool operator==(const Scalar &) const = default;
};

/// The one NaN of constant expressions. Hosts differ in the sign of the NaN that they make.
inline constexpr Scalar canonicalNaN{0x7FF8000000000000, ElementType::F64};

/// Converts by value, rounding once. A NaN becomes the canonical quiet NaN, or 0 in a type
/// that has none. An infinity becomes an integer's extreme. `E8M0` takes only the exponent.
Scalar convert(Scalar value, ElementType to, Rounding rounding = Rounding::None,
               Saturation saturation = Saturation::Off);

inline Scalar roundedTo(ElementType type, double value) {
  return convert(Scalar::ofDouble(value), type);
}

/// The whole number, of the same float type, that `value` rounds to.
Scalar roundToIntegral(Scalar value, Rounding rounding);

/// How an instruction reads a register as `type`: a float type takes the value, rounded, and an
/// integer type takes the low bits.
inline Scalar coerce(Scalar value, ElementType type) {
  if (isInteger(type))
    return Scalar::fromBits(value.bits, type);
  return value.type == type ? value : convert(value, type);
}

/// Element `index` of a packed little-endian array. The even 4-bit element is the low nibble.
Scalar loadElement(const std::byte *array, int64_t index, ElementType type);
void storeElement(std::byte *array, int64_t index, Scalar value);

/// The shortest decimal that reads back to the same value of its type; or `nan`, `inf`, `-inf`.
/// Whole numbers and 8-bit and 4-bit floats are exact. A float always has a point or an exponent.
std::string toString(Scalar value);

} // namespace ptovm
