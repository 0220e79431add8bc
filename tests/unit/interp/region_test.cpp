// Regions and windows against sets of single bytes.
#include "interp/state/random.h"
#include "interp/state/window.h"
#include "tests/unit/support/regions.h"

#include <doctest/doctest.h>

#include <set>

namespace ptovm::test {
namespace {

Region drawRegion(Random &random) {
  Region region{drawBelow(random, 64), 1 + drawBelow(random, 6), {}};
  for (int64_t levels = drawBelow(random, 3); levels > 0; --levels)
    region.repeats.push_back({1 + drawBelow(random, 6), 4 * (drawBelow(random, 12) - 2)});
  return region;
}

} // namespace

TEST_CASE("normalising keeps a region's bytes, and two regions overlap only if they share one") {
  Random random(1);
  for (int round = 0; round < 5000; ++round) {
    Region a = drawRegion(random);
    Region b = drawRegion(random);
    const std::set<int64_t> inA = bytesIn(a);
    const std::set<int64_t> inB = bytesIn(b);
    a.normalise();
    b.normalise();
    REQUIRE(bytesIn(a) == inA);
    const ByteRange overlap = a.firstOverlap(b);
    REQUIRE(overlap.empty() ==
            std::ranges::none_of(inA, [&](int64_t byte) { return inB.contains(byte); }));
    REQUIRE((overlap.empty() || (inA.contains(overlap.begin) && inB.contains(overlap.begin))));
  }
}

TEST_CASE("the regions of a window hold exactly its elements, in every layout") {
  Random random(2);
  for (int round = 0; round < 300; ++round) {
    const Extent shape{32, 48};
    const TileValue tile{
        .type = {.element = ElementType::F16,
                 .shape = shape,
                 .pitch = shape,
                 .layout = allLayouts[static_cast<size_t>(round) % allLayouts.size()]}};
    Rect rect{{}, drawBelow(random, shape.rows), drawBelow(random, shape.cols)};
    rect.extent = {1 + drawBelow(random, shape.rows - rect.row),
                   1 + drawBelow(random, shape.cols - rect.col)};
    std::set<int64_t> expected;
    for (int64_t row = 0; row < rect.extent.rows; ++row)
      for (int64_t col = 0; col < rect.extent.cols; ++col) {
        const int64_t byte = 2 * tile.type.matrixLayout().offset(rect.row + row, rect.col + col);
        expected.insert({byte, byte + 1});
      }
    std::set<int64_t> covered;
    for (const Region &region : windowOf(tile, rect).regions())
      covered.merge(bytesIn(region));
    REQUIRE(covered == expected);
  }
}

TEST_CASE("a tile spans its highest element, even where its boxes overlap") {
  for (const Layout layout : allLayouts)
    for (const Extent pitch : {Extent{1, 1}, Extent{3, 40}, Extent{40, 3}, Extent{48, 48}}) {
      const TileType type{.shape = {17, 19}, .pitch = pitch, .layout = layout};
      int64_t highest = 0;
      for (int64_t row = 0; row < type.shape.rows; ++row)
        for (int64_t col = 0; col < type.shape.cols; ++col)
          highest = std::max(highest, type.matrixLayout().offset(row, col));
      CHECK(type.spanBytes() == (highest + 1) * 4);
    }
}

} // namespace ptovm::test
