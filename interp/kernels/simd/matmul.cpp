#include "interp/kernels/matmul.h"

#include "interp/kernels/simd/vector.h"

namespace ptovm::PTOVM_SIMD_TARGET {
namespace {

constexpr int64_t vectorsInPanel = panelWidth / lanes;

// The block of the result that stays in registers.
#ifdef PTOVM_SIMD_NEON
constexpr int64_t blockRows = 4;
#else
constexpr int64_t blockRows = lanes == 16 ? 4 : lanes == 8 ? 6 : 2;
#endif
constexpr int64_t blockPanels = lanes == 16 ? 4 : 1;

Floats addProducts(Floats sum, Words a, Words b) {
  return fusedMultiplyAdd(bitCast<Floats>(a), bitCast<Floats>(b), sum);
}

Ints addProducts(Ints sum, Words a, Words b) {
#if defined(__AVX512F__)
  return sum + bitCast<Ints>(_mm512_madd_epi16(bitCast<__m512i>(a), bitCast<__m512i>(b)));
#elif defined(PTOVM_SIMD_X86)
  return sum + bitCast<Ints>(_mm256_madd_epi16(bitCast<__m256i>(a), bitCast<__m256i>(b)));
#elif defined(PTOVM_SIMD_NEON)
  const auto x = bitCast<int16x8_t>(a);
  const auto y = bitCast<int16x8_t>(b);
  return sum + vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#else
  auto high = [](Words pairs) { return bitCast<Ints>(pairs) >> 16; };
  return sum + high(a << 16) * high(b << 16) + high(a) * high(b);
#endif
}

template <typename Byte>
Byte *placeOf(const PanelMatrix<Byte> &matrix, int64_t row, int64_t vector) {
  return matrix.data + row * matrix.rowStride + vector / vectorsInPanel * matrix.panelStride +
         vector % vectorsInPanel * int64_t{sizeof(Floats)};
}

void finish(const MatmulTask &task, int64_t row, int64_t vector, Floats sum) {
  if (task.addend.data != nullptr)
    sum += load<Floats>(placeOf(task.addend, row, vector));
  store(placeOf(task.result, row, vector), canonical(sum));
}

void finish(const MatmulTask &task, int64_t row, int64_t vector, Ints sum) {
  if (task.addend.data != nullptr) {
    const Ints addend = load<Ints>(placeOf(task.addend, row, vector));
    const Ints wrapped = bitCast<Ints>(bitCast<Words>(sum) + bitCast<Words>(addend));
    sum = ((wrapped ^ sum) & (wrapped ^ addend)) < 0 ? (addend >> 31) ^ INT32_MAX : wrapped;
  }
  store(placeOf(task.result, row, vector), sum);
}

/// One block of the result, whose sums have the type `Sum`.
template <typename Sum, int64_t Panels>
[[gnu::flatten]] void multiplyBlock(const MatmulTask task, int64_t firstRow, int64_t firstPanel) {
  constexpr int64_t vectors = Panels * vectorsInPanel;
  const uint32_t *right = task.right + firstPanel * task.depth * panelWidth;
  const uint32_t *left[blockRows];
#pragma GCC unroll 8
  for (int64_t row = 0; row < blockRows; ++row)
    left[row] = task.left + (firstRow + row < task.rows ? firstRow + row : firstRow) * task.depth;

  Sum sums[size_t{blockRows * vectors}];
#pragma GCC unroll 32
  for (int64_t each = 0; each < blockRows * vectors; ++each)
    sums[each] = Sum{};
  for (int64_t k = 0; k < task.depth; ++k) {
    Words across[size_t{vectors}];
#pragma GCC unroll 8
    for (int64_t vector = 0; vector < vectors; ++vector)
      across[vector] = load<Words>(right + (vector / vectorsInPanel * task.depth + k) * panelWidth +
                                   vector % vectorsInPanel * lanes);
#pragma GCC unroll 32
    for (int64_t each = 0; each < blockRows * vectors; ++each)
      sums[each] = addProducts(sums[each], splat(load<uint32_t>(left[each / vectors] + k)),
                               across[each % vectors]);
  }

#pragma GCC unroll 32
  for (int64_t each = 0; each < blockRows * vectors; ++each)
    if (firstRow + each / vectors < task.rows)
      finish(task, firstRow + each / vectors, firstPanel * vectorsInPanel + each % vectors,
             sums[each]);
}

template <typename Sum>
void multiply(const MatmulTask &task) {
  int64_t panel = 0;
  for (; panel + blockPanels <= task.panels; panel += blockPanels)
    for (int64_t row = 0; row < task.rows; row += blockRows)
      multiplyBlock<Sum, blockPanels>(task, row, panel);
  for (; panel < task.panels; ++panel)
    for (int64_t row = 0; row < task.rows; row += blockRows)
      multiplyBlock<Sum, 1>(task, row, panel);
}

/// A term has at most 8 significant bits, so it is exact in f64, and its sum with an f32 is either
/// exact too or far from a tie: rounding that sum again gives what one fused step would.
void multiplyScaled(const MatmulTask &task) {
  using Doubles = Vector<double>;
  const int64_t groups = (task.depth + scaleGroupSize - 1) / scaleGroupSize;
  for (int64_t vector = 0; vector < task.panels * vectorsInPanel; ++vector) {
    const int64_t panel = vector / vectorsInPanel;
    const int64_t lane = vector % vectorsInPanel * lanes;
    const uint32_t *right = task.right + panel * task.depth * panelWidth + lane;
    const uint32_t *rightScales = task.rightScales + panel * groups * panelWidth + lane;
    for (int64_t row = 0; row < task.rows; ++row) {
      Floats sum{};
      for (int64_t k = 0; k < task.depth; ++k) {
        const int64_t group = k / scaleGroupSize;
        const double left = double{load<float>(task.left + row * task.depth + k)} *
                            load<float>(task.leftScales + row * groups + group);
        const Doubles term = left * castLanes<Doubles>(load<Floats>(right + k * panelWidth)) *
                             castLanes<Doubles>(load<Floats>(rightScales + group * panelWidth));
        sum = castLanes<Floats>(castLanes<Doubles>(sum) + term);
      }
      finish(task, row, vector, sum);
    }
  }
}

void widenBytes(std::byte *to, const std::byte *from, int64_t count) {
  int64_t done = 0;
  for (; done + lanes <= count; done += lanes)
    store(to + 2 * done, castLanes<Vector<int16_t>>(load<Vector<int8_t>>(from + done)));
  for (; done < count; ++done)
    store(to + 2 * done, int16_t{load<int8_t>(from + done)});
}

} // namespace

const MatmulKernels matmulKernels = {multiply<Floats>, multiply<Ints>, multiplyScaled, widenBytes};

} // namespace ptovm::PTOVM_SIMD_TARGET
