// The GM of all ranks, in pages that come into being when they are first written.
#pragma once

#include "interp/state/address.h"
#include "interp/state/memory_budget.h"
#include "interp/state/page.h"
#include "interp/state/pending_work.h"
#include "interp/state/shared.h"
#include "isa/module/module.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace ptovm {

/// A card maps at least whole pages of this size, so a load that goes no further seldom faults.
inline constexpr int64_t maxOverrunBytes = 4096;

/// Each gives some bytes from `offset`, usually to the end of their page, until the next call.
class GmPages {
public:
  virtual llvm::ArrayRef<std::byte> readable(Buffer buffer, int64_t offset) const = 0;
  virtual llvm::MutableArrayRef<std::byte> writable(Buffer buffer, int64_t offset) = 0;

protected:
  ~GmPages() = default;
};

/// Whatever reaches its bytes first waits for the pending work on them.
class GlobalMemory final : public GmPages {
public:
  /// Makes room for the module's tensors that it does not hold yet.
  void declare(const Module &module);
  /// Replaces a tensor's initial contents. Only before the run.
  void setSource(RankId rank, GlobalId id, std::shared_ptr<const TensorSource> source);
  /// A tensor as it is now, which can be the source of another run. No bytes are copied.
  std::shared_ptr<const TensorSource> contentsOf(Buffer buffer) const;
  /// Whether anything has been written to a tensor.
  bool isWritten(Buffer buffer) const { return !tensorAt(buffer).pages.empty(); }
  /// Whether a tensor starts as `undef`, with no other source in its place.
  bool startsUndefined(Buffer buffer) const;
  /// Makes a tensor one that a host has allocated. Only before the run, and before `setSource`.
  void markAllocated(Buffer buffer) { editTensor(buffer).allocated = true; }
  /// Whether a load may run on past a tensor's end, by up to `maxOverrunBytes`.
  bool isAllocated(Buffer buffer) const { return holds(buffer) && tensorAt(buffer).allocated; }
  /// Each page is charged to it when it is first written. The cores draw on it too.
  MemoryBudget &budget() { return budget_; }
  const MemoryBudget &budget() const { return budget_; }

  bool holds(Buffer buffer) const;
  int64_t sizeOf(Buffer buffer) const;
  /// Whether the range is inside the tensor, after growing one that is growable.
  bool cover(Buffer buffer, ByteRange range);

  /// These may pass the tensor's end by less than a cache line.
  void read(GmAddress address, llvm::MutableArrayRef<std::byte> bytes) const;
  void write(GmAddress address, llvm::ArrayRef<std::byte> bytes);
  Scalar load(GmAddress address, ElementType type) const;
  void store(GmAddress address, Scalar value);

  llvm::ArrayRef<std::byte> readable(Buffer buffer, int64_t offset) const override;
  llvm::MutableArrayRef<std::byte> writable(Buffer buffer, int64_t offset) override;

  PendingLink &pending() { return pending_; }
  const PendingLink &pending() const { return pending_; }
  // For lending pages to pending work. These wait for nothing.
  const InitialPages &initialPagesOf(Buffer buffer) const { return *tensorAt(buffer).initial; }
  /// Null if it has not been written.
  const Page *findPage(Buffer buffer, int64_t number) const;
  /// Makes the page exist, and be this copy's own.
  Page &claimPage(Buffer buffer, int64_t number);

  /// Covers only pages that differ from their source, so equal contents give equal digests.
  void hash(Hasher &hasher) const;

private:
  struct Tensor {
    int64_t bytes = 0;
    bool growable = false;
    bool undefined = false;
    bool allocated = false;
    std::shared_ptr<const InitialPages> initial;
    llvm::DenseMap<int64_t, Shared<Page>> pages{0};
  };

  const Tensor &tensorAt(Buffer buffer) const;
  Tensor &editTensor(Buffer buffer);

  void awaitPage(Buffer buffer, int64_t offset, bool writes) const;

  PendingLink pending_; ///< First, so that a copy waits before it takes the rest.
  PageArena arena_;
  uint32_t ranks_ = 0;
  std::vector<Shared<Tensor>> tensors_; ///< All ranks of the first tensor, then of the next.
  MemoryBudget budget_;
};

/// Throws an `out-of-bounds` fault unless `memory` covers the range.
void requireInside(const Module &module, GlobalMemory &memory, Buffer buffer, ByteRange range);

} // namespace ptovm
