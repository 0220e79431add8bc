// Matrix products, and the instructions that configure the cube and the fixpipe.
#pragma once

#include "conv_tile.h"

namespace ptovm_kit {

template <typename T>
PTOVM_INLINE void awaitIfEvent(T &argument) {
  if constexpr (pto::all_events_v<T>)
    argument.Wait();
}

template <typename T>
PTOVM_INLINE Operand operandIfTile(const T &argument) {
  if constexpr (pto::all_events_v<T>)
    return __ptovm_nothing();
  else
    return validRegion(argument);
}

template <typename T>
PTOVM_INLINE bool asksForAlignedK(const T &argument) {
  if constexpr (pto::all_events_v<T>)
    return false;
  else
    return (T::Loc == pto::TileType::Left || T::Loc == pto::TileType::Right) &&
           argument.GetKAligned();
}

/// Only a2a3's product of two f32 matrices has the choice.
template <bool HasChoice, typename Sum, typename Second, typename Third, typename... Rest>
PTOVM_INLINE Operand kAlignedOption(const Sum &, const Second &second, const Third &third,
                                    const Rest &...rest) {
  if constexpr (HasChoice && !onA5 && isOneOf<typename Third::DType, float>)
    return option("kaligned", long{asksForAlignedK(second) || asksForAlignedK(third) ||
                                   (asksForAlignedK(rest) || ...)});
  else
    return __ptovm_nothing();
}

template <typename Conv>
PTOVM_INLINE Operand featureMapOption(const Conv &conv) {
  const long planes = unitsIn(conv.GetChannelSize(), perBlock<typename Conv::DType>);
  return option("shape",
                __ptovm_list(1L, greater(planes, 1), long{conv.GetFmapH()}, long{conv.GetFmapW()}));
}

template <typename Conv>
PTOVM_INLINE Operand marginsOption(const Conv &conv) {
  return option("pads", __ptovm_list(long{conv.GetPadList(0)}, long{conv.GetPadList(1)},
                                     long{conv.GetPadList(2)}, long{conv.GetPadList(3)}));
}

PTOVM_INLINE Operand pairOption(const char *key, long height, long width) {
  return option(key, __ptovm_list(height, width));
}

PTOVM_INLINE Operand fmatrixOption(pto::SetFmatrixMode mode) {
  return word("fmatrix", "a_auto b_auto a_manual b_manual", mode);
}

} // namespace ptovm_kit

namespace pto {

// The tiles come in the order of the instruction's operands, and any events after them.
#define PTOVM_MATRIX_PRODUCT(NAME, mnemonic, alignsK)                                              \
  template <AccPhase Phase, typename... Arguments>                                                 \
  PTOVM_INLINE RecordEvent NAME(Arguments &...arguments) {                                         \
    (ptovm_kit::awaitIfEvent(arguments), ...);                                                     \
    ptovm_kit::issue(mnemonic, ptovm_kit::operandIfTile(arguments)...,                             \
                     ptovm_kit::unitOption(Phase),                                                 \
                     ptovm_kit::kAlignedOption<alignsK>(arguments...));                            \
    return {};                                                                                     \
  }                                                                                                \
  template <typename... Arguments>                                                                 \
  PTOVM_INLINE RecordEvent NAME(Arguments &...arguments) {                                         \
    return NAME<AccPhase::Unspecified>(arguments...);                                              \
  }
PTOVM_MATRIX_PRODUCT(TMATMUL, "tmatmul", true)
PTOVM_MATRIX_PRODUCT(TMATMUL_ACC, "tmatmul_acc", true)
PTOVM_MATRIX_PRODUCT(TMATMUL_BIAS, "tmatmul_bias", true)
PTOVM_MATRIX_PRODUCT(TMATMUL_MX, "tmatmul_mx", false)
PTOVM_MATRIX_PRODUCT(TGEMV, "tgemv", false)
PTOVM_MATRIX_PRODUCT(TGEMV_ACC, "tgemv_acc", false)
PTOVM_MATRIX_PRODUCT(TGEMV_BIAS, "tgemv_bias", false)
PTOVM_MATRIX_PRODUCT(TGEMV_MX, "tgemv_mx", false)
#undef PTOVM_MATRIX_PRODUCT

template <typename Scales, typename Factor, typename... Events>
PTOVM_INLINE RecordEvent TGET_SCALE_ADDR(Scales &dst, Factor &src, Events &...events) {
  TSYNC(events...);
  TASSIGN(dst, src.address() / 16);
  return {};
}

template <typename Element>
PTOVM_INLINE uint64_t GetScaleAddr(Element *factor) {
  return (uint64_t)factor / 16;
}

template <typename Output, typename... Events>
PTOVM_INLINE RecordEvent SET_QUANT_SCALAR(float scale, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("set_quant_scalar", ptovm_kit::typeOption<Output>(), scale);
  return {};
}

template <typename Table, typename... Events>
PTOVM_INLINE RecordEvent SET_QUANT_VECTOR(Table &table, Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("set_quant_vector", table);
  return {};
}

template <typename Conv, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL, typename... Events>
PTOVM_INLINE RecordEvent SETFMATRIX(Conv &src, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  issue("setfmatrix", src, featureMapOption(src), marginsOption(src), fmatrixOption(Mode));
  return {};
}

template <typename Conv, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL, typename... Events>
PTOVM_INLINE RecordEvent SET_IMG2COL_RPT(Conv &src, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  issue("set_img2col_rpt", src, fmatrixOption(Mode), option("dstride", long{src.GetDstStride()}),
        option("repeat", __ptovm_list(long{src.GetRepeatStride()}, long{src.GetRepeatTime()},
                                      long{src.GetRepeatMode()})));
  return {};
}

template <typename Conv, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL, typename... Events>
PTOVM_INLINE RecordEvent SET_IMG2COL_PADDING(Conv &src, Events &...events) {
  using namespace ptovm_kit;
  TSYNC(events...);
  issue("set_img2col_padding", src, option("pad", src.GetPadValue()), fmatrixOption(Mode));
  // a2a3 has one register for both.
  if constexpr (!onA5)
    issue("set_img2col_padding", src, option("pad", src.GetPadValue()),
          fmatrixOption(SetFmatrixMode(int(Mode) ^ 1)));
  return {};
}

template <typename Dst, typename Conv, SetFmatrixMode Mode = SetFmatrixMode::FMATRIX_A_MANUAL,
          typename... Events>
PTOVM_INLINE RecordEvent TIMG2COL(Dst &dst, Conv &src, uint16_t row = 0, uint16_t col = 0,
                                  Events &...events) {
  using namespace ptovm_kit;
  constexpr bool isManual = Mode >= SetFmatrixMode::FMATRIX_A_MANUAL;
  TSYNC(events...);
  issue("assert",
        !src.GetTranspose() && src.GetDstMposition() == 0 &&
            src.GetChannelSize() % perBlock<typename Conv::DType> == 0 &&
            (isManual || src.GetRepeatTime() <= 1),
        __ptovm_text("TIMG2COL is not supported with a transpose, a destination position, repeats, "
                     "or channels that are not whole blocks of 32 bytes"));
  issue("timg2col", dst, src.blocks(0, 0), row, col, featureMapOption(src), marginsOption(src),
        pairOption("filter", src.GetFilterH(), src.GetFilterW()),
        pairOption("stride", src.GetStrideH(), src.GetStrideW()),
        pairOption("dilation", src.GetDilationH(), src.GetDilationW()),
        option("pad", src.GetPadValue()), fmatrixOption(Mode),
        option("dstride", long{src.GetDstStride()}));
  return {};
}

} // namespace pto
