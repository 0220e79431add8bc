#pragma once

#include <llvm/Support/raw_ostream.h>

#include <functional>

namespace ptovm {

/// Passes on at most `mostBytes`. The first write that does not fit is dropped, as is all after it.
class BoundedStream final : public llvm::raw_ostream {
public:
  BoundedStream(llvm::raw_ostream &out, uint64_t mostBytes)
      : raw_ostream(/*unbuffered=*/true), out_(out), mostBytes_(mostBytes) {}

  bool hasOverflowed() const { return offered_ > mostBytes_; }

  /// Called for each write that is dropped.
  std::function<void()> onOverflow;

private:
  void write_impl(const char *bytes, size_t size) override {
    offered_ += size;
    if (!hasOverflowed())
      out_.write(bytes, size);
    else if (onOverflow)
      onOverflow();
  }
  uint64_t current_pos() const override { return offered_; }

  llvm::raw_ostream &out_;
  uint64_t mostBytes_;
  uint64_t offered_ = 0;
};

} // namespace ptovm
