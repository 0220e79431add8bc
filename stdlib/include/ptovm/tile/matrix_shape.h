// The five extents and strides of a matrix in each layout of GM.
#pragma once

#include "enums.h"
#include "shape.h"

namespace ptovm_kit {

/// A number of a type's shape: arithmetic on DYNAMIC gives DYNAMIC.
struct StaticExtent {
  int64_t value;

  constexpr StaticExtent(int64_t known) : value(known) {}
  friend constexpr StaticExtent operator*(StaticExtent a, StaticExtent b) {
    return a.value == pto::DYNAMIC || b.value == pto::DYNAMIC ? pto::DYNAMIC : a.value * b.value;
  }
  friend constexpr StaticExtent operator/(StaticExtent a, int64_t b) {
    return a.value == pto::DYNAMIC ? pto::DYNAMIC : a.value / b;
  }
};

template <typename Number>
struct Five {
  Number at[5];
};

template <typename T, pto::Layout Kind, typename Number>
PTOVM_INLINE constexpr Five<Number> matrixExtents(Number rows, Number cols) {
  using pto::Layout;
  constexpr int64_t boxCols = pto::C0_SIZE_BYTE / sizeof(T);
  if constexpr (Kind == Layout::NZ)
    return {{1, cols / boxCols, rows / 16, 16, boxCols}};
  else if constexpr (Kind == Layout::MX_A_ND)
    return {{1, 1, rows, cols / 2, 2}};
  else if constexpr (Kind == Layout::MX_A_DN)
    return {{1, 1, cols / 2, rows, 2}};
  else if constexpr (Kind == Layout::MX_A_ZZ)
    return {{1, rows / 16, cols / 2, 16, 2}};
  else if constexpr (Kind == Layout::MX_B_ND)
    return {{1, 1, rows / 2, cols, 2}};
  else if constexpr (Kind == Layout::MX_B_DN)
    return {{1, 1, cols, rows / 2, 2}};
  else if constexpr (Kind == Layout::MX_B_NN)
    return {{1, cols / 16, rows / 2, 16, 2}};
  else if constexpr (Kind == Layout::HIF4_A_ZZ)
    return {{1, rows / 16, cols, 16, 4}};
  else if constexpr (Kind == Layout::HIF4_B_NN)
    return {{1, cols / 16, rows, 16, 4}};
  else {
    static_assert(Kind == Layout::ND || Kind == Layout::DN, "this layout is not one of a matrix");
    return {{1, 1, 1, rows, cols}};
  }
}

template <typename T, pto::Layout Kind, typename Number>
PTOVM_INLINE constexpr Five<Number> matrixStrides(Number rows, Number cols) {
  using pto::Layout;
  constexpr int64_t boxCols = pto::C0_SIZE_BYTE / sizeof(T);
  const Number all = rows * cols;
  if constexpr (Kind == Layout::NZ)
    return {{all, rows * boxCols, 16 * boxCols, boxCols, 1}};
  else if constexpr (Kind == Layout::MX_A_ND)
    return {{all, all, cols, 2, 1}};
  else if constexpr (Kind == Layout::MX_A_DN)
    return {{all, all, rows * 2, 2, 1}};
  else if constexpr (Kind == Layout::MX_A_ZZ)
    return {{all, cols * 16, 32, 2, 1}};
  else if constexpr (Kind == Layout::MX_B_ND)
    return {{all, all, cols * 2, 2, 1}};
  else if constexpr (Kind == Layout::MX_B_DN)
    return {{all, all, rows, 2, 1}};
  else if constexpr (Kind == Layout::MX_B_NN)
    return {{all, rows * 16, 32, 2, 1}};
  else if constexpr (Kind == Layout::HIF4_A_ZZ)
    return {{all, cols * 16, 64, 4, 1}};
  else if constexpr (Kind == Layout::HIF4_B_NN)
    return {{all, rows * 16, 64, 4, 1}};
  else if constexpr (Kind == Layout::DN)
    return {{all, all, all, 1, rows}};
  else {
    static_assert(Kind == Layout::ND, "this layout is not one of a matrix");
    return {{all, all, all, cols, 1}};
  }
}

template <typename T, int64_t Rows, int64_t Cols, pto::Layout Kind>
struct MatrixTypes {
  static constexpr auto extents = matrixExtents<T, Kind, StaticExtent>(Rows, Cols);
  static constexpr auto strides = matrixStrides<T, Kind, StaticExtent>(Rows, Cols);
  using Shape = pto::Shape<extents.at[0].value, extents.at[1].value, extents.at[2].value,
                           extents.at[3].value, extents.at[4].value>;
  using Stride = pto::Stride<strides.at[0].value, strides.at[1].value, strides.at[2].value,
                             strides.at[3].value, strides.at[4].value>;
};

} // namespace ptovm_kit

namespace pto {

/// The extents of a `Rows` x `Cols` part of a matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Kind = Layout::ND>
struct TileShape2D : ptovm_kit::MatrixTypes<T, Rows, Cols, Kind>::Shape {
  using Parent = typename ptovm_kit::MatrixTypes<T, Rows, Cols, Kind>::Shape;
  using Parent::Parent;

  PTOVM_INLINE TileShape2D() {}
  PTOVM_INLINE TileShape2D(int64_t rows, int64_t cols)
      : TileShape2D(ptovm_kit::matrixExtents<T, Kind>(rows, cols)) {}

private:
  PTOVM_INLINE explicit TileShape2D(const ptovm_kit::Five<int64_t> &five)
      : Parent(five.at[0], five.at[1], five.at[2], five.at[3], five.at[4]) {}
};

/// The strides of a whole `Rows` x `Cols` matrix.
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Kind = Layout::ND>
struct BaseShape2D : ptovm_kit::MatrixTypes<T, Rows, Cols, Kind>::Stride {
  using Parent = typename ptovm_kit::MatrixTypes<T, Rows, Cols, Kind>::Stride;
  using Parent::Parent;

  PTOVM_INLINE BaseShape2D() {}
  PTOVM_INLINE BaseShape2D(int64_t rows, int64_t cols)
      : BaseShape2D(ptovm_kit::matrixStrides<T, Kind>(rows, cols)) {}

private:
  PTOVM_INLINE explicit BaseShape2D(const ptovm_kit::Five<int64_t> &five)
      : Parent(five.at[0], five.at[1], five.at[2], five.at[3], five.at[4]) {}
};

} // namespace pto
