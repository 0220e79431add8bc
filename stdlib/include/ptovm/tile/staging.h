// How the vendor's library cuts a tensor into chunks, as far as its caller can tell.
#pragma once

#include "recast.h"
#include "transfer_kit.h"

namespace ptovm_kit {

class Chunks {
public:
  /// The tensor passes through `stage` that many times.
  template <typename Global, typename Stage>
  PTOVM_INLINE Chunks(const Global &tensor, const Stage &stage, long times = 1)
      : rows_(tensor.template extent<3>()), cols_(tensor.template extent<4>()),
        matrices_(tensor.template extent<0>() * tensor.template extent<1>() *
                  tensor.template extent<2>()),
        height_(stage.validRows()), width_(stage.validCols()), times_(times) {}

  PTOVM_INLINE bool areSeveral() const {
    return matrices_ * rows_ * cols_ > 0 && (matrices_ * rows_ > height_ || cols_ > width_);
  }

  // A DYNAMIC valid extent stays at that of the last chunk that went through its tile.
  template <typename... Stages>
  PTOVM_INLINE void leaveLastIn(Stages &...stages) const {
    if (areSeveral())
      (leave(count() - 1, stages), ...);
  }

  template <typename Stage>
  PTOVM_INLINE void leaveInTurn(Stage &stage) const {
    leaveLastIn(stage);
  }

  template <typename Stage>
  PTOVM_INLINE void leaveInTurn(Stage &ping, Stage &pong) const {
    if (!areSeveral())
      return;
    leave((count() - 1) & ~1L, ping);
    leave((count() - 2) | 1, pong);
  }

private:
  PTOVM_INLINE long down() const { return unitsIn(rows_, height_); }
  PTOVM_INLINE long across() const { return unitsIn(cols_, width_); }
  PTOVM_INLINE long count() const { return times_ * matrices_ * down() * across(); }

  template <typename Stage>
  PTOVM_INLINE void leave(long chunk, Stage &stage) const {
    if constexpr (Stage::ValidRow == pto::DYNAMIC)
      stage.SetValidRow(lesser(height_, rows_ - chunk / across() % down() * height_));
    if constexpr (Stage::ValidCol == pto::DYNAMIC)
      stage.SetValidCol(lesser(width_, cols_ - chunk % across() * width_));
  }

  long rows_, cols_, matrices_, height_, width_, times_;
};

} // namespace ptovm_kit
