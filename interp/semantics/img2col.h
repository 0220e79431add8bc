// The geometry of timg2col that can be latched ahead of it.
#pragma once

#include "interp/state/values.h"
#include "isa/table/attributes.h"

namespace ptovm {

struct FeatureMap {
  int64_t height = 0;
  int64_t width = 0;
  int64_t left = 0;
  int64_t right = 0;
  int64_t top = 0;
  int64_t bottom = 0;

  /// From the options `shape=` and `pads=`. Throws a fault if the register cannot hold them.
  static FeatureMap of(llvm::ArrayRef<Scalar> shape, llvm::ArrayRef<Scalar> margins);
  static FeatureMap fromLatch(int64_t bits);
  int64_t toLatch() const;
};

/// The value of the margins: that of the option `pad=`, else the tile's pad value, else zero.
Scalar marginValue(const TileType &conv, llvm::ArrayRef<Scalar> option);

constexpr bool isManual(FmatrixMode mode) { return mode >= FmatrixMode::ManualA; }

/// `latchA`, or the latch after it if the mode names register B.
Latch latchFor(FmatrixMode mode, Latch latchA);

} // namespace ptovm
