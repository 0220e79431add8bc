// Holds the vector code of every target that this host can run to the scalar definitions.
#include "interp/kernels/conversion.h"
#include "interp/kernels/row_kernels.h"
#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace ptovm {
namespace {

constexpr ElementType rowKernelTypes[] = {ElementType::I8,  ElementType::U8,   ElementType::I16,
                                          ElementType::U16, ElementType::I32,  ElementType::U32,
                                          ElementType::F16, ElementType::BF16, ElementType::F32};

/// A block with a gap after each row, which no kernel may touch.
class GappedBlock {
public:
  GappedBlock(ElementType type, Extent extent, int64_t gap = 8)
      : bytes_(static_cast<size_t>(extent.rows * (bytesOf(type, extent.cols) + gap)),
               std::byte{0xA5}),
        block{bytes_.data(), bytesOf(type, extent.cols) + gap, type, extent} {}
  GappedBlock(const GappedBlock &) = delete;
  GappedBlock &operator=(const GappedBlock &) = delete;

  void fill(llvm::function_ref<Scalar(int64_t, int64_t)> element) const {
    for (int64_t row = 0; row < block.extent.rows; ++row)
      for (int64_t col = 0; col < block.extent.cols; ++col)
        block.set(row, col, element(row, col));
  }
  BlockIn in() const { return block; }

  /// Runs `compute` on each target, and names those that do not give this block's bytes.
  std::string targetsThatDiffer(llvm::function_ref<void(const BlockOut &)> compute) const {
    std::string names;
    for (SimdTarget target : availableSimdTargets()) {
      const ScopedSimdTarget scope(target);
      const GappedBlock actual(block.type, block.extent,
                               block.pitch - bytesOf(block.type, block.extent.cols));
      compute(actual.block);
      if (actual.bytes_ != bytes_)
        names.append(" ").append(wordAt(simdTargetWords, indexOf(target)));
    }
    return names;
  }

private:
  std::vector<std::byte> bytes_;

public:
  const BlockOut block;
};

/// A mix of edge values, small numbers, ties and arbitrary bits.
Scalar drawElement(std::mt19937_64 &random, ElementType type) {
  constexpr double edges[] = {0.0,    -0.0,    1,      -1,       0.5,      -2.5,      31,   32,
                              65504,  65520,   448,    464,      0x1p-24,  0x1p-25,   88.7, -103.9,
                              0x1p31, -0x1p31, 0x1p40, 0x1p-149, HUGE_VAL, -HUGE_VAL, NAN};
  const uint64_t draw = random();
  const uint64_t cleared = (draw >> 8) % bitsOf(type);
  switch (draw % 4) {
  case 0:
    return convert(Scalar::ofDouble(edges[(draw >> 8) % std::size(edges)]), type);
  case 1:
    return convert(Scalar::ofDouble(static_cast<double>(static_cast<int16_t>(draw >> 16)) / 256),
                   type);
  case 2:
    return Scalar::fromBits(random() >> cleared << cleared, type);
  default:
    return Scalar::fromBits(random(), type);
  }
}

void fillRandomly(const GappedBlock &block, uint64_t seed) {
  std::mt19937_64 random(seed);
  block.fill([&](int64_t, int64_t) { return drawElement(random, block.block.type); });
}

void expectMapMatches(MapOp op, const BlockIn &a, const BlockIn &b, const BlockIn &c, Extent extent,
                      int64_t gap) {
  const GappedBlock expected(a.type, extent, gap);
  expected.fill([&](int64_t row, int64_t col) {
    return evaluate(op, a.at(row, col), b.at(row, col), c.at(row, col));
  });
  INFO("operation ", indexOf(op), " on ", nameOf(a.type).str(), ", ", extent.cols, " columns");
  CHECK(expected.targetsThatDiffer([&](const BlockOut &out) { mapBlock(op, out, a, b, c); }) == "");
}

void expectConversionMatches(const GappedBlock &source, ElementType to, Rounding rounding,
                             Saturation saturation) {
  const BlockIn in = source.in();
  const GappedBlock expected(to, source.block.extent);
  expected.fill(
      [&](int64_t row, int64_t col) { return convert(in.at(row, col), to, rounding, saturation); });
  INFO(nameOf(in.type).str(), " to ", nameOf(to).str(), ", rounding ", indexOf(rounding),
       ", saturation ", indexOf(saturation));
  CHECK(expected.targetsThatDiffer(
            [&](const BlockOut &out) { convertBlock(out, in, rounding, saturation); }) == "");
}

/// The distance from `exact` in units of the last place of an f32 near it.
double ulpsFrom(double exact, Scalar value) {
  return std::abs(value.toDouble() - exact) /
         std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
}

TEST_CASE("every target maps elements as the scalar definition does") {
  struct Shape {
    Extent extent;
    int64_t gap;
  };
  for (ElementType type : rowKernelTypes)
    for (const auto [extent, gap] : {Shape{{40, 53}, 8}, Shape{{37, 1}, 8}, Shape{{9, 7}, 0}}) {
      const GappedBlock a(type, extent, gap), b(type, extent, gap), c(type, extent, gap);
      fillRandomly(a, 1);
      fillRandomly(b, 2);
      fillRandomly(c, 3);
      const BlockIn constant = c.in().firstColumnEverywhere().firstRowEverywhere();
      for (MapOp op : IdRange(MapOp{indexOf(MapOp::MulAdd) + 1})) {
        if (!mapKernels().findMap(op, type))
          continue;
        expectMapMatches(op, a.in(), b.in(), c.in(), extent, gap);
        expectMapMatches(op, a.in().firstColumnEverywhere(), b.in().firstRowEverywhere(), constant,
                         extent, gap);
      }
    }
}

TEST_CASE("every target rounds an f16 multiply-add once") {
  // The product 1 + 2^-11 lies halfway between two f16 values, and the addend breaks the tie.
  const uint16_t codes[] = {0x3E00, 0x3956, 0x0001};
  const auto operand = [&](size_t index) {
    return BlockIn{reinterpret_cast<const std::byte *>(codes + index), 0, ElementType::F16, true};
  };
  const GappedBlock expected(ElementType::F16, {1, 16});
  expected.fill([](int64_t, int64_t) { return Scalar{0x3C01, ElementType::F16}; });
  CHECK(expected.targetsThatDiffer([&](const BlockOut &out) {
    mapBlock(MapOp::MulAdd, out, operand(0), operand(1), operand(2));
  }) == "");
}

TEST_CASE("every target reduces pairs as the scalar definition does") {
  for (ElementType type : rowKernelTypes)
    for (MapOp op : {MapOp::Add, MapOp::Min, MapOp::Max}) {
      const GappedBlock source(type, {20, 74}), expected(type, {20, 37});
      fillRandomly(source, 4);
      expected.fill([&](int64_t row, int64_t col) {
        return evaluate(op, source.in().at(row, 2 * col), source.in().at(row, 2 * col + 1));
      });
      CHECK(expected.targetsThatDiffer(
                [&](const BlockOut &out) { reducePairs(op, out, source.in()); }) == "");
    }
}

TEST_CASE("every target converts 32-bit values as the scalar definition does, in every mode") {
  for (ElementType from : {ElementType::F32, ElementType::I32}) {
    const GappedBlock source(from, {2, 2102});
    fillRandomly(source, 5);
    for (Rounding rounding : IdRange(Rounding{indexOf(Rounding::Odd) + 1}))
      for (ElementType to : IdRange(ElementType::HiF8))
        for (Saturation saturation : {Saturation::On, Saturation::Off})
          expectConversionMatches(source, to, rounding, saturation);
  }
}

TEST_CASE(
    "every target converts every 4-bit, 8-bit and 16-bit value as the scalar definition does") {
  for (ElementType from : IdRange(ElementType{elementTypeCount})) {
    if (bitsOf(from) > 16)
      continue;
    const GappedBlock source(from, {bitsOf(from) == 16 ? 256 : 1, 256});
    source.fill([&](int64_t row, int64_t col) {
      return Scalar::fromBits(static_cast<uint64_t>(row * 256 + col), from);
    });
    for (ElementType to : {ElementType::F32, ElementType::F16, ElementType::BF16, ElementType::I8})
      expectConversionMatches(source, to, Rounding::Rint, Saturation::Off);
    expectConversionMatches(source, ElementType::I32, Rounding::Round, Saturation::On);
  }
}

TEST_CASE("every target rounds f32 to whole numbers as the scalar definition does") {
  const GappedBlock source(ElementType::F32, {20, 53});
  fillRandomly(source, 6);
  for (Rounding rounding : IdRange(Rounding::Odd)) {
    const GappedBlock expected(ElementType::F32, source.block.extent);
    expected.fill([&](int64_t row, int64_t col) {
      return roundToIntegral(source.in().at(row, col), rounding);
    });
    CHECK(expected.targetsThatDiffer([&](const BlockOut &out) {
      roundBlockToIntegral(out, source.in(), rounding);
    }) == "");
  }
}

TEST_CASE("exp and log are within 1 ulp of the host's double-precision functions") {
  double worstExp = 0;
  double worstLog = 0;
  for (uint64_t bits = 1; bits < 0xFF800000; bits += 20011) {
    const Scalar x{bits, ElementType::F32};
    const double value = x.toDouble();
    if (value > -110 && value < 88.7)
      worstExp = std::max(worstExp, ulpsFrom(std::exp(value), evaluate(MapOp::Exp, x)));
    if (value > 0 && std::isfinite(value))
      worstLog = std::max(worstLog, ulpsFrom(std::log(value), evaluate(MapOp::Log, x)));
  }
  CHECK(worstExp < 1);
  CHECK(worstLog < 1);
}

TEST_CASE("powers are within 1 ulp of the host's double-precision function") {
  std::mt19937_64 random(7);
  double worst = 0;
  for (int sample = 0; sample < 20000; ++sample) {
    const Scalar base{random() % 0x7F7FFFFF + 1, ElementType::F32};
    const double wanted = static_cast<double>(random() % 25000) / 100 - 125;
    const Scalar exponent =
        convert(Scalar::ofDouble(wanted / std::log2(base.toDouble())), base.type);
    worst = std::max(worst, ulpsFrom(std::pow(base.toDouble(), exponent.toDouble()),
                                     evaluate(MapOp::Power, base, exponent)));
  }
  CHECK(worst < 1);
}

} // namespace
} // namespace ptovm
