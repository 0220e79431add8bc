#pragma once

#include "interp/state/random.h"
#include "interp/state/region.h"
#include "isa/numeric/layout.h"

#include <array>
#include <set>

namespace ptovm::test {

inline constexpr std::array allLayouts{Layout::ND, Layout::DN, Layout::NZ,
                                       Layout::ZN, Layout::ZZ, Layout::NN};

inline int64_t drawBelow(Random &random, int64_t limit) {
  return static_cast<int64_t>(random.below(static_cast<uint64_t>(limit)));
}

/// Each byte on its own, as an oracle for the arithmetic on regions.
inline std::set<int64_t> bytesIn(const Region &region) {
  std::set<int64_t> bytes;
  region.forEachRun([&](ByteRange run) {
    for (int64_t byte = run.begin; byte < run.end; ++byte)
      bytes.insert(byte);
  });
  return bytes;
}

} // namespace ptovm::test
