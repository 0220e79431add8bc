// Which place of a table each index of a gather or a scatter names.
#pragma once

#include "interp/state/window.h"

namespace ptovm {

/// Where the scalar unit walks the indices, an instruction is several pieces of work. Each has one
/// of these as its operand at `indexedPartPosition`.
enum class IndexedPart : uint8_t {
  Whole,
  Indices,    ///< Reads the index tile.
  Rows,       ///< Moves the rows. A list of the indices stands in for their operand.
  ScalarSide, ///< The scalar unit's accesses to the tile of data, with the same list.
  Staged,     ///< Loads the scratch tensor into the tile.
};
inline constexpr size_t indexedPartPosition = 4;

/// A piece is a row of the tile's valid region, or with `.elem` an element.
class IndexedAccess {
public:
  /// Throws a fault if the table's rows are shorter than the tile's.
  IndexedAccess(const Module &module, const Instruction &instruction,
                llvm::ArrayRef<OperandValue> operands);

  const bool isGather;
  const bool byRows;
  const TileValue &tile;
  const TensorValue &tensor;
  const Window table;

  int64_t count() const { return tile.valid.empty() ? 0 : tile.valid.rows * piecesInRow(); }
  Rect piece(int64_t number) const;
  /// Has an element for each piece. Throws a fault if there are too few.
  Window indices() const;
  /// The part of the table that an index names; empty if the access is to be left out. Throws a
  /// fault if there is none, or if a card would take another.
  std::optional<Rect> placeOf(uint32_t index) const;
  /// Whether a gather clears all of its tile first, rather than each piece that it leaves out.
  bool clearsTile() const;

private:
  int64_t piecesInRow() const { return byRows ? 1 : tile.valid.cols; }
  Extent pieceExtent() const { return {1, byRows ? tile.valid.cols : 1}; }
  void requireSamePlaceOnCard(int64_t index, Rect place) const;
  void requireInLastMatrix(int64_t index) const;

  const Module &module_;
  const Instruction &instruction_;
  const OperandValue &indices_;
  const BadIndexPolicy policy_;
};

} // namespace ptovm
