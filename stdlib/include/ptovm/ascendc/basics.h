// Constants, type traits and the kinds of kernel.
#pragma once

#include "../builtins.h"
#include "../int4.h"
#include "../units.h"

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t *
#endif
#define __BLOCK_LOCAL__
#ifndef likely
#define likely(condition) (!!(condition))
#define unlikely(condition) (!!(condition))
#endif

namespace AscendC {
inline constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
} // namespace AscendC

#ifdef __DAV_CUBE__
inline constexpr int32_t g_coreType = AscendC::AIC;
#else
inline constexpr int32_t g_coreType = AscendC::AIV;
#endif
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

namespace AscendC {

using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t;
using pto::int4b_t;

inline constexpr int32_t ONE_BLK_SIZE = 32, DEFAULT_C0_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256,
                         DEFAULT_BLOCK_SIZE = 256, BLOCK_CUBE = 16, CUBE_MAX_SIZE = 256,
                         BYTE_PER_FRACTAL = 512, ONE_BYTE_BIT_SIZE = 8, MAX_REPEAT_TIMES = 255;
inline constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8,
                         HALF_DEFAULT_REPEAT_STRIDE = 4, ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8, ONE_REPEAT_HALF_SIZE = 128,
                         ONE_REPEAT_FLOAT_SIZE = 64, B16_DATA_NUM_PER_BLOCK = 16,
                         B32_DATA_NUM_PER_BLOCK = 8, B16_DATA_NUM_PER_REPEAT = 128,
                         B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t CACHE_LINE_SIZE = 64, F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000;
inline constexpr int32_t K_MAX_DIM = 8, K_MAX_SHAPE_DIM = 8;
inline constexpr uint32_t TOTAL_UB_SIZE = (ptovm_kit::onA5 ? 248 : 192) * 1024,
                          TOTAL_L1_SIZE = 512 * 1024, TOTAL_L0A_SIZE = 64 * 1024,
                          TOTAL_L0B_SIZE = 64 * 1024,
                          TOTAL_L0C_SIZE = (ptovm_kit::onA5 ? 256 : 128) * 1024;

template <typename T>
using PrimT = T;
template <typename A, typename B>
using IsSameType = std::is_same<A, B>;
template <bool Condition, typename A, typename B>
using Conditional = std::conditional<Condition, A, B>;

template <typename T, typename... Choices>
constexpr bool SupportType() {
  return ptovm_kit::isOneOf<T, Choices...>;
}

namespace Std {
using ::max, ::min;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::is_same,
    std::is_same_v, std::is_integral, std::is_integral_v, std::integral_constant;
} // namespace Std

} // namespace AscendC

/// What the headers of Ascend C are made of.
namespace ptovm_asc {

using namespace ptovm_kit;
using namespace AscendC;

inline constexpr long blockBytes = 32, repeatBytes = 256, fractalBytes = 512, fractalRows = 16;

template <typename T>
PTOVM_INLINE constexpr long bytesOf(long count) {
  return elementBits<T> == 4 ? count / 2 : count * long{sizeof(T)};
}

template <typename T>
PTOVM_INLINE constexpr long countOf(long bytes) {
  return elementBits<T> == 4 ? bytes * 2 : bytes >> __builtin_ctz(sizeof(T));
}

template <typename T>
inline constexpr long perBlock = countOf<T>(blockBytes);

template <typename... Numbers>
PTOVM_INLINE Operand list(Numbers... numbers) {
  return __ptovm_list(static_cast<long>(numbers)...);
}

PTOVM_INLINE void onlyOnA5(const char *refusal) {
  if constexpr (!onA5)
    __ptovm_refuse(refusal);
}

} // namespace ptovm_asc

#define PTOVM_NEEDS_A5(name) ptovm_asc::onlyOnA5(name " exists only on a5: run with --arch a5")
