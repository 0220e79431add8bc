// Comparisons and selections.
#pragma once

#include "lanes.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace ptovm_asc {

PTOVM_INLINE Operand comparison(CMPMODE mode) { return word("cmp", "lt gt eq le ge ne", mode); }

template <typename T>
PTOVM_INLINE Counted<> comparedLanes(long count) {
  const long compared = onA5 ? count : count & -lanesOf<T>;
  if (__ptovm_on_vector())
    expect(compared == count,
           "a2a3 compares only whole repeats of 256 bytes, so of these {} elements a card would "
           "compare {}; round the count up",
           count, compared);
  return {compared};
}

template <const BinaryConfig &Config, typename Lanes, typename U, typename A, typename B>
PTOVM_INLINE void compareWithScalar(const Lanes &lanes, const LocalTensor<U> &dst, const A &a,
                                    const B &b, CMPMODE mode) {
  using T = ElementOf<A, B>;
  // The instruction wants its tensor first, so the other order takes the mirrored comparison.
  if constexpr (isLocalTensor<A>)
    lanes.template run<T>("vcompare", comparison(mode), out(dst), in(a), tensorOrNumber<T>(b),
                          splatOption<Config, A, B>());
  else
    lanes.template run<T>("vcompare", word("cmp", "gt lt eq ge le ne", mode), out(dst), in(b),
                          static_cast<T>(a), splatOption<Config, A, B>());
}

template <const BinaryConfig &Config, typename Lanes, typename T, typename U, typename B>
PTOVM_INLINE void selectLanes(const Lanes &lanes, const LocalTensor<T> &dst,
                              const LocalTensor<U> &bits, const LocalTensor<T> &a, const B &b,
                              SELMODE mode) {
  const bool isSplat = onA5 && isLocalTensor<B> && mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
  if (__ptovm_on_vector())
    expect(isSplat | (isLocalTensor<B> != (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)),
           "this SELMODE does not fit the second source; a number needs VSEL_TENSOR_SCALAR_MODE, "
           "and a tensor one of the other two");
  lanes.template run<T>("vselect", out(dst), in(bits), in(a), tensorOrNumber<T>(b),
                        switchIf("same", mode == SELMODE::VSEL_CMPMASK_SPR),
                        word("splat", "- a b", isSplat ? 1 + Config.scalarTensorIndex : 0));
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, typename U>
PTOVM_INLINE void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0,
                          const LocalTensor<T> &src1, CMPMODE cmpMode, uint32_t count) {
  using namespace ptovm_asc;
  comparedLanes<T>(count).template run<T>("vcompare", comparison(cmpMode), out(dst), in(src0),
                                          in(src1));
}
template <typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0,
                          const LocalTensor<T> &src1, CMPMODE cmpMode, ptovm_asc::Mask mask,
                          long repeatTime, const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  Binary<IsSetMask>{mask, repeatTime, params}.template run<T>("vcompare", comparison(cmpMode),
                                                              out(dst), in(src0), in(src1));
}
template <typename T, bool IsSetMask = true>
PTOVM_INLINE void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode,
                          ptovm_asc::Mask mask, const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_vector())
    return;
  if constexpr (IsSetMask)
    mask.set(lanesOf<T>);
  issue("vcompare", comparison(cmpMode), __ptovm_none(), in(src0), in(src1),
        stridesOf(params, false));
}

#define PTOVM_COMPARE_SCALAR(Name)                                                                 \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool IsSetMask = true,     \
            const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename U, typename A,            \
            typename B>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<U> &dst, const A &src, const B &scalar,                 \
                         CMPMODE cmpMode, uint32_t count) {                                        \
    using namespace ptovm_asc;                                                                     \
    compareWithScalar<Config>(comparedLanes<ElementOf<A, B>>(count), dst, src, scalar, cmpMode);   \
  }                                                                                                \
  template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool IsSetMask = true,     \
            const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename U, typename A,            \
            typename B>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<U> &dst, const A &src, const B &scalar,                 \
                         CMPMODE cmpMode, ptovm_asc::Mask mask, long repeatTime,                   \
                         const UnaryRepeatParams &params) {                                        \
    using namespace ptovm_asc;                                                                     \
    compareWithScalar<Config>(Unary<IsSetMask>{mask, repeatTime, params}, dst, src, scalar,        \
                              cmpMode);                                                            \
  }
PTOVM_COMPARE_SCALAR(Compares)
PTOVM_COMPARE_SCALAR(CompareScalar)
#undef PTOVM_COMPARE_SCALAR

template <typename T>
PTOVM_INLINE void GetCmpMask(const LocalTensor<T> &dst) {
  ptovm_asc::onVector("vgetcmp", ptovm_asc::out(dst));
}
template <typename T>
PTOVM_INLINE void SetCmpMask(const LocalTensor<T> &src) {
  ptovm_asc::onVector("vsetcmp", ptovm_asc::in(src));
}

template <typename = BinaryDefaultType, typename = BinaryDefaultType,
          const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename B>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask,
                         const LocalTensor<T> &src0, const B &src1, SELMODE selMode,
                         uint32_t count) {
  ptovm_asc::selectLanes<Config>(ptovm_asc::Counted<>{count}, dst, selMask, src0, src1, selMode);
}
template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool IsSetMask = true,
          const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename B>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask,
                         const LocalTensor<T> &src0, const B &src1, SELMODE selMode,
                         ptovm_asc::Mask mask, long repeatTime, const BinaryRepeatParams &params) {
  ptovm_asc::selectLanes<Config>(ptovm_asc::Binary<IsSetMask>{mask, repeatTime, params}, dst,
                                 selMask, src0, src1, selMode);
}
template <typename T, SELMODE Mode>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                         const LocalTensor<T> &src1, long repeatTime,
                         const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  static_assert(Mode == SELMODE::VSEL_CMPMASK_SPR,
                "without a selMask, ptovm runs Select only with VSEL_CMPMASK_SPR");
  Binary<false>{0, repeatTime, params}.run<T>("vselect", out(dst), __ptovm_none(), in(src0),
                                              in(src1));
}

} // namespace AscendC
