// The GM of a host program. Each allocation is a tensor of its own size, whose id is in its
// address.
#pragma once

#include "interp/state/global_memory.h"

#include <deque>
#include <map>
#include <set>

namespace ptovm {

/// What is wrong with a request is thrown as a `Fault`.
class Allocations {
public:
  /// The ids before it are those of a kernel's own tensors, and of the host's addresses.
  static constexpr GlobalId firstId{256};

  struct Allocation {
    uint64_t number = 0; ///< From 1, in the order in which they were made.
    size_t size = 0;
    std::shared_ptr<std::byte> bytes;
    bool isBlank = true; ///< No call and no launch has written any of it.

    llvm::MutableArrayRef<std::byte> contents() const { return {bytes.get(), size}; }
  };

  explicit Allocations(uint64_t capacity) : capacity_(capacity) {}

  /// It starts as zeros.
  GmAddress allocate(uint64_t size);
  void free(GmAddress address);
  /// They must lie within one allocation.
  llvm::MutableArrayRef<std::byte> bytesAt(GmAddress address, uint64_t count) const;
  llvm::MutableArrayRef<std::byte> bytesToWrite(GmAddress address, uint64_t count);

  const std::map<GlobalId, Allocation> &live() const { return live_; }
  /// Completes "the pointer ..." for one that is in no allocation, and is empty for any other.
  std::string describeStray(GmAddress address) const;
  uint64_t capacity() const { return capacity_; }
  uint64_t room() const { return capacity_ - used_; }

  /// Takes over what a run has written to the tensors of `live`.
  void keepWrites(const GlobalMemory &memory);

private:
  const Allocation &allocationAt(GmAddress address) const;

  uint64_t capacity_;
  uint64_t used_ = 0;
  uint64_t made_ = 0;
  std::map<GlobalId, Allocation> live_;
  /// A freed id rests for a while, so that a dangling pointer is caught. Then the lowest is used
  /// first, since a launch declares a tensor for each id up to the highest.
  std::deque<GlobalId> resting_;
  std::set<GlobalId> reusable_;
  GlobalId unused_ = firstId;
};

} // namespace ptovm
