#include "isa/numeric/arithmetic.h"

#include <doctest/doctest.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace ptovm {
namespace {

struct OracleFormat {
  ElementType type;
  const llvm::fltSemantics &semantics;
};

std::array<OracleFormat, 6> oracleFormats() {
  return {{{ElementType::F16, llvm::APFloat::IEEEhalf()},
           {ElementType::BF16, llvm::APFloat::BFloat()},
           {ElementType::F32, llvm::APFloat::IEEEsingle()},
           {ElementType::F64, llvm::APFloat::IEEEdouble()},
           {ElementType::E4M3, llvm::APFloat::Float8E4M3FN()},
           {ElementType::E5M2, llvm::APFloat::Float8E5M2()}}};
}

constexpr std::pair<Rounding, llvm::RoundingMode> oracleModes[] = {
    {Rounding::Rint, llvm::RoundingMode::NearestTiesToEven},
    {Rounding::Round, llvm::RoundingMode::NearestTiesToAway},
    {Rounding::Floor, llvm::RoundingMode::TowardNegative},
    {Rounding::Ceil, llvm::RoundingMode::TowardPositive},
    {Rounding::Trunc, llvm::RoundingMode::TowardZero}};

/// Every code of a narrow type; for a wide one, random codes of which many are ties.
std::vector<uint64_t> sampleCodes(ElementType type) {
  std::vector<uint64_t> codes;
  std::mt19937_64 random(1);
  for (uint64_t code = 0; code < uint64_t{1} << std::min(bitsOf(type), 16U); ++code) {
    const uint64_t cleared = random() % bitsOf(type);
    codes.push_back(
        bitsOf(type) <= 16 ? code : Scalar::fromBits(random() >> cleared << cleared, type).bits);
  }
  return codes;
}

int countFloatMismatches(const OracleFormat &from, const OracleFormat &to) {
  int mismatches = 0;
  const uint64_t nan = convert(Scalar::ofDouble(NAN), to.type).bits;
  for (uint64_t code : sampleCodes(from.type))
    for (const auto &[rounding, mode] : oracleModes) {
      llvm::APFloat oracle(from.semantics, llvm::APInt(bitsOf(from.type), code));
      bool inexact = false;
      oracle.convert(to.semantics, mode, &inexact);
      const uint64_t expected = oracle.isNaN() ? nan : oracle.bitcastToAPInt().getZExtValue();
      mismatches += convert({code, from.type}, to.type, rounding).bits != expected;
    }
  return mismatches;
}

int countIntegerMismatches(const OracleFormat &from, ElementType to) {
  int mismatches = 0;
  for (uint64_t code : sampleCodes(from.type)) {
    const llvm::APFloat oracle(from.semantics, llvm::APInt(bitsOf(from.type), code));
    for (const auto &[rounding, mode] : oracleModes) {
      llvm::APSInt expected(bitsOf(to), isUnsigned(to));
      bool exact = false;
      oracle.convertToInteger(expected, mode, &exact);
      mismatches += convert({code, from.type}, to, rounding, Saturation::On) !=
                    Scalar::fromBits(expected.getZExtValue(), to);
    }
  }
  return mismatches;
}

uint64_t codeOf(double value, ElementType type, Rounding rounding = Rounding::None,
                Saturation saturation = Saturation::Off) {
  return convert(Scalar::ofDouble(value), type, rounding, saturation).bits;
}

Scalar typedScalar(double value, ElementType type) { return {codeOf(value, type), type}; }

TEST_CASE("conversions between floats agree with APFloat") {
  for (const OracleFormat &from : oracleFormats())
    for (const OracleFormat &to : oracleFormats()) {
      INFO(nameOf(from.type).str(), " to ", nameOf(to.type).str());
      CHECK(countFloatMismatches(from, to) == 0);
    }
}

TEST_CASE("saturating conversions to integers agree with APFloat") {
  for (const OracleFormat &from : oracleFormats())
    for (ElementType to : {ElementType::U8, ElementType::I16, ElementType::I64, ElementType::U64}) {
      INFO(nameOf(from.type).str(), " to ", nameOf(to).str());
      CHECK(countIntegerMismatches(from, to) == 0);
    }
}

TEST_CASE("conversions from integers agree with APFloat") {
  for (ElementType from : {ElementType::I16, ElementType::I64, ElementType::U64})
    for (const OracleFormat &to : {oracleFormats()[0], oracleFormats()[2]}) {
      int mismatches = 0;
      for (uint64_t code : sampleCodes(from))
        for (const auto &[rounding, mode] : oracleModes) {
          const Scalar value = Scalar::fromBits(code, from);
          llvm::APFloat oracle(to.semantics);
          oracle.convertFromAPInt(llvm::APInt(64, value.bits), !isUnsigned(from), mode);
          mismatches +=
              convert(value, to.type, rounding).bits != oracle.bitcastToAPInt().getZExtValue();
        }
      CHECK(mismatches == 0);
    }
}

TEST_CASE("the 4-bit floats and e8m0 have their defined values") {
  constexpr double e2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
  for (uint64_t code = 0; code < 16; ++code) {
    const double sign = code < 8 ? 1 : -1;
    CHECK(Scalar{code, ElementType::E2M1}.toDouble() == sign * e2m1[code % 8]);
    CHECK(Scalar{code, ElementType::E1M2}.toDouble() == sign * static_cast<double>(code % 8) / 4);
  }
  for (int code = 0; code < 255; ++code) {
    CHECK(Scalar{static_cast<uint64_t>(code), ElementType::E8M0}.toDouble() ==
          std::ldexp(1.0, code - 127));
    CHECK(codeOf(std::ldexp(1.75, code - 127), ElementType::E8M0) == static_cast<uint64_t>(code));
  }
  CHECK(codeOf(INFINITY, ElementType::E8M0) == 0xFE);
  CHECK(codeOf(NAN, ElementType::E8M0) == 0xFF);
  CHECK(codeOf(-100, ElementType::E2M1) == 15);
  CHECK(codeOf(NAN, ElementType::E2M1) == 0);
}

TEST_CASE("hif8 holds exactly the tapered values") {
  std::vector<double> expected{0};
  for (int exponent = -22; exponent < 15; ++exponent) {
    const int distance = std::abs(exponent);
    const int steps = distance > 15 ? 1 : distance > 7 ? 2 : distance > 3 ? 4 : 8;
    for (int step = 0; step < steps; ++step)
      expected.push_back(std::ldexp(1 + static_cast<double>(step) / steps, exponent));
  }
  expected.insert(expected.end(), {32768, INFINITY});
  std::vector<double> values(128);
  for (uint64_t code = 0; code < values.size(); ++code)
    values[code] = Scalar{code, ElementType::HiF8}.toDouble();
  std::ranges::sort(values);
  CHECK(values == expected);
  CHECK(codeOf(1, ElementType::HiF8) == 0x08);
  CHECK(codeOf(0.5, ElementType::HiF8) == 0x18);
  CHECK(codeOf(-24, ElementType::HiF8) == 0xC2);
  CHECK(codeOf(-0.0, ElementType::HiF8) == 0);
  CHECK(codeOf(NAN, ElementType::HiF8) == 0x80);
  CHECK(codeOf(40960, ElementType::HiF8, Rounding::Round) == 0x6F);
  CHECK(codeOf(40960, ElementType::HiF8, Rounding::Round, Saturation::On) == 0x6E);
}

TEST_CASE("between two neighbours each mode picks the right one") {
  for (ElementType type : {ElementType::HiF8, ElementType::E2M1, ElementType::E1M2}) {
    std::vector<double> values;
    for (uint64_t code : sampleCodes(type))
      if (const double value = Scalar{code, type}.toDouble(); std::isfinite(value))
        values.push_back(value);
    std::ranges::sort(values);
    for (size_t index = 1; index < values.size(); ++index) {
      const double low = values[index - 1];
      const double high = values[index];
      auto round = [&](double fraction, Rounding rounding) {
        return convert(Scalar::ofDouble(low + (high - low) * fraction), type, rounding).toDouble();
      };
      CHECK(round(0.49, Rounding::Rint) == low);
      CHECK(round(0.51, Rounding::Rint) == high);
      CHECK(round(0.5, Rounding::Round) == (low < 0 ? low : high));
      CHECK(round(0.99, Rounding::Floor) == low);
      CHECK(round(0.01, Rounding::Ceil) == high);
    }
  }
}

TEST_CASE("saturation, wrapping and rounding to odd") {
  CHECK(codeOf(300.9, ElementType::I8) == 44);
  CHECK(codeOf(-1, ElementType::U8) == 255);
  CHECK(codeOf(INFINITY, ElementType::I8) == 127);
  CHECK(codeOf(1e30, ElementType::I32) == 0);
  CHECK(convert(Scalar::ofInteger(-9), ElementType::I4).integer() == 7);
  CHECK(convert(Scalar::ofInteger(-9), ElementType::I4, {}, Saturation::On).integer() == -8);
  CHECK(codeOf(-INFINITY, ElementType::F16, {}, Saturation::On) == 0xFBFF);
  CHECK(codeOf(NAN, ElementType::F16, {}, Saturation::On) == 0);
  CHECK(codeOf(-NAN, ElementType::F16) == 0x7E00);
  CHECK(codeOf(2048.01, ElementType::F16, Rounding::Odd) == 0x6801);
  CHECK(codeOf(2051.99, ElementType::F16, Rounding::Odd) == 0x6801);
  CHECK((roundToIntegral(Scalar::ofDouble(-0.5), Rounding::Rint) == Scalar::ofDouble(-0.0)));
  CHECK((roundToIntegral(Scalar::ofDouble(-2.5), Rounding::Round) == Scalar::ofDouble(-3)));
}

TEST_CASE("4-bit elements pack with the even one low") {
  std::array<std::byte, 2> bytes{};
  storeElement(bytes.data(), 3, typedScalar(-2, ElementType::I4));
  storeElement(bytes.data(), 2, typedScalar(5, ElementType::I4));
  CHECK(bytes[1] == std::byte{0xE5});
  CHECK(loadElement(bytes.data(), 3, ElementType::I4).integer() == -2);
  CHECK(loadElement(bytes.data(), 0, ElementType::I16).integer() == -0x1B00);
}

TEST_CASE("scalars print briefly") {
  CHECK(toString(typedScalar(0.1, ElementType::F16)) == "0.1");
  CHECK(toString(typedScalar(1.0 / 3, ElementType::F32)) == "0.33333334");
  CHECK(toString(typedScalar(65504, ElementType::F16)) == "65504.0");
  CHECK(toString(typedScalar(1e20, ElementType::F32)) == "1e+20");
  CHECK(toString(typedScalar(1.75, ElementType::E1M2)) == "1.75");
  CHECK(toString(Scalar::ofDouble(-0.0)) == "-0.0");
  CHECK(toString({~uint64_t{0}, ElementType::U64}) == "18446744073709551615");
}

TEST_CASE("scalar arithmetic wraps, rounds and orders zeros") {
  auto half = [](double value) { return typedScalar(value, ElementType::F16); };
  auto byte = [](double value) { return typedScalar(value, ElementType::I8); };
  const Scalar lowest = Scalar::ofInteger(INT64_MIN);
  CHECK((addScalars(byte(100), byte(100)) == byte(-56)));
  CHECK((addScalars(half(2048), half(3)) == half(2052)));
  CHECK(subtractScalars(half(INFINITY), half(INFINITY)).bits == 0x7E00);
  CHECK((divideScalars(byte(-7), byte(2)) == byte(-3)));
  CHECK((divideScalars(lowest, Scalar::ofInteger(-1)) == lowest));
  CHECK((remainderScalars(byte(-7), byte(2)) == byte(-1)));
  CHECK((remainderScalars(half(-5.5), half(2)) == half(-1.5)));
  CHECK(minScalar(half(0), half(-0.0)).bits == 0x8000);
  CHECK(maxScalar(half(-0.0), half(0)).bits == 0);
  CHECK(maxScalar(half(1), half(NAN)).bits == 0x7E00);
  CHECK((sqrtScalar(half(2.25)) == half(1.5)));
}

} // namespace
} // namespace ptovm
