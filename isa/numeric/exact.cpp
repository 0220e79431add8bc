#include "isa/numeric/exact.h"

#include <algorithm>
#include <cstdlib>

namespace ptovm {
namespace {

using NumberKind = ExactNumber::Kind;

constexpr uint64_t bitAt(int position) { return uint64_t{1} << position; }

uint64_t signBitOf(ElementType type) { return uint64_t{1} << (bitsOf(type) - 1); }

/// The power of two of the highest set bit.
int leadingExponent(const ExactNumber &number) {
  return number.exponent + 63 - std::countl_zero(number.significand);
}

/// How many `2^quantum` a multiple of it holds, modulo 2^64.
uint64_t countQuanta(const ExactNumber &number, int quantum) {
  const int shift = number.exponent - quantum;
  if (std::abs(shift) >= 64)
    return 0;
  return shift >= 0 ? number.significand << shift : number.significand >> -shift;
}

/// Whether a value beyond the finite range stays inside it.
bool staysFinite(const ExactNumber &number, Rounding rounding, Saturation saturation) {
  const bool towardZero = rounding == Rounding::Trunc || rounding == Rounding::Odd ||
                          rounding == (number.negative ? Rounding::Ceil : Rounding::Floor);
  return saturation == Saturation::On || (number.kind == NumberKind::Finite && towardZero);
}

ExactNumber decodeFloat(Scalar value) {
  const FloatFormat format = floatFormatOf(value.type);
  const bool negative = (value.bits & signBitOf(value.type)) != 0;
  const uint64_t code = value.bits & (signBitOf(value.type) - 1);
  if (code > format.largest) {
    const bool infinite = code == format.overflow && code != format.nan;
    return {infinite ? NumberKind::Infinite : NumberKind::NaN, negative};
  }
  const int field = static_cast<int>(code >> format.mantissaBits);
  const uint64_t implied = bitAt(format.mantissaBits);
  return {NumberKind::Finite, negative, (code & (implied - 1)) | (field == 0 ? 0 : implied),
          std::max(field, 1) - format.bias - format.mantissaBits};
}

uint64_t encodeFloat(ExactNumber number, ElementType to, Rounding rounding, Saturation saturation) {
  const FloatFormat format = floatFormatOf(to);
  if (number.kind == NumberKind::NaN)
    return saturation == Saturation::On ? 0 : format.nan;
  const uint64_t sign = number.negative ? signBitOf(to) : 0;
  if (number.kind == NumberKind::Finite) {
    if (number.significand == 0)
      return sign;
    const int exponent = std::max(leadingExponent(number), 1 - format.bias);
    const int quantum = exponent - format.mantissaBits;
    // The implied bit, and a carry out of the mantissa, add themselves to the exponent field.
    const uint64_t code =
        (static_cast<uint64_t>(exponent + format.bias - 1) << format.mantissaBits) +
        countQuanta(roundExact(number, quantum, rounding), quantum);
    if (code <= format.largest)
      return sign | code;
  }
  if (staysFinite(number, rounding, saturation))
    return sign | format.largest;
  return format.overflow == format.nan ? format.nan : sign | format.overflow;
}

// hif8 is a sign, a prefix that says how many exponent bits follow, those bits, and a mantissa.
// The exponent is a sign and a magnitude whose leading 1 is implied.
constexpr uint64_t hif8Sign = 0x80;
constexpr uint64_t hif8NaN = 0x80;
constexpr uint64_t hif8Largest = 0x6E;
constexpr uint64_t hif8Infinity = 0x6F;
constexpr int hif8SubnormalBias = 23;
/// Indexed by the number of exponent bits.
constexpr uint64_t hif8Prefixes[] = {0x08, 0x10, 0x20, 0x40, 0x60};
constexpr int hif8MantissaBits[] = {3, 3, 3, 2, 1};

ExactNumber decodeHiF8(uint64_t bits) {
  const bool negative = (bits & hif8Sign) != 0;
  const uint64_t code = bits & ~hif8Sign;
  if (bits == hif8NaN)
    return {NumberKind::NaN};
  if (code == hif8Infinity)
    return {NumberKind::Infinite, negative};
  if (code < hif8Prefixes[0])
    return {NumberKind::Finite, negative, code != 0, static_cast<int>(code) - hif8SubnormalBias};
  int exponentBits = 4;
  while (code < hif8Prefixes[exponentBits])
    --exponentBits;
  const int mantissaBits = hif8MantissaBits[exponentBits];
  int exponent = 0;
  if (exponentBits > 0) {
    const int field = static_cast<int>((code - hif8Prefixes[exponentBits]) >> mantissaBits);
    const int top = 1 << (exponentBits - 1);
    exponent = field >= top ? -field : field + top;
  }
  const uint64_t implied = bitAt(mantissaBits);
  return {NumberKind::Finite, negative, implied | (code & (implied - 1)), exponent - mantissaBits};
}

int hif8ExponentBits(int exponent) {
  return 32 - std::countl_zero(static_cast<uint32_t>(std::abs(exponent)));
}

int hif8Quantum(int exponent) {
  if (std::abs(exponent) > 15)
    return std::max(exponent, 1 - hif8SubnormalBias);
  return exponent - hif8MantissaBits[hif8ExponentBits(exponent)];
}

uint64_t encodeHiF8(ExactNumber number, Rounding rounding, Saturation saturation) {
  if (number.kind == NumberKind::NaN)
    return saturation == Saturation::On ? 0 : hif8NaN;
  const uint64_t sign = number.negative ? hif8Sign : 0;
  if (number.kind == NumberKind::Finite) {
    if (number.significand != 0)
      number = roundExact(number, hif8Quantum(leadingExponent(number)), rounding);
    if (number.significand == 0)
      return 0;
    const int exponent = leadingExponent(number);
    if (exponent < -15)
      return sign | static_cast<uint64_t>(exponent + hif8SubnormalBias);
    if (exponent <= 15) {
      const int exponentBits = hif8ExponentBits(exponent);
      const int mantissaBits = hif8MantissaBits[exponentBits];
      const int field = exponent <= 0 ? -exponent : exponent - (1 << (exponentBits - 1));
      const uint64_t code = hif8Prefixes[exponentBits] |
                            static_cast<uint64_t>(field) << mantissaBits |
                            (countQuanta(number, hif8Quantum(exponent)) - bitAt(mantissaBits));
      if (code != hif8Infinity)
        return sign | code;
    }
  }
  return sign | (staysFinite(number, rounding, saturation) ? hif8Largest : hif8Infinity);
}

constexpr uint64_t e8m0NaN = 0xFF;
constexpr int e8m0Bias = 127;

/// Keeps only the exponent, whatever the sign and the modes.
uint64_t encodeE8M0(const ExactNumber &number) {
  if (number.kind != NumberKind::Finite)
    return number.kind == NumberKind::NaN ? e8m0NaN : e8m0NaN - 1;
  if (number.significand == 0)
    return 0;
  return static_cast<uint64_t>(std::clamp(leadingExponent(number) + e8m0Bias, 0, 0xFE));
}

uint64_t encodeInteger(ExactNumber number, ElementType to, Rounding rounding,
                       Saturation saturation) {
  if (number.kind == NumberKind::NaN)
    return 0;
  const bool truncates = rounding == Rounding::None || rounding == Rounding::Odd;
  number = roundExact(number, 0, truncates ? Rounding::Trunc : rounding);
  uint64_t magnitude = countQuanta(number, 0);
  if (saturation == Saturation::On || number.kind == NumberKind::Infinite) {
    const uint64_t half = signBitOf(to);
    const uint64_t negativeLimit = isUnsigned(to) ? 0 : half;
    const uint64_t limit = number.negative ? negativeLimit : 2 * half - 1 - negativeLimit;
    const bool isHuge = number.kind == NumberKind::Infinite ||
                        (number.significand != 0 && leadingExponent(number) >= 64);
    magnitude = isHuge ? limit : std::min(magnitude, limit);
  }
  return number.negative ? 0 - magnitude : magnitude;
}

} // namespace

FloatFormat floatFormatOf(ElementType type) {
  switch (type) {
  case ElementType::F16:
    return {10, 15, 0x7BFF, 0x7C00, 0x7E00};
  case ElementType::BF16:
    return {7, 127, 0x7F7F, 0x7F80, 0x7FC0};
  case ElementType::F32:
    return {23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FC00000};
  case ElementType::E4M3:
    return {3, 7, 0x7E, 0x7F, 0x7F};
  case ElementType::E5M2:
    return {2, 15, 0x7B, 0x7C, 0x7E};
  case ElementType::E2M1:
    return {1, 1, 7, 7, 0};
  case ElementType::E1M2:
    return {2, 1, 7, 7, 0};
  default:
    return {52, 1023, 0x7FEFFFFFFFFFFFFF, 0x7FF0000000000000, 0x7FF8000000000000};
  }
}

ExactNumber decodeExact(Scalar value) {
  if (isInteger(value.type)) {
    const bool negative = !isUnsigned(value.type) && value.integer() < 0;
    return {NumberKind::Finite, negative, negative ? 0 - value.bits : value.bits};
  }
  if (value.type == ElementType::E8M0)
    return {value.bits == e8m0NaN ? NumberKind::NaN : NumberKind::Finite, false, 1,
            static_cast<int>(value.bits) - e8m0Bias};
  return value.type == ElementType::HiF8 ? decodeHiF8(value.bits) : decodeFloat(value);
}

ExactNumber roundExact(ExactNumber number, int quantum, Rounding rounding) {
  const int shift = quantum - number.exponent;
  if (number.kind != NumberKind::Finite || shift <= 0)
    return number;
  const uint64_t kept = countQuanta(number, quantum);
  // The dropped bits as a fraction of 2^64. Far below one half, only their presence matters.
  const uint64_t dropped =
      shift <= 64 ? number.significand << (64 - shift) : uint64_t{number.significand != 0};
  const uint64_t half = bitAt(63);
  bool up = false;
  switch (rounding) {
  case Rounding::None:
  case Rounding::Rint:
    up = dropped > half - (kept & 1);
    break;
  case Rounding::Round:
    up = dropped >= half;
    break;
  case Rounding::Floor:
  case Rounding::Ceil:
    up = dropped != 0 && number.negative == (rounding == Rounding::Floor);
    break;
  case Rounding::Odd:
    up = dropped != 0 && (kept & 1) == 0;
    break;
  case Rounding::Trunc:
    break;
  }
  return {NumberKind::Finite, number.negative, kept + uint64_t{up}, quantum};
}

Scalar encodeExact(ExactNumber number, ElementType to, Rounding rounding, Saturation saturation) {
  if (isInteger(to))
    return Scalar::fromBits(encodeInteger(number, to, rounding, saturation), to);
  if (to == ElementType::E8M0)
    return {encodeE8M0(number), to};
  if (to == ElementType::HiF8)
    return {encodeHiF8(number, rounding, saturation), to};
  return {encodeFloat(number, to, rounding, saturation), to};
}

} // namespace ptovm
