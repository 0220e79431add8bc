// A strided tensor in GM.
#pragma once

#include "elements.h"
#include "shape.h"

namespace pto {

template <typename T>
using remove_gm_t = std::remove_cv_t<T>;

template <typename Element, typename ShapeType, typename StrideType, Layout Kind = Layout::ND>
struct GlobalTensor {
  using Shape = ShapeType;
  using Stride = StrideType;
  using RawDType = std::remove_cv_t<Element>;
  using DType = RawDType;
  static constexpr Layout layout = Kind;
  static constexpr const int64_t (&staticShape)[5] = Shape::staticShape;
  static constexpr const int64_t (&staticStride)[5] = Stride::staticStride;
  static constexpr Shape defaultShape{1, 1, 1, 1, 1};
  static constexpr Stride defaultStride{1, 1, 1, 1, 1};

  PTOVM_INLINE GlobalTensor() {}
  PTOVM_INLINE GlobalTensor(DType *data) : data_(data) {}
  PTOVM_INLINE GlobalTensor(DType *data, const Shape &shape) : data_(data), shape_(shape) {}
  PTOVM_INLINE GlobalTensor(DType *data, const Shape &shape, const Stride &stride)
      : data_(data), shape_(shape), stride_(stride) {}

  PTOVM_INLINE DType *data() const { return data_; }
  PTOVM_INLINE void SetAddr(DType *data) { data_ = data; }

  PTOVM_INLINE int64_t GetShape(int dim) const {
    return dim >= 0 && dim < 5 ? shape_.shape[dim] : -1;
  }
  PTOVM_INLINE int64_t GetStride(int dim) const {
    return dim >= 0 && dim < 5 ? stride_.stride[dim] : -1;
  }

  template <int Dim>
  PTOVM_INLINE static constexpr int64_t GetShape() {
    static_assert(staticShape[Dim] != DYNAMIC, "a dynamic extent is read with GetShape(dim)");
    return Shape::staticShape[Dim];
  }

  template <int Dim>
  PTOVM_INLINE static constexpr int64_t GetStride() {
    static_assert(staticStride[Dim] != DYNAMIC, "a dynamic stride is read with GetStride(dim)");
    return Stride::staticStride[Dim];
  }

  template <int... Dims, typename... Extents>
  PTOVM_INLINE void SetShape(Extents... extents) {
    static_assert(((staticShape[Dims] == DYNAMIC) && ...), "only a DYNAMIC extent can be set");
    ((shape_.shape[Dims] = extents), ...);
  }

  template <int... Dims, typename... Strides>
  PTOVM_INLINE void SetStride(Strides... strides) {
    static_assert(((staticStride[Dims] == DYNAMIC) && ...), "only a DYNAMIC stride can be set");
    ((stride_.stride[Dims] = strides), ...);
  }

  /// Static or dynamic. A static one is a constant even if the tensor is kept in memory.
  template <int Dim>
  PTOVM_INLINE int64_t extent() const {
    constexpr int64_t fixed = Shape::staticShape[Dim];
    return fixed == DYNAMIC ? shape_.shape[Dim] : fixed;
  }

  template <int Dim>
  PTOVM_INLINE int64_t step() const {
    constexpr int64_t fixed = Stride::staticStride[Dim];
    return fixed == DYNAMIC ? stride_.stride[Dim] : fixed;
  }

  /// A view of all five dimensions.
  template <typename As = DType>
  PTOVM_INLINE ptovm_kit::Operand asOperand(const char *layoutWord = usualLayoutWord) const {
    return __ptovm_view(
        __ptovm_name(this), ptovm_kit::elementWord<As>, layoutWord, data_,
        __ptovm_list(extent<0>(), extent<1>(), extent<2>(), extent<3>(), extent<4>()),
        __ptovm_list(step<0>(), step<1>(), step<2>(), step<3>(), step<4>()));
  }

private:
  static constexpr const char *usualLayoutWord = Kind == Layout::DN   ? "dn"
                                                 : Kind == Layout::NZ ? "nz"
                                                                      : "nd";

  DType *data_ = nullptr;
  Shape shape_;
  Stride stride_;
};

template <typename T>
struct is_global : std::false_type {};
template <typename Element, typename ShapeType, typename StrideType, Layout Kind>
struct is_global<GlobalTensor<Element, ShapeType, StrideType, Kind>> : std::true_type {};
template <typename T>
inline constexpr bool is_global_data_v = is_global<T>::value;

} // namespace pto
