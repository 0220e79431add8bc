// Lists of tensors.
#pragma once

#include "global_tensor.h"

namespace AscendC {

template <typename T>
class TensorDesc {
public:
  PTOVM_INLINE void SetShapeAddr(uint64_t *shape) { shape_ = shape; }
  PTOVM_INLINE uint64_t GetDim() const { return dimensions_; }
  PTOVM_INLINE uint64_t GetIndex() const { return index_; }
  PTOVM_INLINE uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  PTOVM_INLINE T *GetDataPtr() const { return data_; }
  /// The vendor's gives it the size in bytes.
  PTOVM_INLINE GlobalTensor<T> GetDataObj() const {
    uint64_t bytes = sizeof(T);
    for (uint32_t axis = 0; axis < dimensions_; ++axis)
      bytes *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

private:
  friend class ListTensorDesc;

  uint32_t dimensions_ = 0, index_ = 0;
  uint64_t *shape_ = nullptr;
  T *data_ = nullptr;
};

/// The list is words of 64 bits: the byte offset of its addresses, and then for each tensor a
/// header and its extents. A header has the count of dimensions in its low half.
class ListTensorDesc {
public:
  ListTensorDesc() = default;
  PTOVM_INLINE ListTensorDesc(void *data, uint32_t length = 0, uint32_t shapeSize = 0) {
    Init(data);
  }
  PTOVM_INLINE void Init(void *data, uint32_t length = 0, uint32_t shapeSize = 0) {
    words_ = static_cast<const uint64_t *>(data);
  }

  /// The high half of the first header is the count, or else that of the last is its index.
  PTOVM_INLINE uint32_t GetSize() const {
    const uint32_t count = words_[1] >> 32;
    return count != 0 ? count : (addresses()[-wordsPerTensor()] >> 32) + 1;
  }
  template <typename T>
  PTOVM_INLINE T *GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T *>(addresses()[index]);
  }
  template <typename T>
  PTOVM_INLINE void GetDesc(TensorDesc<T> &desc, uint32_t index) const {
    desc.dimensions_ = dimensions();
    desc.index_ = index;
    desc.data_ = GetDataPtr<T>(index);
    for (uint32_t axis = 0; axis < desc.dimensions_; ++axis)
      desc.shape_[axis] = words_[2 + index * wordsPerTensor() + axis];
  }

private:
  PTOVM_INLINE const uint64_t *addresses() const { return words_ + words_[0] / sizeof(uint64_t); }
  PTOVM_INLINE uint32_t dimensions() const { return words_[1]; }
  PTOVM_INLINE long wordsPerTensor() const { return 1 + ::max(dimensions(), 1U); }

  const uint64_t *words_ = nullptr;
};

} // namespace AscendC
