// Vector code for conversions to and from f32, in every rounding and saturation mode.
#include "interp/kernels/simd/row_loop.h"

#include <limits>
#include <type_traits>

namespace ptovm::PTOVM_SIMD_TARGET {
namespace {

using WordCodec = UnsignedCodec<uint32_t>;

/// `magnitude / 2^shift`, rounded. The magnitude is at most 2^31, and the shift below 31.
Words shiftRounding(Words magnitude, Words shift, Ints negative, Rounding rounding) {
  const Words dropped = (splat(1U) << shift) - 1;
  const Words lowestKept = magnitude >> shift & 1;
  switch (rounding) {
  case Rounding::None:
  case Rounding::Rint:
    return (magnitude + ((dropped + lowestKept) >> 1)) >> shift;
  case Rounding::Round:
    return (magnitude + ((dropped + 1) >> 1)) >> shift;
  case Rounding::Floor:
    return (magnitude + (dropped & bitCast<Words>(negative))) >> shift;
  case Rounding::Ceil:
    return (magnitude + (dropped & ~bitCast<Words>(negative))) >> shift;
  case Rounding::Odd:
    return (magnitude | ((magnitude & dropped) + dropped)) >> shift;
  case Rounding::Trunc:
    break;
  }
  return magnitude >> shift;
}

Words clampLanes(Ints value, int32_t low, int32_t high) {
  value = value < low ? splat(low) : value;
  return bitCast<Words>(value > high ? splat(high) : value);
}

/// An f32 whose finite magnitude is `significand * 2^(exponent - 150)`.
struct Fields {
  explicit Fields(Words bits)
      : negative(bitCast<Ints>(bits) >> 31), magnitude(bitCast<Ints>(bits & 0x7FFFFFFF)),
        exponent(magnitude >> 23 == 0 ? splat(1) : magnitude >> 23),
        significand(bitCast<Words>(magnitude - ((exponent - 1) << 23))) {}

  Ints isFinite() const { return magnitude < 0x7F800000; }
  Ints isNaN() const { return magnitude > 0x7F800000; }
  /// The magnitude rounded to an integer, if it is below 2^24.
  Words wholePart(Rounding rounding) const {
    return shiftRounding(significand, clampLanes(150 - exponent, 0, 30), negative, rounding);
  }

  Ints negative;
  Ints magnitude;
  Ints exponent;
  Words significand;
};

template <typename Out, typename In>
void recode(const RowKernelCall &call) {
  forEachVector<Out, In, 1>(call, [](auto value) { return castLanes<Floats>(value); });
}

void widenInt32(const RowKernelCall &call) {
  if (call.rounding == Rounding::Rint)
    return recode<F32Codec, SignedCodec<int32_t>>(call);
  forEachVector<WordCodec, WordCodec, 1>(call, [rounding = call.rounding](Words bits) {
    const Ints negative = bitCast<Ints>(bits) >> 31;
    const Words magnitude = negative != 0 ? -bits : bits;
    // The exponent of the top eight bits says how many bits f32 has no room for.
    const Ints top = bitCast<Ints>(castLanes<Floats>(bitCast<Ints>(magnitude >> 24)));
    const Words shift = clampLanes((top >> 23) - 126, 0, 8);
    const Ints kept = bitCast<Ints>(shiftRounding(magnitude, shift, negative, rounding));
    return (bitCast<Words>(castLanes<Floats>(kept)) + (shift << 23)) | (bits & 0x80000000);
  });
}

template <typename Stored>
void narrowToFloat(const RowKernelCall &call) {
  const FloatFormat format = call.format;
  const Rounding rounding = call.rounding;
  const int32_t saturates = call.saturation == Saturation::On ? -1 : 0;
  const int32_t truncates = rounding == Rounding::Trunc || rounding == Rounding::Odd ? -1 : 0;
  const int32_t negativeTruncates = rounding == Rounding::Ceil ? -1 : truncates;
  const int32_t positiveTruncates = rounding == Rounding::Floor ? -1 : truncates;
  const Words largest = splat(static_cast<uint32_t>(format.largest));
  const Words overflow = splat(static_cast<uint32_t>(format.overflow));
  const Words nan = splat(saturates ? 0 : static_cast<uint32_t>(format.nan));
  const uint32_t signBit = 1U << (8 * sizeof(Stored) - 1);
  const uint32_t overflowSignBit = format.overflow == format.nan ? 0 : signBit;

  forEachVector<UnsignedCodec<Stored>, WordCodec, 1>(call, [=](Words bits) {
    const Fields in(bits);
    const Ints field = in.exponent - 127 + format.bias;
    const int32_t normalShift = 23 - format.mantissaBits;
    const Words shift = clampLanes(normalShift + 1 - field, normalShift, 30);
    const Words code = (clampLanes(field - 1, 0, 255) << format.mantissaBits) +
                       shiftRounding(in.significand, shift, in.negative, rounding);
    const Words sign = bitCast<Words>(in.negative);
    const Ints towardZero = (in.negative & negativeTruncates) | (~in.negative & positiveTruncates);
    const Words beyond = (saturates | (in.isFinite() & towardZero)) != 0
                             ? largest | (sign & signBit)
                             : overflow | (sign & overflowSignBit);
    return in.isNaN() != 0 ? nan : code > largest ? beyond : code | (sign & signBit);
  });
}

template <typename T>
void narrowToInteger(const RowKernelCall &call) {
  constexpr auto highest = static_cast<uint32_t>(std::numeric_limits<T>::max());
  constexpr uint32_t lowestMagnitude = std::numeric_limits<T>::is_signed ? highest + 1 : 0;
  const Rounding rounding = call.rounding;
  const int32_t saturates = call.saturation == Saturation::On ? -1 : 0;

  forEachVector<UnsignedCodec<std::make_unsigned_t<T>>, WordCodec, 1>(call, [=](Words bits) {
    const Fields in(bits);
    const Words leftShift = clampLanes(in.exponent - 150, 0, 31);
    const Words lowBits = in.exponent > 150 + 31 ? Words{} : in.wholePart(rounding) << leftShift;
    const Words limit = in.negative != 0 ? splat(lowestMagnitude) : splat(highest);
    const Ints exceeds = (in.exponent >= 127 + 32) | (lowBits > limit);
    const Words magnitude = ((saturates & exceeds) | ~in.isFinite()) != 0 ? limit : lowBits;
    return in.isNaN() != 0 ? Words{} : in.negative != 0 ? -magnitude : magnitude;
  });
}

void roundSingles(const RowKernelCall &call) {
  forEachVector<F32Codec, WordCodec, 1>(call, [rounding = call.rounding](Words bits) {
    const Fields in(bits);
    const Words whole = bitCast<Words>(castLanes<Floats>(bitCast<Ints>(in.wholePart(rounding))));
    return bitCast<Floats>(in.exponent >= 150 ? bits : whole | (bits & 0x80000000));
  });
}

RowKernel findWidening(ElementType from) {
  switch (from) {
  case ElementType::I8:
    return recode<F32Codec, SignedCodec<int8_t>>;
  case ElementType::U8:
    return recode<F32Codec, SignedCodec<uint8_t>>;
  case ElementType::I16:
    return recode<F32Codec, SignedCodec<int16_t>>;
  case ElementType::U16:
    return recode<F32Codec, SignedCodec<uint16_t>>;
  case ElementType::I32:
    return widenInt32;
  case ElementType::F16:
    return recode<F32Codec, F16Codec>;
  case ElementType::BF16:
    return recode<F32Codec, BF16Codec>;
  case ElementType::F32:
    return recode<F32Codec, F32Codec>;
  default:
    return nullptr;
  }
}

RowKernel findNarrowing(ElementType to, Rounding rounding, Saturation saturation) {
  const bool isPlain = rounding == Rounding::Rint && saturation == Saturation::Off;
  switch (to) {
  case ElementType::I8:
    return narrowToInteger<int8_t>;
  case ElementType::U8:
    return narrowToInteger<uint8_t>;
  case ElementType::I16:
    return narrowToInteger<int16_t>;
  case ElementType::U16:
    return narrowToInteger<uint16_t>;
  case ElementType::I32:
    return narrowToInteger<int32_t>;
  case ElementType::F16:
    return isPlain ? recode<F16Codec, F32Codec> : narrowToFloat<uint16_t>;
  case ElementType::BF16:
    return isPlain ? recode<BF16Codec, F32Codec> : narrowToFloat<uint16_t>;
  case ElementType::E4M3:
  case ElementType::E5M2:
    return narrowToFloat<uint8_t>;
  default:
    return nullptr;
  }
}

} // namespace

const ConversionKernels conversionKernels{findWidening, findNarrowing, roundSingles};

} // namespace ptovm::PTOVM_SIMD_TARGET
