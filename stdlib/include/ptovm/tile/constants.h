// The sizes that kernels compute with.
#pragma once

#include "macros.h"

namespace pto {

inline constexpr int DYNAMIC = -1;

// The vector unit works on blocks, in repeats.
inline constexpr int BLOCK_BYTE_SIZE = 32;
inline constexpr uint32_t BLOCK_SIZE = 32;
inline constexpr int BLOCK_LEN = 16;
inline constexpr int REPEAT_BYTE = 256;
inline constexpr int CCE_VL = 256;
inline constexpr int REPEAT_MAX = 255;
inline constexpr int REPEAT_STRIDE_MAX = 255;
inline constexpr uint64_t BLOCK_MAX_PER_REPEAT = 8;
inline constexpr uint64_t MASK_LEN = 64;
inline constexpr uint32_t SHIFT_BLOCK_LEN = 4;
inline constexpr uint32_t SHIFT_BLOCK_BYTE = 5;

// The end of a2a3's UB, which the vendor's library uses.
inline constexpr uint32_t TMP_UB_OFFSET = 184 * 1024;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;

// The cube's boxes.
inline constexpr int CUBE_BLOCK_SIZE = 512;
inline constexpr uint32_t SHIFT_FRACTAL_BYTE = 9;
inline constexpr int C0_SIZE_BYTE = 32;
inline constexpr int ACC_C0_SIZE = 16;
inline constexpr uint32_t B4_C0_SIZE = 64;
inline constexpr int FRACTAL_NZ_ROW = 16;
inline constexpr int FRACTAL_ZZ_ROW = 16;
inline constexpr int FIXP_BURST_UNIT_LEN = 64;
inline constexpr int MX_ROW_LEN = 16, MX_COL_LEN = 2, MX_BLOCK_SIZE = 32;
inline constexpr int HIF4_ROW_LEN = 16, HIF4_COL_LEN = 4, HIF4_BLOCK_SIZE = 64;

namespace TileConfig {
inline constexpr int alignedSize = 32;
inline constexpr int fixedRowSize = 16, fixedColSize = 16;
inline constexpr int fixedMxRowSize = 16, fixedMxColSize = 2;
inline constexpr int fractalABSize = 512, fractalCSize = 1024, fractalMxSize = 32;
} // namespace TileConfig

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
} // namespace GlobalTensorDim

// The cross-core ids and the workspace of SYNCALL.
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13;
inline constexpr uint16_t SYNC_AIV_ONLY_ALL = 14, SYNC_FLAG_ID_MAX = 16;
inline constexpr int32_t SYNCALL_SOFT_WORKSPACE_INT32 = 16;

inline constexpr int PTO_RANDOM_KEY_SIZE = 2, PTO_RANDOM_COUNTER_SIZE = 4;
using TRandomKey = uint32_t[PTO_RANDOM_KEY_SIZE];
using TRandomCounter = uint32_t[PTO_RANDOM_COUNTER_SIZE];

PTOVM_INLINE constexpr int32_t CeilDivision(int32_t count, int32_t unit) {
  return unit == 0 ? 0 : (count + unit - 1) / unit;
}

PTOVM_INLINE constexpr uint32_t CeilAlignment(uint32_t count, uint32_t unit) {
  return unit == 0 ? 0 : (count + unit - 1) / unit * unit;
}

} // namespace pto
