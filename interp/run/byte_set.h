// A growing set of a tensor's bytes, as a bitmap for each page that has any. Copies share the pages
// that neither changes.
#pragma once

#include "interp/state/region.h"
#include "interp/state/shared.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>

namespace ptovm {

class ByteSet {
public:
  void insert(const Region &region);
  /// The first stretch of `region` that the set lacks, or an empty range.
  ByteRange firstMissing(const Region &region) const;
  int64_t size() const;

private:
  llvm::DenseMap<int64_t, Shared<llvm::BitVector>> pages_;
};

} // namespace ptovm
