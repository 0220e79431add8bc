// Exact sets of bytes, and what an instruction did to them.
#pragma once

#include "interp/state/address.h"
#include "isa/numeric/element_type.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace ptovm {

struct Repeat {
  int64_t count = 1;
  int64_t stride = 0;

  bool operator==(const Repeat &) const = default;
};

/// From the first byte of the first run to the end of the last.
inline int64_t lengthOf(int64_t runBytes, llvm::ArrayRef<Repeat> repeats) {
  for (const Repeat &repeat : repeats)
    runBytes += (repeat.count - 1) * repeat.stride;
  return runBytes;
}

/// Runs of `runBytes` at `base + i * repeats[0].stride + j * repeats[1].stride + ...`.
struct Region {
  int64_t base = 0;
  int64_t runBytes = 0;
  /// After `normalise`: counts above 1, and strides above `runBytes` in ascending order.
  llvm::SmallVector<Repeat, 2> repeats;

  static Region of(ByteRange range) { return {range.begin, range.size(), {}}; }

  /// Merges what is contiguous, so a dense block is one run however it was described.
  void normalise();
  ByteRange bounds() const { return {base, base + lengthOf(runBytes, repeats)}; }
  int64_t byteCount() const;
  void forEachRun(llvm::function_ref<void(ByteRange)> visit) const;
  /// The bounds of some bytes that both hold, or an empty range. Exact, also for interleaved runs.
  ByteRange firstOverlap(const Region &other) const;

  bool operator==(const Region &) const = default;
};

} // namespace ptovm
