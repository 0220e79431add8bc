// The matrix product.
#pragma once

#include "local_tensor.h"

namespace AscendC {

struct MmadParams {
  MmadParams() = default;
  PTOVM_INLINE constexpr MmadParams(long m, long n, long k, long unitFlag, bool cmatrixSource,
                                    bool cmatrixInitVal)
      : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource),
        cmatrixInitVal(cmatrixInitVal) {}
  PTOVM_INLINE constexpr MmadParams(long m, long n, long k, bool isBias, long, bool, bool, bool)
      : m(m), n(n), k(k), isBias(isBias) {}

  long m = 0, n = 0, k = 0, unitFlag = 0;
  bool isBias = false, kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true,
       disableGemv = false;
  // Only older products read these.
  long fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

enum class HF32Mode : uint8_t { ENABLE, DISABLE };
enum class HF32TransMode : uint8_t { NEAREST_ZERO, NEAREST_EVEN };

} // namespace AscendC

namespace ptovm_asc {

PTOVM_INLINE Operand unitFlagOption(long unitFlag) {
  return word("unit", "- - partial final", unitFlag & 3);
}

struct Extent {
  long rows, cols;
};

/// A matrix that fills `all`, in fractals of `box`. Of these, `valid` counts.
template <typename T, Hardware Buffer>
PTOVM_INLINE Operand matrixIn(const Place &place, pipe_t reader, const char *layout, Extent box,
                              Extent all, Extent valid) {
  place.requireUsable<Buffer>(reader);
  return __ptovm_shaped(__ptovm_tile(place.origin, factsOf<Buffer>.word, elementWord<T>, layout,
                                     box.rows, box.cols, box.rows, box.cols,
                                     Buffer == Hardware::L0C ? 1024 : 512, "null", 0, place.address,
                                     valid.rows, valid.cols),
                        all.rows, all.cols);
}

/// The last fractal of a matrix may reach past its tensor, but no element that counts may.
template <typename T>
PTOVM_INLINE void requireHolds(const Place &place, long elements) {
  require("require.out_of_bounds", bytesOf<T>(elements) <= place.bytes,
          place.about("the matrix needs {} bytes of the LocalTensor @, which has {}; a card would "
                      "use whatever lies after it"),
          bytesOf<T>(elements), place.bytes);
}

/// Up to the last element of a matrix whose fractals are `width` wide, and `rowsOfColumn` apart.
PTOVM_INLINE long elementsOfNz(Extent valid, long width, long rowsOfColumn) {
  return (valid.cols - 1) / width * width * rowsOfColumn + (valid.rows - 1) * width +
         (valid.cols - 1) % width + 1;
}

template <typename T>
PTOVM_INLINE Operand sumsIn(const Place &place, pipe_t reader, Extent valid, long rowsOfColumn) {
  requireHolds<T>(place, elementsOfNz(valid, fractalRows, rowsOfColumn));
  return matrixIn<T, Hardware::L0C>(place, reader, "nz", {16, 16},
                                    {rowsOfColumn, wholeUnits(valid.cols, 16)}, valid);
}

template <typename Sum, typename Left, typename Right>
struct Product {
  Place c, a, b;
  long m, n, k, unitFlag;
  bool alignsK;

  template <bool IsOneRow>
  PTOVM_INLINE Operand left() const {
    constexpr long width = perBlock<Left>;
    const long cols = wholeUnits(k, alignsK ? 16 : width), rows = wholeUnits(m, 16);
    if constexpr (IsOneRow) {
      requireHolds<Left>(a, k);
      return matrixIn<Left, Hardware::L0A>(a, PIPE_M, "nd", {1, width}, {1, cols}, {1, k});
    }
    requireHolds<Left>(a, rows * wholeUnits(k, width) - fractalRows * width + 1);
    return matrixIn<Left, Hardware::L0A>(a, PIPE_M, onA5 ? "nz" : "zz", {16, width}, {rows, cols},
                                         {m, k});
  }

  /// `start` is what the product is added to: a row of the bias table, or other sums.
  template <bool IsOneRow, typename... Start>
  PTOVM_INLINE void run(const char *mnemonic, Operand before, Start... after) const {
    constexpr long width = perBlock<Right>;
    const Extent all{wholeUnits(k, width), wholeUnits(n, 16)};
    requireHolds<Right>(b, all.rows * all.cols - fractalRows * width + 1);
    issue(mnemonic, sums(c, written), before, left<IsOneRow>(),
          matrixIn<Right, Hardware::L0B>(b, PIPE_M, "zn", {width, 16}, all, {k, n}), after...,
          unitFlagOption(unitFlag),
          !IsOneRow && !onA5 && isOneOf<Left, float> ? option("kaligned", alignsK)
                                                     : __ptovm_nothing());
  }

  PTOVM_INLINE Operand sums(const Place &place, pipe_t reader) const {
    return sumsIn<Sum>(place, reader, {m, n}, wholeUnits(m, 16));
  }

  template <bool IsOneRow>
  PTOVM_INLINE void addTo(const Place &start, bool startsAtZero) const {
    if (startsAtZero) {
      run<IsOneRow>(IsOneRow ? "tgemv" : "tmatmul", __ptovm_nothing());
    } else if (start.liesIn(Hardware::BIAS)) {
      requireHolds<Sum>(start, n);
      run<IsOneRow>(IsOneRow ? "tgemv_bias" : "tmatmul_bias", __ptovm_nothing(),
                    matrixIn<Sum, Hardware::BIAS>(start, PIPE_M, "nd", {1, 16},
                                                  {1, wholeUnits(n, 16)}, {1, n}));
    } else if (start.address == c.address) {
      run<IsOneRow>(IsOneRow ? "tgemv_acc" : "tmatmul_acc", __ptovm_nothing());
    } else {
      run<IsOneRow>(IsOneRow ? "tgemv_acc" : "tmatmul_acc", sums(start, PIPE_M));
    }
  }
};

template <typename Sum, typename Left, typename Right>
PTOVM_INLINE void multiply(const Place &c, const Place &a, const Place &b, const Place &start,
                           bool startsAtZero, const MmadParams &params) {
  const Product<Sum, Left, Right> product{c,
                                          a,
                                          b,
                                          PTOVM_FIELD("m", params.m, 12, true),
                                          PTOVM_FIELD("n", params.n, 12, true),
                                          PTOVM_FIELD("k", params.k, 12, true),
                                          params.unitFlag,
                                          !onA5 && isOneOf<Left, float> && params.kDirectionAlign};
  if (product.m == 0 || product.n == 0 || product.k == 0)
    return;
  const bool isOneRow = product.m == 1 && !(onA5 && params.disableGemv);
  if constexpr (isOneOf<Left, int4b_t>)
    insist(!isOneRow, "ptovm does not run Mmad on one row of int4b_t; use an m of 16");
  else if (isOneRow)
    return product.template addTo<true>(start, startsAtZero);
  product.template addTo<false>(start, startsAtZero);
}

} // namespace ptovm_asc

namespace AscendC {

template <typename T, typename U, typename S>
PTOVM_INLINE void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &left,
                       const LocalTensor<S> &right, const MmadParams &params) {
  using namespace ptovm_asc;
  if (!__ptovm_on_cube())
    return;
  const Place sums = dst.place();
  // The card takes the address of the bias from a field that this form leaves at 0.
  const Place table{0, factsOf<Hardware::BIAS>.bytes, TPosition::C2};
  const bool startsAtZero = params.cmatrixInitVal && !params.isBias;
  if (params.cmatrixSource)
    multiply<T, U, S>(sums, left.place(), right.place(), table, startsAtZero, params);
  else
    multiply<T, U, S>(sums, left.place(), right.place(), sums, startsAtZero, params);
}

template <typename T, typename U, typename S, typename V>
PTOVM_INLINE void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &left,
                       const LocalTensor<S> &right, const LocalTensor<V> &bias,
                       const MmadParams &params) {
  if (__ptovm_on_cube())
    ptovm_asc::multiply<T, U, S>(dst.place(), left.place(), right.place(), bias.place(),
                                 params.cmatrixInitVal && !(ptovm_asc::onA5 && params.isBias),
                                 params);
}

PTOVM_INLINE void SetHF32Mode(bool enables) {
  if (__ptovm_on_cube())
    ptovm_asc::issue("sethf32mode", enables);
}
PTOVM_INLINE void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }

/// It matters only with HF32, which ptovm refuses.
PTOVM_INLINE void SetHF32TransMode(bool roundsToZero) {}
PTOVM_INLINE void SetHF32TransMode(HF32TransMode mode) {}

/// The order in which the fractals of a product are finished changes no value.
PTOVM_INLINE void SetMMLayoutTransform(bool isRowMajor) {}
PTOVM_INLINE void SetMMRowMajor() {}
PTOVM_INLINE void SetMMColumnMajor() {}

} // namespace AscendC
