// Tensors in global memory.
#pragma once

#include "checks.h"

namespace AscendC {

enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE,
  CACHE_MODE_NORMAL,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode : uint8_t { READ = 1, WRITE, RW };

template <typename T>
class GlobalTensor {
public:
  using PrimType = T;

  PTOVM_INLINE void SetGlobalBuffer(T *buffer, uint64_t bufferSize = 0) {
    start_ = buffer;
    size_ = bufferSize;
  }
  PTOVM_INLINE T *GetPhyAddr(uint64_t offset = 0) const {
    return start_ + (ptovm_asc::elementBits<T> == 4 ? offset / 2 : offset);
  }
  PTOVM_INLINE uint64_t GetSize() const { return size_; }

  PTOVM_INLINE GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest;
    rest.SetGlobalBuffer(GetPhyAddr(offset), size_ - offset);
    return rest;
  }
  template <typename U>
  PTOVM_INLINE GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> same;
    same.SetGlobalBuffer((U *)start_,
                         size_ * ptovm_asc::elementBits<T> / ptovm_asc::elementBits<U>);
    return same;
  }

  PTOVM_INLINE T GetValue(uint64_t offset) const {
    ptovm_asc::issue("scalar_use", start_);
    return start_[offset];
  }
  PTOVM_INLINE void SetValue(uint64_t offset, T value) const { start_[offset] = value; }
  PTOVM_INLINE T &operator()(uint64_t offset) const {
    ptovm_asc::issue("scalar_use.write", start_);
    return start_[offset];
  }

  /// L2 is coherent, so the hint changes no value.
  template <CacheRwMode = CacheRwMode::RW>
  PTOVM_INLINE void SetL2CacheHint(CacheMode mode) {}

private:
  T *start_ = nullptr;
  uint64_t size_ = 0;
};

} // namespace AscendC

namespace ptovm_asc {

template <typename T>
PTOVM_INLINE const char *startOf(const GlobalTensor<T> &tensor) {
  insist(tensor.GetPhyAddr() != nullptr,
         __ptovm_about(__ptovm_name(&tensor),
                       "the GlobalTensor @ has no address; call its SetGlobalBuffer first"));
  return (const char *)tensor.GetPhyAddr();
}

} // namespace ptovm_asc
