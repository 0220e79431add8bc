// Conversion between element types, and quantisation.
#pragma once

#include "recast.h"

namespace ptovm_kit {

/// The rows of an `int4b_t` tile lie a byte apart for each column, though they fill only half.
template <typename T>
PTOVM_INLINE Operand converted(const T &tile) {
  if constexpr (isOneOf<typename T::DType, pto::int4b_t>)
    return recast<pto::int4b_t, T::Rows, T::Cols, 2 * T::Cols>(tile, tile.validRows(),
                                                               tile.validCols());
  else
    return tile.asOperand();
}

/// For 4-bit floats, the library zeroes whole rows and then writes only whole bytes.
template <typename T>
PTOVM_INLINE Operand conversionTarget(const T &tile) {
  if constexpr (isOneOf<typename T::DType, float4_e2m1x2_t, float4_e1m2x2_t>) {
    if (tile.validCols() < T::Cols)
      issue("texpands", recast<uint8_t, T::Rows, T::Cols / 2>(tile, tile.validRows()), 0);
    return T::handle(&tile, tile.address(), tile.validRows(), tile.validCols() / 2 * 2);
  } else {
    return converted(tile);
  }
}

template <typename Dst, typename Src>
constexpr pto::SaturationMode usualSaturation() {
  using To = typename Dst::DType;
  using From = typename Src::DType;
  const bool wraps = (isOneOf<From, half> && isOneOf<To, int8_t, uint8_t>) ||
                     (isOneOf<From, half, float, int32_t> && isOneOf<To, int16_t>) ||
                     (isOneOf<From, int64_t> && isOneOf<To, int32_t>);
  return wraps ? pto::SaturationMode::OFF : pto::SaturationMode::ON;
}

template <bool SetsMode, typename Dst, typename Src, typename... Tmp>
PTOVM_INLINE void convertTile(Dst &dst, Src &src, pto::RoundMode rounding,
                              pto::SaturationMode saturation, Tmp &...tmp) {
  if constexpr (!SetsMode)
    __ptovm_refuse("TCVT<false> is not supported: ptovm has no control register to take the "
                   "saturation mode from");
  issue("tcvt", conversionTarget(dst), converted(src), scratch(tmp)...,
        word("round", "none rint round floor ceil trunc odd", rounding),
        word("sat", "on off", saturation), columnsIfUnlike<Dst, Src>());
}

template <pto::QuantType Format, typename Dst, typename Src, typename Column, typename... Tmp>
PTOVM_INLINE void quantiseRows(Dst &dst, Src &src, Column &scale, Column *offset, Tmp &...tmp) {
  static_assert(Format == pto::QuantType::INT8_SYM || Format == pto::QuantType::INT8_ASYM,
                "an MX format takes tiles for exponents, maxima and factors");
  static_assert(std::is_signed_v<typename Dst::DType> == (Format == pto::QuantType::INT8_SYM),
                "INT8_SYM gives int8_t, and INT8_ASYM uint8_t");
  if constexpr (Format == pto::QuantType::INT8_SYM)
    issue("tquant.sym", dst, src, scale, scratch(tmp)...);
  else
    issue("tquant.asym", dst, src, scale, scratch(tmp)..., *offset);
}

/// The choices of an MX quantisation. With `DownColumns`, a group is 32 rows of one column.
template <bool ToFourBits, bool ScalesUp, bool DownColumns = false, bool Interleaved = false>
struct GroupQuantiser {
  template <typename Dst, typename Src, typename Exp, typename Max, typename Factors>
  PTOVM_INLINE static void run(Dst &dst, Src &src, Exp &exp, Max &max, Factors &factors) {
    using From = typename Src::DType;
    using To = std::conditional_t<ToFourBits, float4_e2m1x2_t, float8_e4m3_t>;
    // The library works on `half` by way of bfloat16, and leaves its intermediate results so.
    using Factor = std::conditional_t<isOneOf<From, half>, bfloat16_t, From>;
    using Largest = std::conditional_t<ScalesUp, From, Factor>;
    constexpr long pitch = DownColumns && !ToFourBits ? Dst::Cols : Src::Cols;
    constexpr bool takesWholeRows = !DownColumns && Exp::Rows == 1;
    const long rows = src.validRows();
    const long cols = takesWholeRows ? Src::Cols : src.validCols();
    if constexpr (sizeof(From) == 2)
      zeroMargin(src);
    issue("tquant", recast<To, Src::Rows, pitch>(dst, rows, cols),
          Src::handle(&src, src.address(), rows, cols), exp, perGroup<Largest, Src>(max),
          perGroup<Factor, Src>(factors), word("format", "mxfp8 mxfp4", ToFourBits),
          word("algorithm", "ocp nv", ScalesUp), word("groups", "- rows", DownColumns),
          switchIf("interleaved", Interleaved));
  }

private:
  template <typename Src>
  PTOVM_INLINE static void zeroMargin(Src &src) {
    using Padded = pto::Tile<Src::Loc, typename Src::DType, Src::Rows, Src::Cols, Src::BFractal,
                             Src::Rows, Src::Cols, Src::SFractal, 512, pto::PadValue::Zero>;
    if (src.validCols() < Src::Cols)
      issue("tfillpad_inplace", Padded::handle(&src, src.address(), src.validRows(), Src::Cols),
            src);
  }

  template <typename Element, typename Src, typename T>
  PTOVM_INLINE static Operand perGroup(T &tile) {
    if constexpr (DownColumns)
      return recast<Element, (Src::Rows + 31) / 32, Src::Cols>(tile);
    else
      return recast<Element, 1, T::Numel * sizeof(typename T::DType) / sizeof(Element)>(tile);
  }
};

} // namespace ptovm_kit

namespace pto {

template <bool NeedSetCtrl = true, typename Dst, typename Src, typename... Events>
PTOVM_INLINE RecordEvent TCVT(Dst &dst, Src &src, RoundMode mode, SaturationMode saturation,
                              Events &...events) {
  TSYNC(events...);
  ptovm_kit::convertTile<NeedSetCtrl>(dst, src, mode, saturation);
  return {};
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, typename... Events,
          ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCVT(Dst &dst, Src &src, RoundMode mode, Events &...events) {
  return TCVT<NeedSetCtrl>(dst, src, mode, ptovm_kit::usualSaturation<Dst, Src>(), events...);
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, typename Tmp, typename... Events,
          ptovm_kit::IfTile<Tmp> = 0>
PTOVM_INLINE RecordEvent TCVT(Dst &dst, Src &src, Tmp &tmp, RoundMode mode,
                              SaturationMode saturation, Events &...events) {
  TSYNC(events...);
  ptovm_kit::convertTile<NeedSetCtrl>(dst, src, mode, saturation, tmp);
  return {};
}

template <bool NeedSetCtrl = true, typename Dst, typename Src, typename Tmp, typename... Events,
          ptovm_kit::IfTile<Tmp> = 0, ptovm_kit::IfEvents<Events...> = 0>
PTOVM_INLINE RecordEvent TCVT(Dst &dst, Src &src, Tmp &tmp, RoundMode mode, Events &...events) {
  return TCVT<NeedSetCtrl>(dst, src, tmp, mode, ptovm_kit::usualSaturation<Dst, Src>(), events...);
}

template <QuantType Format, typename Dst, typename Src, typename Column, typename... Events,
          ptovm_kit::IfTile<Column> = 0>
PTOVM_INLINE RecordEvent TQUANT(Dst &dst, Src &src, Column &scale, Column *offset = nullptr,
                                Events &...events) {
  TSYNC(events...);
  ptovm_kit::quantiseRows<Format>(dst, src, scale, offset);
  return {};
}

template <QuantType Format, typename Dst, typename Src, typename Column, typename Tmp,
          typename... Events, ptovm_kit::IfTile<Tmp> = 0>
PTOVM_INLINE RecordEvent TQUANT(Dst &dst, Src &src, Column &scale, Tmp &tmp,
                                Column *offset = nullptr, Events &...events) {
  TSYNC(events...);
  ptovm_kit::quantiseRows<Format>(dst, src, scale, offset, tmp);
  return {};
}

template <QuantType Format, typename Dst, typename Src, typename Exp, typename Max,
          typename Factors, QuantScaleAlg Algorithm = QuantScaleAlg::OCP, typename... Events>
PTOVM_INLINE RecordEvent TQUANT(Dst &dst, Src &src, Exp *exp, Max *max, Factors *scaling,
                                Events &...events) {
  static_assert(Format == QuantType::MXFP8 || Format == QuantType::MXFP4_E2M1,
                "an integer format takes a column of scales");
  TSYNC(events...);
  ptovm_kit::GroupQuantiser<Format == QuantType::MXFP4_E2M1, Algorithm == QuantScaleAlg::NV>::run(
      dst, src, *exp, *max, *scaling);
  return {};
}

template <QuantType Format, VecStoreMode Order, typename Dst, typename Src, typename Exp,
          typename Max, typename Factors, typename... Events>
PTOVM_INLINE RecordEvent TQUANT(Dst &, Src &, Exp *, Max *, Factors *, Exp *, Events &...) {
  __ptovm_refuse("TQUANT with a VecStoreMode is not supported: the vendor's library has it only "
                 "in its CPU simulator. Repack the exponents with TMOV");
  return {};
}

/// A group is 32 rows on axis 0, and 32 columns on axis 1.
template <int Axis, MxQuantAlg Algorithm, bool Interleaved, typename Dst, typename Src,
          typename Exp, typename Max, typename Factors, typename... Events>
PTOVM_INLINE RecordEvent TQUANT(Dst &dst, Src &src, Exp *exp, Max *max, Factors *scaling,
                                Events &...events) {
  static_assert(Axis == 0 || (Axis == 1 && !Interleaved), "only axis 0 can be interleaved");
  constexpr bool toFourBits =
      Algorithm == MxQuantAlg::OcpMxFp4E2M1 || Algorithm == MxQuantAlg::NvMxFp4E2M1;
  constexpr bool scalesUp =
      Algorithm == MxQuantAlg::NvMxFp8E4M3 || Algorithm == MxQuantAlg::NvMxFp4E2M1;
  if constexpr (Algorithm == MxQuantAlg::Hif4)
    __ptovm_refuse("TQUANT to Hif4 is not supported");
  TSYNC(events...);
  ptovm_kit::GroupQuantiser<toFourBits, scalesUp, Axis == 0, Interleaved>::run(dst, src, *exp, *max,
                                                                               *scaling);
  return {};
}

template <int Axis, MxQuantAlg Algorithm, typename Dst, typename Src, typename Exp, typename Max,
          typename Factors, typename... Events>
PTOVM_INLINE RecordEvent TQUANT(Dst &dst, Src &src, Exp *exp, Max *max, Factors *scaling,
                                Events &...events) {
  return TQUANT<Axis, Algorithm, false>(dst, src, exp, max, scaling, events...);
}

template <typename Dst, typename Src, typename Column, typename... Events>
PTOVM_INLINE RecordEvent TDEQUANT(Dst &dst, Src &src, Column &scale, Column &offset,
                                  Events &...events) {
  TSYNC(events...);
  ptovm_kit::issue("tdequant", dst, src, scale, offset);
  return {};
}

} // namespace pto
