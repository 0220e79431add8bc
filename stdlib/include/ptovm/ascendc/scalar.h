// The core's own numbers, and arithmetic on single ones.
#pragma once

#include "basics.h"

namespace AscendC {

PTOVM_INLINE int64_t GetBlockNum() { return get_block_num(); }
PTOVM_INLINE int64_t GetSubBlockNum() { return __ptovm_on_vector() ? get_subblockdim() : 1; }
PTOVM_INLINE int64_t GetSubBlockIdx() { return __ptovm_on_vector() ? get_subblockid() : 0; }
PTOVM_INLINE int64_t GetTaskRatio() { return GetSubBlockNum(); }
PTOVM_INLINE int64_t GetTaskRation() { return GetSubBlockNum(); }
/// The vector cores of a mixed kernel are numbered through all blocks.
PTOVM_INLINE int64_t GetBlockIdx() { return get_block_idx() * GetSubBlockNum() + GetSubBlockIdx(); }

PTOVM_INLINE int64_t GetSystemCycle() { return get_sys_cnt(); }
PTOVM_INLINE constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
PTOVM_INLINE constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
PTOVM_INLINE constexpr uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }
PTOVM_INLINE constexpr uint32_t GetVecLen() { return ONE_REPEAT_BYTE_SIZE; }

PTOVM_INLINE constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
PTOVM_INLINE constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
PTOVM_INLINE constexpr int32_t CeilDivision(int32_t a, int32_t b) {
  return b == 0 ? 0 : (a + b - 1) / b;
}
PTOVM_INLINE constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return b == 0 ? 0 : DivCeil(a, b); }

template <int Bit>
PTOVM_INLINE int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountl(Bit ? value : ~value);
}
template <int Bit>
PTOVM_INLINE int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<Bit>(value);
}

template <int Bit>
PTOVM_INLINE int64_t GetSFFValue(uint64_t value) {
  const uint64_t wanted = Bit ? value : ~value;
  return wanted == 0 ? -1 : __builtin_ctzl(wanted);
}
template <int Bit>
PTOVM_INLINE int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<Bit>(value);
}

PTOVM_INLINE int64_t CountLeadingZero(uint64_t value) {
  return value == 0 ? 64 : __builtin_clzl(value);
}
PTOVM_INLINE int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

PTOVM_INLINE int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : CountLeadingZero(value < 0 ? ~value : value) - 1;
}

} // namespace AscendC
