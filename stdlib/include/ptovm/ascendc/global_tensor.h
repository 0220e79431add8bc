// Tensors in global memory.
#pragma once

#include "checks.h"

namespace ptovm_asc {

/// It folds to false in a kernel that gives no hint, whose copies then need no test.
inline bool hasL2Hints;

} // namespace ptovm_asc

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
    rest.bypassedUses_ = bypassedUses_;
    return rest;
  }
  template <typename U>
  PTOVM_INLINE GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> same;
    same.SetGlobalBuffer((U *)start_,
                         size_ * ptovm_asc::elementBits<T> / ptovm_asc::elementBits<U>);
    same.bypassedUses_ = bypassedUses_;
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

  /// L2 is coherent, so the hint changes only the time.
  template <CacheRwMode Uses = CacheRwMode::RW>
  PTOVM_INLINE void SetL2CacheHint(CacheMode mode) {
    ptovm_asc::hasL2Hints = true;
    bypassedUses_ = mode == CacheMode::CACHE_MODE_DISABLE ? static_cast<uint8_t>(Uses) : 0;
  }
  PTOVM_INLINE bool bypassesL2(CacheRwMode use) const {
    return ptovm_asc::hasL2Hints && (bypassedUses_ & static_cast<uint8_t>(use)) != 0;
  }

private:
  template <typename>
  friend class GlobalTensor;

  T *start_ = nullptr;
  uint64_t size_ = 0;
  uint8_t bypassedUses_ = 0;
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

/// The end of a copy that lies in GM.
struct GmEnd {
  const char *start;
  bool bypassesL2;

  PTOVM_INLINE GmEnd operator+(long bytes) const { return {start + bytes, bypassesL2}; }
  PTOVM_INLINE Operand asOperand() const { return operand(start); }
};

template <typename T>
PTOVM_INLINE GmEnd sourceIn(const GlobalTensor<T> &tensor) {
  return {startOf(tensor), tensor.bypassesL2(AscendC::CacheRwMode::READ)};
}
template <typename T>
PTOVM_INLINE GmEnd targetIn(const GlobalTensor<T> &tensor) {
  return {startOf(tensor), tensor.bypassesL2(AscendC::CacheRwMode::WRITE)};
}

/// A copy, with the L2 hint of its end in GM if it has one.
template <typename To, typename From, typename... Rest>
PTOVM_INLINE void issueCopy(const char *mnemonic, const To &to, const From &from,
                            const Rest &...rest) {
  if constexpr (isOneOf<To, GmEnd>)
    issue(mnemonic, to, from, rest..., l2Option(to.bypassesL2));
  else if constexpr (isOneOf<From, GmEnd>)
    issue(mnemonic, to, from, rest..., l2Option(from.bypassesL2));
  else
    issue(mnemonic, to, from, rest...);
}

} // namespace ptovm_asc
