// The strided operands of the instructions in lanes.def, as dense blocks for the kernels.
//
// A repeat is 256 bytes of the widest operand, and each element of it is a lane. An operand keeps a
// repeat in blocks of 32 bytes, which lie a block stride apart; repeats lie a repeat stride apart.
// A block here has a row for each repeat and a column for each lane. Only the lanes that are on
// are read from memory, or written to it.
#pragma once

#include "interp/semantics/bounded_field.h"
#include "interp/semantics/library_call.h"
#include "interp/semantics/vector_frame.h"

namespace ptovm {

/// Which pair of `strides=` an operand takes.
enum class StrideSlot : uint8_t { D, A, B };

struct LaneStrides {
  int64_t block = 1;
  int64_t repeat = 0;
};

LaneStrides stridesOf(const Execution &execution, StrideSlot slot, int64_t denseRepeatStride);

/// `count` elements of `type` as one row, from `offset` bytes into a tile, which must be aligned.
Window runOf(const Execution &execution, size_t position, ElementType type, int64_t count,
             int64_t offset = 0, int64_t alignment = vectorBlockBytes);
/// All lanes of `extent.rows` repeats of an operand.
Window laneWindowOf(const Execution &execution, size_t position, StrideSlot slot, Extent extent);

class LaneFrame {
public:
  /// The lanes of a repeat are those of `widest`.
  LaneFrame(Execution &execution, ElementType widest);

  Execution &execution;
  VectorFrame frame;

  /// Of the repeats at hand: all of them, but inside `forEachBatch`.
  Extent extent() const { return {batchRows_, width_}; }
  int64_t firstRepeat() const { return batchFirst_; }
  /// The lanes that are on among them.
  llvm::SmallVector<Rect, 2> active() const;
  bool empty() const { return active_.empty(); }
  void turnAllLanesOn() { active_ = {Rect{extent()}}; }

  /// For an instruction to which a lane's place in its repeat means nothing.
  void flattenIfDense();
  /// Runs `step` on all repeats at once or, where one repeat reads or overwrites what another
  /// wrote, on each in turn. The destination is operand 0.
  void forEachBatch(llvm::ArrayRef<std::pair<size_t, StrideSlot>> sources,
                    llvm::function_ref<void()> step);

  /// The lanes that are off hold `filler`, or zeros.
  BlockIn read(size_t position, StrideSlot slot, AccessKind kind,
               std::optional<Scalar> filler = {});
  /// A source tile, or a number as `type`. Undefined lanes are passed on to the destination.
  BlockIn source(size_t position, StrideSlot slot, ElementType type);
  /// Whether the operand is one element that serves every lane.
  bool isSplat(size_t position, StrideSlot slot) const;

  /// Where to compute the result, which `finish` then writes.
  BlockOut destination();
  void finish(const BlockOut &result);

private:
  Window windowOf(size_t position, StrideSlot slot) const;
  /// Whether the batch is all of its rows, which lie in memory as the kernels want them.
  bool liesInRows(const Window &window) const;
  void complainOfChain(size_t position, StrideSlot slot) const;

  int64_t width_;
  int64_t repeats_ = 0;
  llvm::SmallVector<Rect, 2> active_;
  int64_t batchFirst_ = 0;
  int64_t batchRows_ = 0;
  bool mayWorkInPlace_ = false;
  bool isFlat_ = false;
  llvm::SmallVector<Window, 2> sources_;
};

} // namespace ptovm
