// The choices that a FIFO between a cube core and its vector cores takes.
#pragma once

#include "quant_mode.h"
#include "toolkit.h"

namespace pto {

/// In the odd splits, vector core 0 has the extra row or column.
enum TileSplitAxis : uint8_t {
  TILE_NO_SPLIT,
  TILE_UP_DOWN,
  TILE_LEFT_RIGHT,
  TILE_UP_DOWN_ODD,
  TILE_LEFT_RIGHT_ODD
};

enum Direction : uint8_t {
  UNDEFINED,
  DIR_C2V,
  DIR_V2C,
  DIR_BOTH,
  DIR_V2C_CTRL,
#ifdef PTO_NPU_ARCH_A5
  DIR_C2V_GM,
  DIR_V2C_GM,
  DIR_BOTH_GM
#endif
};

/// Where the slots are.
template <int SlotBytes, int Slots, int LocalSlots>
struct RingFIFO {
  static constexpr uint32_t SLOT_SIZE = SlotBytes, SLOT_NUM = Slots, LOCAL_SLOT_NUM = LocalSlots;

  void *GM_SLOT_BUFFER;
  uint32_t C2V_CONSUMER_BUF, V2C_CONSUMER_BUF;
};

enum ClipReluMode_t { NOCLIP_RELU, CLIP_RELU };
enum class LayoutMode_t : uint8_t { NZ2NZ, NZ2ND, NZ2DN };

/// What the fixpipe does to an accumulator on its way into a FIFO.
template <LayoutMode_t Arrangement = LayoutMode_t::NZ2ND, QuantMode_t Quant = QuantMode_t::NoQuant,
          ReluPreMode Relu = ReluPreMode::NoRelu, STPhase Unit = STPhase::Unspecified,
          uint8_t Receiver = 0, AtomicType Atomic = AtomicType::AtomicNone,
          ClipReluMode_t Clip = NOCLIP_RELU, bool SplitsChannels = false>
struct FixpipeParams {
  static constexpr LayoutMode_t LayoutMode = Arrangement;
  static constexpr QuantMode_t QuantPre = Quant;
  static constexpr ReluPreMode ReluMode = Relu;
  static constexpr STPhase Phase = Unit;
  static constexpr uint8_t SubBlockId = Receiver;
  static constexpr AtomicType AtomicT = Atomic;
  static constexpr ClipReluMode_t ClipReluMode = Clip;
  static constexpr bool IsChannelSplit = SplitsChannels;
};

} // namespace pto

namespace ptovm_kit {

template <QuantMode_t Mode, QuantMode_t... Modes>
inline constexpr bool isModeAmong = ((Mode == Modes) || ...);

/// A null pointer to the type that the fixpipe makes of an accumulator of type `T`.
template <QuantMode_t Mode, typename T>
constexpr auto fixpipeResult() {
  using Q = QuantMode_t;
  if constexpr (isModeAmong<Mode, Q::F322F16, Q::QF322F16_PRE, Q::DEQF16, Q::VDEQF16>)
    return static_cast<half *>(nullptr);
  else if constexpr (isModeAmong<Mode, Q::F322BF16, Q::QF322BF16_PRE, Q::QS322BF16_PRE,
                                 Q::VQS322BF16_PRE>)
    return static_cast<bfloat16_t *>(nullptr);
  else if constexpr (isModeAmong<Mode, Q::QF322B8_PRE, Q::VQF322B8_PRE, Q::REQ8, Q::VREQ8>)
    return static_cast<int8_t *>(nullptr);
  else if constexpr (Mode == Q::QF322HIF8_PRE)
    return static_cast<hifloat8_t *>(nullptr);
  else if constexpr (Mode == Q::QF322FP8_PRE)
    return static_cast<float8_e4m3_t *>(nullptr);
  else
    return static_cast<T *>(nullptr);
}

} // namespace ptovm_kit

namespace pto {

template <QuantMode_t Mode, typename T>
using FixpipeConsDType_t = std::remove_pointer_t<decltype(ptovm_kit::fixpipeResult<Mode, T>())>;

} // namespace pto
