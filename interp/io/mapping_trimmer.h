// Keeps a very large mapped file from staying resident. The host maps many pages around each one
// that is read, so a few columns of a weight matrix would otherwise bring in all of it.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

#include <mutex>
#include <vector>

namespace ptovm {

class MappingTrimmer {
public:
  /// `contents` must outlive it.
  explicit MappingTrimmer(const llvm::MemoryBuffer &contents);

  bool isLarge() const { return !isTouched_.empty(); }
  /// May unmap what was read before. That stays readable, at the cost of a page fault.
  void noteRead(size_t offset) const;

private:
  const llvm::MemoryBuffer &contents_;
  mutable std::mutex mutex_;
  mutable std::vector<bool> isTouched_; ///< For each stretch, since the last trim.
  mutable size_t stretchesTouched_ = 0;
};

} // namespace ptovm
