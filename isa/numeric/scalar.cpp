#include "isa/numeric/scalar.h"

#include "isa/numeric/exact.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

namespace ptovm {
namespace {

static_assert(std::endian::native == std::endian::little, "elements are copied as host bytes");

using DecimalBuffer = std::array<char, 48>;

/// The double with the fewest decimal digits that `value` is the nearest of its type to.
double shortestStandIn(Scalar value) {
  const double exact = value.toDouble();
  for (int decimals = 0; decimals < 9; ++decimals) {
    DecimalBuffer text;
    const char *end = std::to_chars(text.data(), text.data() + text.size(), exact,
                                    std::chars_format::scientific, decimals)
                          .ptr;
    double candidate = 0;
    std::from_chars(text.data(), end, candidate);
    if (convert(Scalar::ofDouble(candidate), value.type) == value)
      return candidate;
  }
  return exact;
}

} // namespace

double Scalar::toDouble() const {
  if (isInteger(type))
    return isUnsigned(type) ? static_cast<double>(bits) : static_cast<double>(integer());
  if (type == ElementType::F32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(type == ElementType::F64 ? bits
                                                        : convert(*this, ElementType::F64).bits);
}

Scalar convert(Scalar value, ElementType to, Rounding rounding, Saturation saturation) {
  return encodeExact(decodeExact(value), to, rounding, saturation);
}

Scalar roundToIntegral(Scalar value, Rounding rounding) {
  return encodeExact(roundExact(decodeExact(value), 0, rounding), value.type, Rounding::Rint,
                     Saturation::Off);
}

Scalar loadElement(const std::byte *array, int64_t index, ElementType type) {
  if (bitsOf(type) == 4)
    return Scalar::fromBits(std::to_integer<uint64_t>(array[index >> 1]) >> (index & 1) * 4, type);
  // A copy of a fixed size is one load, and the others are a call.
  const auto read = [&](auto raw) {
    std::memcpy(&raw, array + bytesOf(type, index), sizeof raw);
    return Scalar::fromBits(raw, type);
  };
  const unsigned bits = bitsOf(type);
  return bits == 64   ? read(uint64_t{})
         : bits == 32 ? read(uint32_t{})
         : bits == 16 ? read(uint16_t{})
                      : read(uint8_t{});
}

void storeElement(std::byte *array, int64_t index, Scalar value) {
  if (bitsOf(value.type) == 4) {
    const int64_t shift = (index & 1) * 4;
    std::byte &pair = array[index >> 1];
    pair = (pair & std::byte{0xF0} >> shift) | static_cast<std::byte>((value.bits & 0xF) << shift);
    return;
  }
  std::byte *element = array + bytesOf(value.type, index);
  if (bitsOf(value.type) == 64)
    std::memcpy(element, &value.bits, sizeof value.bits);
  else
    std::memcpy(element, &value.bits, bitsOf(value.type) / 8);
}

std::string toString(Scalar value) {
  if (isInteger(value.type))
    return isUnsigned(value.type) ? std::to_string(value.bits) : std::to_string(value.integer());
  double number = value.toDouble();
  if (std::isnan(number))
    return "nan";
  if (std::isinf(number))
    return number < 0 ? "-inf" : "inf";
  const bool isPlain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  const bool isWhole = isPlain && number == std::trunc(number);
  if (!isWhole && (bitsOf(value.type) == 16 || value.type == ElementType::F32))
    number = shortestStandIn(value);
  DecimalBuffer buffer;
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                                 isPlain ? std::chars_format::fixed : std::chars_format::scientific)
                       .ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace ptovm
