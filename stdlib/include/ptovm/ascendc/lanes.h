// The vector mask, and the lanes that a vector call works on.
#pragma once

#include "local_tensor.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr uint64_t MASK_PLACEHOLDER = 0, FULL_MASK = UINT64_MAX;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  PTOVM_INLINE constexpr UnaryRepeatParams(long dstBlk, long srcBlk, long dstRep, long srcRep,
                                           bool halfBlock = false)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep),
        halfBlock(halfBlock) {}

  long blockNumber = 8, dstBlkStride = 1, srcBlkStride = 1, dstRepStride = 8, srcRepStride = 8;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  PTOVM_INLINE constexpr BinaryRepeatParams(long dstBlk, long src0Blk, long src1Blk, long dstRep,
                                            long src0Rep, long src1Rep)
      : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk), dstRepStride(dstRep),
        src0RepStride(src0Rep), src1RepStride(src1Rep) {}

  long blockNumber = 8, dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1, dstRepStride = 8,
       src0RepStride = 8, src1RepStride = 8;
};

/// On a5, which source of a call with a scalar is the first element of a tensor.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;
struct BinaryDefaultType {};

} // namespace AscendC

namespace ptovm_asc {

/// The mode of the mask, for the few calls whose meaning depends on it.
inline bool maskCounts;

PTOVM_INLINE uint64_t lowBits(long count) {
  return count >= 64 ? UINT64_MAX : (1UL << (count > 0 ? count : 0)) - 1;
}

/// The first lanes of each repeat, or two words of bits.
class Mask {
public:
  template <typename Number, typename = std::enable_if_t<!std::is_pointer_v<Number>>>
  PTOVM_INLINE Mask(Number count) : count_(count) {}
  PTOVM_INLINE Mask(const uint64_t *bits) : bits_(bits), hasBits_(true) {}

  PTOVM_INLINE void set(long lanes) const {
    if (hasBits_)
      return set_vector_mask(lanes > 64 ? bits_[1] : 0, bits_[0]);
    if (onA5 && maskCounts)
      return set_vector_mask(0, count_);
    if constexpr (!onA5)
      require(
          "require.device_differs.stop", !maskCounts | (count_ <= 1),
          "after SetMaskCount, a2a3's library still makes {} bits of this mask, which a card "
          "takes for a huge count; call SetVectorMask with the count, and pass false as isSetMask",
          count_);
    expect((count_ >= 0) & (count_ <= lanes),
           "the mask is {}, but a repeat has {} elements here, so a card would use no more; raise "
           "repeatTime, or use the form with a count",
           count_, lanes);
    insist((count_ <= 128) | (lanes <= 128) | (count_ >= lanes),
           "ptovm's mask has 128 bits, so it cannot choose {} of {} lanes", count_, lanes);
    set_vector_mask(lowBits(count_ - 64), lowBits(count_));
  }

private:
  long count_ = 0;
  const uint64_t *bits_ = nullptr;
  bool hasBits_ = false;
};

/// A block stride and a repeat stride for each of the destination and two sources.
struct Strides {
  long dstBlock, dstRepeat, aBlock = 1, aRepeat = 8, bBlock = 1, bRepeat = 8;

  PTOVM_INLINE Operand asOperand() const {
    return option("strides", list(dstBlock, dstRepeat, aBlock, aRepeat, bBlock, bRepeat));
  }
};

PTOVM_INLINE Strides stridesOf(const Strides &strides, bool) { return strides; }

PTOVM_INLINE Strides stridesOf(const UnaryRepeatParams &params, bool repeats) {
  const long block = PTOVM_FIELD("srcBlkStride", params.srcBlkStride, 16, true);
  const long repeat = PTOVM_FIELD("srcRepStride", params.srcRepStride, 8, repeats);
  return {PTOVM_FIELD("dstBlkStride", params.dstBlkStride, 16, true),
          PTOVM_FIELD("dstRepStride", params.dstRepStride, 8, repeats),
          block,
          repeat,
          block,
          repeat};
}

PTOVM_INLINE Strides stridesOf(const BinaryRepeatParams &params, bool repeats) {
  return {PTOVM_FIELD("dstBlkStride", params.dstBlkStride, 8, true),
          PTOVM_FIELD("dstRepStride", params.dstRepStride, 8, repeats),
          PTOVM_FIELD("src0BlkStride", params.src0BlkStride, 8, true),
          PTOVM_FIELD("src0RepStride", params.src0RepStride, 8, repeats),
          PTOVM_FIELD("src1BlkStride", params.src1BlkStride, 8, true),
          PTOVM_FIELD("src1RepStride", params.src1RepStride, 8, repeats)};
}

PTOVM_INLINE long fittedRepeats(long repeats) {
  return PTOVM_FIELD("repeatTime", repeats, 8, true);
}

/// A tensor in UB as an operand. Its checks run only where the instruction does.
template <typename T>
struct InUb {
  Place place;
  pipe_t reader;

  PTOVM_INLINE Operand asOperand() const { return place.row<T, Hardware::UB>(reader); }
};

template <typename T>
PTOVM_INLINE InUb<T> in(const LocalTensor<T> &tensor) {
  return {tensor.place(), PIPE_V};
}
template <typename T>
PTOVM_INLINE InUb<T> out(const LocalTensor<T> &tensor) {
  return {tensor.place(), written};
}

template <typename... Operands>
PTOVM_INLINE void onVector(const char *mnemonic, const Operands &...operands) {
  if (__ptovm_on_vector())
    issue(mnemonic, operands...);
}

template <typename T, typename U = T>
inline constexpr long lanesOf = repeatBytes * 8 / ::max(elementBits<T>, elementBits<U>);

/// The form of a call that takes a count. Without `SetsMask`, a2a3 goes by the mask instead.
template <bool SetsMask = true>
struct Counted {
  long count;

  template <typename T, typename U = T, typename... Operands>
  PTOVM_INLINE void run(const char *mnemonic, const Operands &...operands) const {
    if constexpr (SetsMask && !onA5)
      maskCounts = false;
    if constexpr (SetsMask || onA5)
      onVector(mnemonic, operands..., option("count", count));
    else
      onVector(mnemonic, operands...);
  }
};

/// The form that takes a mask and repeats. The wider of `T` and `U` gives the lanes.
template <bool SetsMask, typename Params, bool HasRepeatField = true>
struct Repeated {
  Mask mask;
  long repeats;
  Params params;

  template <typename T, typename U = T, typename... Operands>
  PTOVM_INLINE void run(const char *mnemonic, const Operands &...operands) const {
    if (!__ptovm_on_vector())
      return;
    if constexpr (SetsMask)
      mask.set(lanesOf<T, U>);
    issue(mnemonic, operands...,
          option("repeats", HasRepeatField ? fittedRepeats(repeats) : repeats),
          stridesOf(params, (repeats > 1) | !SetsMask));
  }
};

template <bool SetsMask>
using Unary = Repeated<SetsMask, UnaryRepeatParams>;
template <bool SetsMask>
using Binary = Repeated<SetsMask, BinaryRepeatParams>;

template <typename T>
inline constexpr bool isLocalTensor = false;
template <typename T>
inline constexpr bool isLocalTensor<LocalTensor<T>> = true;

/// A source that is a tensor, or a number of the type `T`.
template <typename T, typename Source>
PTOVM_INLINE auto tensorOrNumber(const Source &source) {
  if constexpr (isLocalTensor<Source>)
    return in(source);
  else
    return static_cast<T>(source);
}

template <typename A, typename B>
using ElementOf = typename std::conditional_t<isLocalTensor<A>, A, B>::PrimType;

/// Of two tensors, a call with a scalar takes the first element of one.
template <const BinaryConfig &Config, typename A, typename B>
PTOVM_INLINE Operand splatOption() {
  if constexpr (!isLocalTensor<A> || isLocalTensor<B>)
    PTOVM_NEEDS_A5("a scalar that comes first, or from a tensor,");
  return word("splat", "- a b",
              isLocalTensor<A> && isLocalTensor<B> ? 1 + Config.scalarTensorIndex : 0);
}

/// The low bits of a register of the vector unit, once it is set.
PTOVM_INLINE uint64_t vectorResult(const char *mnemonic) {
  if (!__ptovm_on_vector())
    return 0;
  const Operand bits = __ptovm_out();
  issue(mnemonic, bits);
  return valueOf<uint64_t>(bits);
}

template <typename T>
PTOVM_INLINE T fromLowBits(uint64_t bits) {
  using Unsigned = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  return __builtin_bit_cast(T, static_cast<Unsigned>(bits));
}

} // namespace ptovm_asc

namespace AscendC {

PTOVM_INLINE void SetMaskCount() {
  ptovm_asc::maskCounts = true;
  ptovm_asc::onVector("set_mask_count");
}

PTOVM_INLINE void SetMaskNorm() {
  ptovm_asc::maskCounts = false;
  ptovm_asc::onVector("set_mask_norm");
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
PTOVM_INLINE void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  ptovm_asc::onVector("set_vector_mask", maskHigh, maskLow);
}

template <typename T, MaskMode Mode = MaskMode::NORMAL>
PTOVM_INLINE void SetVectorMask(int32_t len) {
  if constexpr (Mode == MaskMode::COUNTER)
    SetVectorMask<T>(0, len);
  else if (sizeof(T) != 4 && len == ptovm_asc::lanesOf<T>)
    SetVectorMask<T>(FULL_MASK, FULL_MASK);
  else
    SetVectorMask<T>(ptovm_asc::lowBits(len - 64), ptovm_asc::lowBits(len));
}

PTOVM_INLINE void ResetMask() { SetVectorMask<uint8_t>(FULL_MASK, FULL_MASK); }

class AscendCUtils {
public:
  template <typename T>
  PTOVM_INLINE static void SetMask(int32_t len) {
    SetVectorMask<T>(len);
  }
  template <typename T>
  PTOVM_INLINE static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
    SetVectorMask<T>(maskHigh, maskLow);
  }
};

} // namespace AscendC

// Kernels mix these with the calls above, which must know of them.
#define set_mask_count() AscendC::SetMaskCount()
#define set_mask_norm() AscendC::SetMaskNorm()
