// The five extents and the five strides of a tensor. A constructor takes all five, of which it uses
// the dynamic ones, or only the dynamic ones.
#pragma once

#include "constants.h"

namespace ptovm_kit {

template <int64_t N0, int64_t N1, int64_t N2, int64_t N3, int64_t N4>
struct PartlyDynamic {
  // How many dynamic values stand before each one.
  static constexpr int before1 = N0 == pto::DYNAMIC;
  static constexpr int before2 = before1 + (N1 == pto::DYNAMIC);
  static constexpr int before3 = before2 + (N2 == pto::DYNAMIC);
  static constexpr int before4 = before3 + (N3 == pto::DYNAMIC);

  template <int Count>
  PTOVM_INLINE static void fill(int64_t (&all)[5], int64_t a, int64_t b, int64_t c, int64_t d) {
    static_assert(Count == before4 + (N4 == pto::DYNAMIC),
                  "give all five values, or one for each that is DYNAMIC");
    const int64_t given[5] = {a, b, c, d, 0};
    all[0] = N0 == pto::DYNAMIC ? given[0] : N0;
    all[1] = N1 == pto::DYNAMIC ? given[before1] : N1;
    all[2] = N2 == pto::DYNAMIC ? given[before2] : N2;
    all[3] = N3 == pto::DYNAMIC ? given[before3] : N3;
    all[4] = N4 == pto::DYNAMIC ? given[before4] : N4;
  }
};

} // namespace ptovm_kit

namespace pto {

template <int64_t N0 = DYNAMIC, int64_t N1 = DYNAMIC, int64_t N2 = DYNAMIC, int64_t N3 = DYNAMIC,
          int64_t N4 = DYNAMIC>
struct Shape {
  static constexpr int64_t staticShape[5] = {N0, N1, N2, N3, N4};
  int64_t shape[5];

  PTOVM_INLINE constexpr Shape() : Shape(1, 1, 1, 1, 1) {}
  PTOVM_INLINE Shape(int64_t a) { Five::template fill<1>(shape, a, 0, 0, 0); }
  PTOVM_INLINE Shape(int64_t a, int64_t b) { Five::template fill<2>(shape, a, b, 0, 0); }
  PTOVM_INLINE Shape(int64_t a, int64_t b, int64_t c) { Five::template fill<3>(shape, a, b, c, 0); }
  PTOVM_INLINE Shape(int64_t a, int64_t b, int64_t c, int64_t d) {
    Five::template fill<4>(shape, a, b, c, d);
  }
  PTOVM_INLINE constexpr Shape(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e)
      : shape{N0 == DYNAMIC ? a : N0, N1 == DYNAMIC ? b : N1, N2 == DYNAMIC ? c : N2,
              N3 == DYNAMIC ? d : N3, N4 == DYNAMIC ? e : N4} {}

private:
  using Five = ptovm_kit::PartlyDynamic<N0, N1, N2, N3, N4>;
};

template <int64_t N0 = DYNAMIC, int64_t N1 = DYNAMIC, int64_t N2 = DYNAMIC, int64_t N3 = DYNAMIC,
          int64_t N4 = DYNAMIC>
struct Stride {
  static constexpr int64_t staticStride[5] = {N0, N1, N2, N3, N4};
  int64_t stride[5];

  PTOVM_INLINE constexpr Stride() : Stride(1, 1, 1, 1, 1) {}
  PTOVM_INLINE Stride(int64_t a) { Five::template fill<1>(stride, a, 0, 0, 0); }
  PTOVM_INLINE Stride(int64_t a, int64_t b) { Five::template fill<2>(stride, a, b, 0, 0); }
  PTOVM_INLINE Stride(int64_t a, int64_t b, int64_t c) {
    Five::template fill<3>(stride, a, b, c, 0);
  }
  PTOVM_INLINE Stride(int64_t a, int64_t b, int64_t c, int64_t d) {
    Five::template fill<4>(stride, a, b, c, d);
  }
  PTOVM_INLINE constexpr Stride(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e)
      : stride{N0 == DYNAMIC ? a : N0, N1 == DYNAMIC ? b : N1, N2 == DYNAMIC ? c : N2,
               N3 == DYNAMIC ? d : N3, N4 == DYNAMIC ? e : N4} {}

private:
  using Five = ptovm_kit::PartlyDynamic<N0, N1, N2, N3, N4>;
};

} // namespace pto
