#include "interp/kernels/dispatch.h"
#include "interp/semantics/transfer.h"
#include "tests/unit/support/regions.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

namespace ptovm {
namespace {

constexpr Extent transferShape{64, 128};

TileValue tileLaidOut(Layout layout, ElementType type) {
  return {
      .type = {.element = type, .shape = transferShape, .pitch = transferShape, .layout = layout},
      .address = 32};
}

void checkTransfer(const TileValue &to, const TileValue &from, Rect place, Rect part,
                   std::vector<std::byte> &source) {
  std::vector<std::byte> expected(source.rbegin(), source.rend());
  const std::vector<std::byte> before = expected;
  const MatrixLayout toLayout = to.type.matrixLayout();
  const MatrixLayout fromLayout = from.type.matrixLayout();
  for (int64_t row = 0; row < part.extent.rows; ++row)
    for (int64_t col = 0; col < part.extent.cols; ++col)
      storeElement(expected.data() + to.address, toLayout.offset(place.row + row, place.col + col),
                   loadElement(source.data() + from.address,
                               fromLayout.offset(part.row + row, part.col + col), to.type.element));
  for (SimdTarget target : availableSimdTargets()) {
    const ScopedSimdTarget scope(target);
    std::vector<std::byte> result = before;
    transfer(windowOf(to, place), {result.data()}, windowOf(from, part), {source.data()});
    CAPTURE(target);
    CHECK((result == expected));
  }
}

TEST_CASE("a transfer between any two layouts moves its elements and no others, on every target") {
  std::mt19937 random(1);
  for (ElementType type :
       {ElementType::I4, ElementType::U8, ElementType::U16, ElementType::U32, ElementType::U64}) {
    std::vector<std::byte> source(
        static_cast<size_t>(32 + bytesOf(type, transferShape.rows * transferShape.cols)));
    std::ranges::generate(source, [&] { return static_cast<std::byte>(random()); });
    for (Layout toLayout : test::allLayouts)
      for (Layout fromLayout : test::allLayouts) {
        INFO(bitsOf(type), " bits, from layout ", fromLayout, " to ", toLayout);
        const TileValue to = tileLaidOut(toLayout, type);
        const TileValue from = tileLaidOut(fromLayout, type);
        checkTransfer(to, from, {transferShape}, {transferShape}, source);
        for (Extent extent : {Extent{37, 71}, Extent{1, 40}, Extent{40, 1}})
          checkTransfer(to, from, {extent, 3, 17}, {extent, 16, 5}, source);
      }
  }
}

} // namespace
} // namespace ptovm
