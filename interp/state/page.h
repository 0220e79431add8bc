// The pages of GM: those that a source gives, and those that the program has written.
#pragma once

#include "interp/state/hasher.h"
#include "interp/state/page_arena.h"
#include "interp/state/tensor_source.h"

#include <llvm/ADT/DenseMap.h>

#include <atomic>
#include <mutex>

namespace ptovm {

inline constexpr int64_t pageBytes = 64 * 1024;

/// A source cut into pages, each made when it is first read. Threads may share it.
class InitialPages {
public:
  /// A null source stands for zeros. A small tensor has one page of `pageSize` bytes.
  InitialPages(std::shared_ptr<const TensorSource> source, int64_t pageSize)
      : source_(std::move(source)), pageSize_(static_cast<size_t>(pageSize)) {}
  InitialPages(const InitialPages &) = delete;
  InitialPages &operator=(const InitialPages &) = delete;
  ~InitialPages();

  const std::shared_ptr<const TensorSource> &source() const { return source_; }
  size_t pageSize() const { return pageSize_; }
  /// Valid until this thread's next call.
  llvm::ArrayRef<std::byte> page(int64_t number) const;
  /// Likewise: some bytes from `offset`, at most to the end of their page.
  llvm::ArrayRef<std::byte> from(int64_t offset) const;
  void produce(int64_t number, std::byte *bytes) const;

private:
  /// Empty if the page would have to be made and there is no room to keep it.
  llvm::ArrayRef<std::byte> keptPage(int64_t number) const;

  std::shared_ptr<const TensorSource> source_;
  size_t pageSize_;
  mutable std::mutex mutex_;
  mutable llvm::DenseMap<int64_t, std::unique_ptr<std::byte[]>> made_;
};

/// It takes its initial bytes when it is first used, on whichever thread that is.
class Page {
public:
  Page(std::shared_ptr<const InitialPages> initial, int64_t number, PageArena &arena);
  Page(const Page &other);

  llvm::ArrayRef<std::byte> bytes() const {
    if (!isFilled_.load(std::memory_order_acquire))
      fill();
    return {bytes_.get(), size_};
  }
  llvm::MutableArrayRef<std::byte> edit();
  /// Zero if the page holds what `initial` gives it. Remembered until the next `edit`.
  Digest changeDigest(const InitialPages &initial, int64_t number) const;

private:
  void fill() const;

  std::shared_ptr<std::byte[]> bytes_;
  size_t size_;
  int64_t number_ = 0;
  mutable std::shared_ptr<const InitialPages> initial_; ///< Until it is filled.
  mutable std::once_flag filling_;
  mutable std::atomic<bool> isFilled_ = true;
  // Threads that share the page may all compute the digest, and get the same one.
  mutable std::atomic<bool> digestKnown_ = false;
  mutable std::atomic<uint64_t> digestLow_ = 0;
  mutable std::atomic<uint64_t> digestHigh_ = 0;
};

} // namespace ptovm
