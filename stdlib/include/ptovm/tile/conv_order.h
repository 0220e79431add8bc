// TTRANS between the element orders of feature maps and filters.
#pragma once

#include "conv_tile.h"
#include "recast.h"

namespace ptovm_kit {

template <typename... Values>
PTOVM_INLINE Operand listOf(Values... values) {
  return __ptovm_list(static_cast<long>(values)...);
}

template <typename T>
inline constexpr long storedElements =
    T::ShapeType::staticCount > 0 ? T::ShapeType::staticCount : T::bufferSize;

template <typename Dst, typename Src, typename Tmp>
class ConvReorder {
public:
  PTOVM_INLINE ConvReorder(Dst &dst, Src &src, Tmp &tmp) : dst_(dst), src_(src), tmp_(tmp) {}

  PTOVM_INLINE void run() const {
    using pto::Layout;
    if constexpr (goes(Layout::NCHW, Layout::NC1HWC0) || goes(Layout::GNCHW, Layout::GNC1HWC0))
      transposePlanes(dst_, true);
    else if constexpr (onA2A3 && (goes(Layout::NC1HWC0, Layout::NCHW) ||
                                  goes(Layout::GNC1HWC0, Layout::GNCHW)))
      transposePlanes(src_, false);
    else if constexpr (goes(Layout::NC1HWC0, Layout::FRACTAL_Z) ||
                       goes(Layout::GNC1HWC0, Layout::FRACTAL_Z))
      toFractal();
    else if constexpr (onA2A3 && goes(Layout::NCDHW, Layout::FRACTAL_Z_3D))
      toFractal3D();
    else
      __ptovm_refuse("TTRANS has no conversion between these two layouts on this profile");
  }

private:
  using Element = typename Src::DType;
  static constexpr long perBlock = 32 / sizeof(Element);
  static constexpr bool isGrouped =
      Src::layout == pto::Layout::GNCHW || Src::layout == pto::Layout::GNC1HWC0;

  static constexpr bool goes(pto::Layout from, pto::Layout to) {
    return Src::layout == from && Dst::layout == to;
  }

  PTOVM_INLINE Operand d() const { return recast<Element, 1, storedElements<Dst>>(dst_); }
  PTOVM_INLINE Operand a() const {
    using Spaced =
        std::conditional_t<goes(pto::Layout::GNC1HWC0, pto::Layout::FRACTAL_Z), Dst, Src>;
    return recast<Element, 1, storedElements<Spaced>>(src_);
  }
  PTOVM_INLINE long groups() const { return isGrouped ? src_.GetShape(0) : 1; }

  /// `blocked` is the tile that is [N, C1, H, W, C0].
  template <typename T>
  PTOVM_INLINE void transposePlanes(const T &blocked, bool toBlocked) const {
    const long planes = groups() * blocked.GetShape(isGrouped) * blocked.GetShape(isGrouped + 1);
    const long pixels = blocked.GetShape(isGrouped + 2) * blocked.GetShape(isGrouped + 3);
    const long c0 = blocked.GetShape(isGrouped + 4);
    const long rows = toBlocked ? pixels : c0, cols = toBlocked ? c0 : pixels;
    if (onA2A3 && (rows % perBlock != 0 || cols % perBlock != 0 || rows / perBlock > 255))
      issue("tpermute", d(), a(), listOf(planes, rows, cols), listOf(rows * cols, cols, 1),
            listOf(rows * cols, 1, rows), 0, 0, __ptovm_none(), word("on", "s", 0));
    else
      issue("tpermute", d(), a(), listOf(planes, rows, cols), listOf(rows * cols, cols, 1),
            listOf(rows * cols, 1, rows), 0, 0, tmp_);
  }

  /// [G, N, C1 * H * W, C0] becomes [G, C1 * H * W, N1 * N0, C0]. The source's groups lie as far
  /// apart as the result's, and only with groups are the missing filters zeroed.
  PTOVM_INLINE void toFractal() const {
    const long n = src_.GetShape(isGrouped), c0 = src_.GetShape(isGrouped + 4);
    const long taps =
        src_.GetShape(isGrouped + 1) * src_.GetShape(isGrouped + 2) * src_.GetShape(isGrouped + 3);
    const long paddedN = dst_.GetShape(1) * dst_.GetShape(2), group = taps * paddedN * c0;
    if (onA2A3 && !isGrouped && c0 % perBlock != 0)
      issue("tpermute", d(), a(), listOf(taps, n, c0), listOf(paddedN * c0, c0, 1),
            listOf(c0, taps * c0, 1), 0, 0, __ptovm_none(), word("on", "s", 0));
    else
      issue("tpermute", d(), a(), listOf(groups(), taps, n, c0), listOf(group, paddedN * c0, c0, 1),
            listOf(group, c0, taps * c0, 1), 0, 0);
    if constexpr (isGrouped)
      zeroMissingFilters(groups() * taps, n, paddedN, c0);
  }

  /// [N, C, D, H * W] becomes [D, C1, H * W, N1 * N0, C0], with zeros for what is missing.
  PTOVM_INLINE void toFractal3D() const {
    const long n = src_.GetShape(0), c = src_.GetShape(1), depth = src_.GetShape(2);
    const long pixels = src_.GetShape(3) * src_.GetShape(4), channel = depth * pixels;
    const long n0 = dst_.GetShape(2), c0 = dst_.GetShape(3), paddedN = (n + n0 - 1) / n0 * n0;
    const long whole = c / c0, rest = c % c0, c1 = whole + (rest != 0);
    const long tap = paddedN * c0, block = pixels * tap;
    issue("tpermute", d(), a(), listOf(depth, whole, pixels, n, c0),
          listOf(c1 * block, block, tap, c0, 1),
          listOf(pixels, c0 * channel, 1, c * channel, channel), 0, 0, tmp_);
    if (rest != 0) {
      pipe_barrier(PIPE_V);
      issue("tpermute", d(), a(), listOf(depth, pixels, n, rest), listOf(c1 * block, tap, c0, 1),
            listOf(pixels, 1, c * channel, channel), whole * block, whole * c0 * channel, tmp_);
      issue("tpermute", d(), 0, listOf(depth, pixels, n, c0 - rest), listOf(c1 * block, tap, c0, 1),
            whole * block + rest);
    }
    zeroMissingFilters(depth * c1 * pixels, n, paddedN, c0);
  }

  PTOVM_INLINE void zeroMissingFilters(long taps, long n, long paddedN, long c0) const {
    issue("tpermute", d(), 0, listOf(taps, (paddedN - n) * c0), listOf(paddedN * c0, 1), n * c0);
  }

  Dst &dst_;
  Src &src_;
  Tmp &tmp_;
};

} // namespace ptovm_kit
