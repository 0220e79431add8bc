// The tiles of one vector instruction as blocks for the kernels. The frame checks that shapes fit
// and that operands overlap only as allowed, and it lends memory for intermediate results.
//
// Declare the outputs, then read the sources, then write. A source that overlaps an output other
// than exactly is read into a copy, so the result is as if all reads came first.
#pragma once

#include "interp/kernels/elementwise.h"
#include "interp/semantics/execution.h"

namespace ptovm {

/// How a source may share bytes with an output without a `tile-overlap`.
enum class Aliasing : uint8_t {
  Never,
  Exact,     ///< The same elements: address, element size and row pitch.
  SameStart, ///< In any way, from the same first byte.
  ExactOnA5, ///< `Never` on the other profiles.
};

/// The same bytes as a row-major tile of another type.
TileValue retyped(const TileValue &tile, ElementType type);
/// All of a tile's storage as one row.
TileValue flattened(const TileValue &tile);

/// A tile of one row as a column.
TileValue asColumn(const TileValue &tile);
/// The valid elements of a column-major or boxed tile in a row-major one, in the order of storage.
TileValue inStorageOrder(const Execution &execution, const TileValue &tile);

class VectorFrame {
public:
  explicit VectorFrame(Execution &execution) : execution(execution) {}
  VectorFrame(const VectorFrame &) = delete;
  VectorFrame &operator=(const VectorFrame &) = delete;
  ~VectorFrame();

  Execution &execution;

  /// Faults unless `tile` has the valid shape `expected`, or the module has loose shapes.
  void requireValid(const TileValue &tile, Extent expected) const;
  /// Likewise, but the valid shape may be larger.
  void requireValidAtLeast(const TileValue &tile, Extent expected) const;
  void requireRoom(const TileValue &tile, Extent extent) const;

  // Each `extent` is a top-left part of the tile, which must have room for it.
  void declareOutput(const TileValue &tile, Extent extent);
  /// For a source that the caller reads itself. True if it must not be read in place.
  bool declareSource(const TileValue &tile, Extent extent, Aliasing aliasing);
  BlockIn read(const TileValue &tile, Extent extent, Aliasing aliasing);
  BlockOut write(const TileValue &tile, Extent extent);

  /// Lives as long as the frame.
  BlockOut temporary(ElementType type, Extent extent);
  BlockIn constant(Scalar value);
  BlockIn constant(int64_t value, ElementType type);
  /// A scalar operand as `type`.
  Scalar scalar(size_t position, ElementType type) const;

  /// Faults if `b`, the second operand of `op`, holds a zero integer divisor or a negative count.
  void requireUsable(MapOp op, const BlockIn &b, Extent extent) const;
  /// `mapBlock`, after `requireUsable`.
  BlockOut map(MapOp op, const BlockOut &out, const BlockIn &a, const BlockIn &b = {},
               const BlockIn &c = {}) const;
  /// A temporary that holds `in` converted, or `in` itself if it has that type.
  BlockIn as(ElementType type, const BlockIn &in, Extent extent);

private:
  struct Area {
    TileId tile;
    int64_t address;
    int64_t rows;
    int64_t rowBytes;
    int64_t pitch;
    unsigned elementBits;

    bool overlaps(const Area &other) const;
  };

  Area areaOf(const TileValue &tile, Extent extent) const;
  void reportOverlap(const Area &first, const Area &second, llvm::StringRef rule) const;

  llvm::SmallVector<Area, 2> outputs_;
  llvm::SmallVector<Area, 4> sources_;
};

} // namespace ptovm
