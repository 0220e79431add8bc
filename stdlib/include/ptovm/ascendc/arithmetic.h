// Arithmetic on each element.
#pragma once

#include "lanes.h"

namespace ptovm_asc {

/// a2a3 has logic only on 16 bits, and its library passes it any tensor as it is.
template <bool IsLogic, typename T>
using Computed = std::conditional_t<IsLogic && !onA5, int16_t, T>;

template <bool IsLogic, typename Lanes, typename T, typename U, typename... Sources>
PTOVM_INLINE void mapTensors(const char *mnemonic, const Lanes &lanes, const LocalTensor<T> &dst,
                             const LocalTensor<U> &first, const Sources &...rest) {
  using From = Computed<IsLogic, U>;
  lanes.template run<Computed<IsLogic, T>, From>(
      mnemonic, InUb<Computed<IsLogic, T>>{dst.place(), written}, InUb<From>{first.place(), PIPE_V},
      InUb<From>{rest.place(), PIPE_V}...);
}

template <const BinaryConfig &Config, typename Lanes, typename T, typename A, typename B>
PTOVM_INLINE void mapWithScalar(const char *mnemonic, const Lanes &lanes, const LocalTensor<T> &dst,
                                const A &a, const B &b) {
  using From = ElementOf<A, B>;
  lanes.template run<T, From>(mnemonic, out(dst), tensorOrNumber<From>(a), tensorOrNumber<From>(b),
                              splatOption<Config, A, B>());
}

} // namespace ptovm_asc

namespace AscendC {

#define PTOVM_UNARY(Name, op, isLogic, before)                                                     \
  template <typename T>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count) {    \
    before;                                                                                        \
    ptovm_asc::mapTensors<isLogic>("vmap." op, ptovm_asc::Counted<>{count}, dst, src);             \
  }                                                                                                \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src,                     \
                         ptovm_asc::Mask mask, long repeatTime, const UnaryRepeatParams &params) { \
    before;                                                                                        \
    ptovm_asc::mapTensors<isLogic>(                                                                \
        "vmap." op, ptovm_asc::Unary<IsSetMask>{mask, repeatTime, params}, dst, src);              \
  }
PTOVM_UNARY(Abs, "abs", false, )
PTOVM_UNARY(Exp, "exp", false, )
PTOVM_UNARY(Ln, "log", false, )
PTOVM_UNARY(Neg, "neg", false, PTOVM_NEEDS_A5("Neg"))
PTOVM_UNARY(Not, "not", true, )
PTOVM_UNARY(Reciprocal, "recip", false, )
PTOVM_UNARY(Relu, "relu", false, )
PTOVM_UNARY(Rsqrt, "rsqrt", false, )
PTOVM_UNARY(Sqrt, "sqrt", false, )
#undef PTOVM_UNARY

// The sources have the type `U`. In most calls that is `T`, and then no template parameter.
#define PTOVM_SAME_TYPE typename T
#define PTOVM_TWO_TYPES typename T, typename U
#define PTOVM_COUNTED(Name, op, Types, U, isLogic, before)                                         \
  template <Types>                                                                                 \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src0,                    \
                         const LocalTensor<U> &src1, int32_t count) {                              \
    before;                                                                                        \
    ptovm_asc::mapTensors<isLogic>("vmap." op, ptovm_asc::Counted<>{count}, dst, src0, src1);      \
  }
#define PTOVM_REPEATED(Name, op, Types, U, isLogic)                                                \
  template <Types, bool IsSetMask = true>                                                          \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src0,                    \
                         const LocalTensor<U> &src1, ptovm_asc::Mask mask, long repeatTime,        \
                         const BinaryRepeatParams &params) {                                       \
    ptovm_asc::mapTensors<isLogic>(                                                                \
        "vmap." op, ptovm_asc::Binary<IsSetMask>{mask, repeatTime, params}, dst, src0, src1);      \
  }
#define PTOVM_BINARY(Name, op, isLogic)                                                            \
  PTOVM_COUNTED(Name, op, PTOVM_SAME_TYPE, T, isLogic, )                                           \
  PTOVM_REPEATED(Name, op, PTOVM_SAME_TYPE, T, isLogic)
#define PTOVM_CONVERTING(Name, op)                                                                 \
  PTOVM_COUNTED(Name, op, PTOVM_TWO_TYPES, U, false, )                                             \
  PTOVM_REPEATED(Name, op, PTOVM_TWO_TYPES, U, false)
PTOVM_BINARY(Add, "add", false)
PTOVM_BINARY(Sub, "sub", false)
PTOVM_BINARY(Mul, "mul", false)
PTOVM_BINARY(Div, "div", false)
PTOVM_BINARY(Max, "max", false)
PTOVM_BINARY(Min, "min", false)
PTOVM_BINARY(And, "and", true)
PTOVM_BINARY(Or, "or", true)
PTOVM_BINARY(AddRelu, "addrelu", false)
PTOVM_BINARY(SubRelu, "subrelu", false)
PTOVM_BINARY(FusedMulAdd, "muldstadd", false)
PTOVM_BINARY(MulAddRelu, "muldstaddrelu", false)
PTOVM_BINARY(FusedMulAddRelu, "muldstaddrelu", false)
PTOVM_CONVERTING(MulAddDst, "muladddst")
PTOVM_CONVERTING(MulCast, "mul")
PTOVM_CONVERTING(AddReluCast, "addrelu")
PTOVM_CONVERTING(SubReluCast, "subrelu")
PTOVM_COUNTED(Prelu, "lrelu", PTOVM_SAME_TYPE, T, false, PTOVM_NEEDS_A5("Prelu"))
PTOVM_COUNTED(AbsSub, "abssub", PTOVM_SAME_TYPE, T, false, PTOVM_NEEDS_A5("AbsSub"))
PTOVM_COUNTED(FusedAbsSub, "abssub", PTOVM_SAME_TYPE, T, false, PTOVM_NEEDS_A5("FusedAbsSub"))
PTOVM_COUNTED(FusedExpSub, "expsub", PTOVM_TWO_TYPES, U, false, PTOVM_NEEDS_A5("FusedExpSub"))
PTOVM_COUNTED(ExpSub, "expsub", PTOVM_TWO_TYPES, U, false, PTOVM_NEEDS_A5("ExpSub"))
#undef PTOVM_CONVERTING
#undef PTOVM_BINARY
#undef PTOVM_REPEATED
#undef PTOVM_COUNTED
#undef PTOVM_TWO_TYPES
#undef PTOVM_SAME_TYPE

#define PTOVM_WITH_SCALAR(Name, op, before)                                                        \
  template <typename = BinaryDefaultType, bool IsSetMask = true,                                   \
            const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename A,            \
            typename B>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const A &src, const B &scalar,                 \
                         int32_t count) {                                                          \
    before;                                                                                        \
    ptovm_asc::mapWithScalar<Config>("vmap." op, ptovm_asc::Counted<IsSetMask>{count}, dst, src,   \
                                     scalar);                                                      \
  }                                                                                                \
  template <typename = BinaryDefaultType, bool IsSetMask = true,                                   \
            const BinaryConfig &Config = DEFAULT_BINARY_CONFIG, typename T, typename A,            \
            typename B>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const A &src, const B &scalar,                 \
                         ptovm_asc::Mask mask, long repeatTime, const UnaryRepeatParams &params) { \
    before;                                                                                        \
    ptovm_asc::mapWithScalar<Config>(                                                              \
        "vmap." op, ptovm_asc::Unary<IsSetMask>{mask, repeatTime, params}, dst, src, scalar);      \
  }
PTOVM_WITH_SCALAR(Adds, "add", )
PTOVM_WITH_SCALAR(Muls, "mul", )
PTOVM_WITH_SCALAR(Maxs, "max", )
PTOVM_WITH_SCALAR(Mins, "min", )
PTOVM_WITH_SCALAR(LeakyRelu, "lrelu", )
PTOVM_WITH_SCALAR(Subs, "sub", PTOVM_NEEDS_A5("Subs"))
PTOVM_WITH_SCALAR(Divs, "div", PTOVM_NEEDS_A5("Divs"))
PTOVM_WITH_SCALAR(Ands, "and", PTOVM_NEEDS_A5("Ands"))
PTOVM_WITH_SCALAR(Ors, "or", PTOVM_NEEDS_A5("Ors"))
#undef PTOVM_WITH_SCALAR

#define PTOVM_SHIFT(Name, op, roundingOp)                                                          \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, long scalar,        \
                         int32_t count) {                                                          \
    using namespace ptovm_asc;                                                                     \
    Counted<IsSetMask>{count}.template run<T>("vmap." op, out(dst), in(src), scalar);              \
  }                                                                                                \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, long scalar,        \
                         ptovm_asc::Mask mask, long repeatTime, const UnaryRepeatParams &params,   \
                         bool roundEn = false) {                                                   \
    using namespace ptovm_asc;                                                                     \
    Unary<IsSetMask>{mask, repeatTime, params}.template run<T>(                                    \
        "vmap", word("op", op " " roundingOp, roundEn && std::is_signed_v<T>), out(dst), in(src),  \
        scalar);                                                                                   \
  }                                                                                                \
  template <typename T, typename U>                                                                \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0,                    \
                         const LocalTensor<U> &src1, int32_t count) {                              \
    using namespace ptovm_asc;                                                                     \
    PTOVM_NEEDS_A5(#Name " by a tensor");                                                          \
    Counted<>{count}.run<T>("vmap." op, out(dst), in(src0), in(src1));                             \
  }
PTOVM_SHIFT(ShiftLeft, "shl", "shl")
PTOVM_SHIFT(ShiftRight, "shr", "shr_round")
#undef PTOVM_SHIFT

template <typename T, typename U>
PTOVM_INLINE void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                       ptovm_asc::Plain<U> scalar, int32_t count) {
  ptovm_asc::mapWithScalar<DEFAULT_BINARY_CONFIG>("vmap.muladddst", ptovm_asc::Counted<>{count},
                                                  dst, src, scalar);
}
template <typename T, typename U, bool IsSetMask = true>
PTOVM_INLINE void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src,
                       ptovm_asc::Plain<U> scalar, ptovm_asc::Mask mask, long repeatTime,
                       const UnaryRepeatParams &params) {
  ptovm_asc::mapWithScalar<DEFAULT_BINARY_CONFIG>(
      "vmap.muladddst", ptovm_asc::Unary<IsSetMask>{mask, repeatTime, params}, dst, src, scalar);
}

#define PTOVM_FILLING(Name, op)                                                                    \
  template <typename T>                                                                            \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, ptovm_asc::Plain<T> scalar, int32_t count) {   \
    ptovm_asc::Counted<>{count}.run<T>("vmap." op, ptovm_asc::out(dst), scalar);                   \
  }                                                                                                \
  template <typename T, bool IsSetMask = true>                                                     \
  PTOVM_INLINE void Name(const LocalTensor<T> &dst, ptovm_asc::Plain<T> scalar,                    \
                         ptovm_asc::Mask mask, long repeatTime, long dstBlkStride,                 \
                         long dstRepStride) {                                                      \
    ptovm_asc::Unary<IsSetMask>{mask, repeatTime, {dstBlkStride, 1, dstRepStride, 8}}              \
        .template run<T>("vmap." op, ptovm_asc::out(dst), scalar);                                 \
  }
PTOVM_FILLING(Duplicate, "copy")
PTOVM_FILLING(CreateVecIndex, "index")
#undef PTOVM_FILLING

/// Fills `dst` with the first element of `src`.
template <typename T>
PTOVM_INLINE void Duplicate(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count) {
  using namespace ptovm_asc;
  PTOVM_NEEDS_A5("Duplicate from a tensor");
  Counted<>{count}.run<T>("vmap.copy", out(dst), in(src), word("splat", "a", 0));
}

#define PTOVM_OPERATOR(symbol, Name, isLogic)                                                      \
  template <typename T>                                                                            \
  struct Name##Expression {                                                                        \
    using IsTensorExpression = void;                                                               \
    PTOVM_INLINE void storeIn(const LocalTensor<T> &dst) const {                                   \
      Name(dst, a, b, ptovm_asc::countOf<ptovm_asc::Computed<isLogic, T>>(dst.place().bytes));     \
    }                                                                                              \
    LocalTensor<T> a, b;                                                                           \
  };                                                                                               \
  template <typename T>                                                                            \
  PTOVM_INLINE Name##Expression<T> operator symbol(const LocalTensor<T> &src0,                     \
                                                   const LocalTensor<T> &src1) {                   \
    return {src0[0], src1[0]};                                                                     \
  }
PTOVM_OPERATOR(+, Add, false)
PTOVM_OPERATOR(-, Sub, false)
PTOVM_OPERATOR(*, Mul, false)
PTOVM_OPERATOR(/, Div, false)
PTOVM_OPERATOR(&, And, true)
PTOVM_OPERATOR(|, Or, true)
#undef PTOVM_OPERATOR

} // namespace AscendC
