// Cuts a transfer into the chunks that a staging tile can hold, and pipelines them through it.
#pragma once

#include "interp/engine/issue/issue.h"

namespace ptovm {

/// The tensor without its dimensions of extent 1, and with at least two for `staging`'s rows and
/// columns.
TensorValue asMatrices(TensorValue tensor, const TileValue &staging);

/// Throws a fault unless two results of `asMatrices` have one shape.
void requireSameShape(const TensorValue &a, const TensorValue &b);

/// Chunks slide over the last two dimensions, columns first, for each index of the others.
class Chunking {
public:
  Chunking(const TensorValue &tensor, const TileValue &staging);

  int64_t count() const { return count_; }
  /// Chunk `index` of any tensor with the same shape.
  TensorValue cut(const TensorValue &tensor, int64_t index) const;

private:
  Extent step_;
  Extent blocks_;
  int64_t count_ = 0;
  bool fitsAtOnce_ = false;
};

/// Complains, in the instruction's first round, if a card would not shrink the tile to a chunk.
void judgeStagingWidth(const Issue &issue, const TensorValue &tensor, const TileValue &staging);

struct Chunk {
  TensorValue source;
  llvm::SmallVector<TensorValue, 1> destinations;
};

/// The staging tile with the valid shape of a chunk.
TileValue holding(TileValue staging, const TensorValue &chunk);

/// The instruction's staging tiles from `first` on. Throws a fault if two overlap, or if a valid
/// region is empty.
llvm::SmallVector<TileValue, 3> stagingTiles(const Issue &issue, size_t first);

/// Plans the steps of the chunk at the cursor, through one tile or by ping-pong through two.
void planChunk(Issue &issue, llvm::ArrayRef<TileValue> tiles, int64_t count,
               llvm::function_ref<Chunk(int64_t)> chunkAt, bool adds);

} // namespace ptovm
