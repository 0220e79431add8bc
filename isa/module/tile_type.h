// What is fixed about a tile. Its address and valid region are state of the core.
#pragma once

#include "isa/numeric/layout.h"
#include "isa/numeric/scalar.h"
#include "isa/table/profile.h"

namespace ptovm {

enum class PadKind : uint8_t { Null, Zero, Max, Min, Custom };
inline constexpr llvm::StringLiteral padKindWords = "null zero max min";

/// Whether a boxed tile's lines of boxes follow each other as its valid region needs, and not as
/// its shape does. `RowPlusOne` leaves one spare row between them.
enum class Compaction : uint8_t { Null, Normal, RowPlusOne };
inline constexpr llvm::StringLiteral compactionWords = "null normal row_plus_one";

struct TileType {
  Space space = Space::Vec;
  ElementType element = ElementType::F32;
  Extent shape;
  /// The shape that addressing uses: `shape`, or for a window (`within=`) its parent's.
  Extent pitch;
  Layout layout = Layout::ND;
  int64_t fractalBytes = 512;
  PadKind pad = PadKind::Null;
  uint64_t customPad = 0;
  Compaction compaction = Compaction::Null;

  Extent box() const { return boxOf(layout, element, fractalBytes); }
  MatrixLayout matrixLayout() const { return layOut(layout, pitch, box()); }
  /// From the first byte of the tile to just past its last.
  int64_t spanBytes() const;
  /// Empty for `PadKind::Null`.
  std::optional<Scalar> padValue() const;

  bool operator==(const TileType &) const = default;
};

/// A tile with the usual layout and fractal size of its buffer on this profile.
TileType usualTileType(const Profile &profile, Space space, ElementType element, Extent shape);

} // namespace ptovm
