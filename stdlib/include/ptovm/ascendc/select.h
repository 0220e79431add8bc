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
PTOVM_INLINE void checkComparison(CMPMODE mode) {
  if constexpr (!onA5 && isOneOf<T, int32_t>)
    if (__ptovm_on_vector())
      expect(mode == CMPMODE::EQ,
             "a2a3 compares int32_t only for equality, so a card would use CMPMODE::EQ; Cast to "
             "float first");
}

/// On a2a3, a comparison into a tensor leaves the mask as it is.
template <typename T>
PTOVM_INLINE auto comparedLanes(long count) {
  if constexpr (onA5) {
    return Counted<>{count};
  } else {
    const long compared = count & -lanesOf<T>;
    if (__ptovm_on_vector())
      expect(compared == count,
             "a2a3 compares only whole repeats of 256 bytes, so of these {} elements a card would "
             "compare {}; round the count up",
             count, compared);
    return Repeated<false, Strides, false>{0, compared / lanesOf<T>, {1, 8}};
  }
}

template <const BinaryConfig &Config, typename Lanes, typename U, typename A, typename B>
PTOVM_INLINE void compareWithScalar(const Lanes &lanes, const LocalTensor<U> &dst, const A &a,
                                    const B &b, CMPMODE mode) {
  using T = ElementOf<A, B>;
  checkComparison<T>(mode);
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
  checkComparison<T>(cmpMode);
  comparedLanes<T>(count).template run<T>("vcompare", comparison(cmpMode), out(dst), in(src0),
                                          in(src1));
}
template <typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0,
                          const LocalTensor<T> &src1, CMPMODE cmpMode, ptovm_asc::Mask mask,
                          long repeatTime, const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  checkComparison<T>(cmpMode);
  Binary<IsSetMask && onA5>{mask, repeatTime, params}.template run<T>(
      "vcompare", comparison(cmpMode), out(dst), in(src0), in(src1));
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
    compareWithScalar<Config>(Unary < IsSetMask && onA5 > {mask, repeatTime, params}, dst, src,    \
                              scalar, cmpMode);                                                    \
  }
PTOVM_COMPARE_SCALAR(Compares)
PTOVM_COMPARE_SCALAR(CompareScalar)
#undef PTOVM_COMPARE_SCALAR

template <typename T>
struct CompareExpression {
  using IsTensorExpression = void;
  template <typename U>
  PTOVM_INLINE void storeIn(const LocalTensor<U> &dst) const {
    Compare(dst, a, b, mode, a.GetSize());
  }
  LocalTensor<T> a, b;
  CMPMODE mode;
};

#define PTOVM_COMPARISON(symbol, Mode)                                                             \
  template <typename T>                                                                            \
  PTOVM_INLINE CompareExpression<T> operator symbol(const LocalTensor<T> &src0,                    \
                                                    const LocalTensor<T> &src1) {                  \
    return {src0[0], src1[0], CMPMODE::Mode};                                                      \
  }
PTOVM_COMPARISON(<, LT)
PTOVM_COMPARISON(>, GT)
PTOVM_COMPARISON(==, EQ)
PTOVM_COMPARISON(<=, LE)
PTOVM_COMPARISON(>=, GE)
PTOVM_COMPARISON(!=, NE)
#undef PTOVM_COMPARISON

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
/// It sets the mask whatever `IsSetMask` says.
template <typename = BinaryDefaultType, typename = BinaryDefaultType, bool IsSetMask = true,
          const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename U, typename B>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask,
                         const LocalTensor<T> &src0, const B &src1, SELMODE selMode,
                         ptovm_asc::Mask mask, long repeatTime, const BinaryRepeatParams &params) {
  ptovm_asc::selectLanes<Config>(ptovm_asc::Binary<true>{mask, repeatTime, params}, dst, selMask,
                                 src0, src1, selMode);
}
/// The compare register holds the bits, or with `VSEL_TENSOR_TENSOR_MODE` their address.
template <typename T, SELMODE Mode>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                         const LocalTensor<T> &src1, long repeatTime,
                         const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  static_assert(Mode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
                "for VSEL_TENSOR_SCALAR_MODE, pass a selMask and one source");
  const Binary<false> lanes{0, repeatTime, params};
  if constexpr (Mode == SELMODE::VSEL_CMPMASK_SPR) {
    lanes.run<T>("vselect", out(dst), __ptovm_none(), in(src0), in(src1));
  } else {
    const uint32_t address = vectorResult("vresult.compared");
    const LocalTensor<uint8_t> selMask(TPosition::VECCALC, address, TOTAL_UB_SIZE - address);
    lanes.run<T>("vselect", out(dst), in(selMask), in(src0), in(src1));
  }
}
/// The compare register holds the second source, a number.
template <typename T, typename U>
PTOVM_INLINE void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask,
                         const LocalTensor<T> &src0, long repeatTime,
                         const BinaryRepeatParams &params) {
  using namespace ptovm_asc;
  Binary<false>{0, repeatTime, params}.run<T>("vselect", out(dst), in(selMask), in(src0),
                                              fromLowBits<T>(vectorResult("vresult.compared")));
}

} // namespace AscendC
