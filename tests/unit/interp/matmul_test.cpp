#include "interp/kernels/matmul.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <vector>

namespace ptovm {
namespace {

enum class ProductKind : uint8_t { Floats, Integers, Scaled };

/// Random operands in the kernels' layouts, and their product one element at a time.
class RandomProduct {
public:
  RandomProduct(ProductKind kind, size_t rows, size_t depth, size_t panels)
      : kind_(kind), rows_(rows), depth_(depth), cols_(panels * width), groups_((depth + 31) / 32),
        left_(draw(rows * depth, false)), right_(draw(depth * cols_, false)),
        leftScales_(draw(rows * groups_, true)), rightScales_(draw(groups_ * cols_, true)) {
    for (float value : draw(rows * cols_, false))
      addend_.push_back(kind == ProductKind::Integers ? nearIntegerLimit()
                                                      : std::bit_cast<uint32_t>(value));
  }

  std::vector<uint32_t> byKernel(bool adds) const {
    std::vector<uint32_t> result = addend_;
    auto *bytes = reinterpret_cast<std::byte *>(result.data());
    const auto rowBytes = static_cast<int64_t>(cols_ * 4);
    const MatmulKernels &kernels = matmulKernels();
    const std::array byKind{kernels.multiplyFloats, kernels.multiplyIntegers,
                            kernels.multiplyScaled};
    const size_t step = kind_ == ProductKind::Integers ? 2 : 1;
    const std::vector<uint32_t> left = cellsOf(left_, step, 1);
    const std::vector<uint32_t> right = cellsOf(right_, step, width);
    const std::vector<uint32_t> leftScales = cellsOf(leftScales_, 1, 1);
    const std::vector<uint32_t> rightScales = cellsOf(rightScales_, 1, 1);
    byKind[static_cast<size_t>(kind_)]({static_cast<int64_t>(rows_),
                                        static_cast<int64_t>(depth_ / step),
                                        static_cast<int64_t>(cols_ / width),
                                        left.data(),
                                        right.data(),
                                        {adds ? bytes : nullptr, rowBytes, panelWidth * 4},
                                        {bytes, rowBytes, panelWidth * 4},
                                        leftScales.data(),
                                        rightScales.data()});
    return result;
  }

  std::vector<uint32_t> byDefinition(bool adds) const {
    std::vector<uint32_t> result;
    for (size_t row = 0; row < rows_; ++row)
      for (size_t col = 0; col < cols_; ++col)
        result.push_back(kind_ == ProductKind::Integers ? integerAt(row, col, adds)
                                                        : floatAt(row, col, adds));
    return result;
  }

private:
  static constexpr auto width = static_cast<size_t>(panelWidth);

  /// With two to a cell, each value is paired with the one `distance` after it.
  static std::vector<uint32_t> cellsOf(const std::vector<float> &values, size_t perCell,
                                       size_t distance) {
    auto half = [&](size_t index) {
      return static_cast<uint32_t>(static_cast<int>(values[index])) & 0xFFFF;
    };
    std::vector<uint32_t> cells;
    for (size_t index = 0; index < values.size(); ++index)
      if (perCell == 1)
        cells.push_back(std::bit_cast<uint32_t>(values[index]));
      else if (index / distance % 2 == 0)
        cells.push_back(half(index) | half(index + distance) << 16);
    return cells;
  }

  static float inPanels(const std::vector<float> &values, size_t rows, size_t row, size_t col) {
    return values[(col / width * rows + row) * width + col % width];
  }

  uint32_t integerAt(size_t row, size_t col, bool adds) const {
    int64_t sum = adds ? static_cast<int32_t>(addend_[row * cols_ + col]) : 0;
    for (size_t k = 0; k < depth_; ++k)
      sum += static_cast<int64_t>(left_[row * depth_ + k] * inPanels(right_, depth_, k, col));
    return static_cast<uint32_t>(std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX));
  }

  uint32_t floatAt(size_t row, size_t col, bool adds) const {
    const bool scaled = kind_ == ProductKind::Scaled;
    float sum = 0;
    for (size_t k = 0; k < depth_; ++k)
      sum = std::fma(left_[row * depth_ + k] * (scaled ? leftScales_[row * groups_ + k / 32] : 1),
                     inPanels(right_, depth_, k, col) *
                         (scaled ? inPanels(rightScales_, groups_, k / 32, col) : 1),
                     sum);
    if (adds)
      sum += std::bit_cast<float>(addend_[row * cols_ + col]);
    return std::isnan(sum) ? 0x7FC00000 : std::bit_cast<uint32_t>(sum);
  }

  int upTo(uint32_t limit) { return static_cast<int>(random_() % limit); }
  uint32_t nearIntegerLimit() { return 0x7F000000U + static_cast<uint32_t>(upTo(0x02000000)); }

  float drawOne(bool isScale) {
    if (isScale)
      return std::ldexp(1.0F, upTo(130) - 80);
    if (kind_ == ProductKind::Integers)
      return static_cast<float>(upTo(32) == 0 ? upTo(256) - 128 : 127 - upTo(8));
    if (kind_ == ProductKind::Scaled)
      return std::ldexp(static_cast<float>(upTo(31) - 15), upTo(12) - 9);
    constexpr std::array specials{INFINITY, -INFINITY, -NAN, -0.0F, 0x1p-140F, 0x1p127F};
    if (upTo(2000) == 0)
      return specials[random_() % specials.size()];
    return std::ldexp(static_cast<float>(upTo(1U << 25) - (1 << 24)), upTo(10) - 28);
  }

  std::vector<float> draw(size_t count, bool isScale) {
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return drawOne(isScale); });
    return values;
  }

  std::mt19937 random_{1};
  ProductKind kind_;
  size_t rows_;
  size_t depth_;
  size_t cols_;
  size_t groups_;
  std::vector<float> left_;
  std::vector<float> right_;
  std::vector<float> leftScales_;
  std::vector<float> rightScales_;
  std::vector<uint32_t> addend_;
};

TEST_CASE("every matmul kernel gives the bits of the scalar definition on every target") {
  constexpr std::array<size_t, 3> shapes[] = {{1, 2, 1}, {7, 34, 5}, {13, 96, 9}, {5, 2100, 4}};
  for (ProductKind kind : {ProductKind::Floats, ProductKind::Integers, ProductKind::Scaled})
    for (const auto &shape : shapes)
      for (bool adds : {false, true}) {
        const RandomProduct product(kind, shape[0], shape[1], shape[2]);
        const std::vector<uint32_t> expected = product.byDefinition(adds);
        for (SimdTarget target : availableSimdTargets()) {
          const ScopedSimdTarget scope(target);
          CAPTURE(kind);
          CAPTURE(target);
          CAPTURE(shape[1]);
          CHECK(product.byKernel(adds) == expected);
        }
      }
}

} // namespace
} // namespace ptovm
