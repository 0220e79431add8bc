#pragma once

#include <atomic>
#include <utility>

namespace ptovm {

/// A value that copies share until one of them changes it, which makes snapshots cheap. Copies may
/// live on different threads.
template <typename T>
class Shared {
public:
  Shared() : Shared(T{}) {}
  explicit Shared(T value) : box_(new Box{std::move(value)}) {}
  template <typename... Arguments>
  explicit Shared(std::in_place_t /*tag*/, Arguments &&...arguments)
      : box_(new Box{T(std::forward<Arguments>(arguments)...)}) {}
  Shared(const Shared &other) : box_(other.box_) {
    box_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Shared(Shared &&other) noexcept : box_(std::exchange(other.box_, nullptr)) {}
  Shared &operator=(Shared other) noexcept {
    std::swap(box_, other.box_);
    return *this;
  }
  ~Shared() {
    if (box_ && box_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
      delete box_;
  }

  const T &operator*() const { return box_->value; }
  const T *operator->() const { return &box_->value; }

  T &edit() {
    // `std::shared_ptr::use_count` would not order this write after another thread's last read.
    if (box_->owners.load(std::memory_order_acquire) != 1)
      *this = Shared(std::in_place, box_->value);
    return box_->value;
  }

private:
  struct Box {
    T value;
    std::atomic<unsigned> owners = 1;
  };
  Box *box_;
};

} // namespace ptovm
