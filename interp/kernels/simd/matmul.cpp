#include "interp/kernels/matmul.h"

#include "interp/kernels/simd/vector.h"

namespace ptovm::PTOVM_SIMD_TARGET {
namespace {

constexpr int64_t vectorsInPanel = panelWidth / lanes;

// The block of the result that stays in registers.
constexpr int64_t blockRows = lanes == 16 ? 4 : lanes == 8 ? 6 : 2;
constexpr int64_t blockPanels = lanes == 16 ? 4 : 1;

/// So many products of two i8 stay within 2^24, where f32 holds every whole number.
constexpr int64_t exactDepth = 1024;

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
void multiplyBlock(const MatmulTask task, int64_t firstRow, int64_t firstPanel) {
  constexpr int64_t vectors = Panels * vectorsInPanel;
  constexpr bool isExact = __is_same(Sum, Ints);
  const float *right = task.right + firstPanel * task.depth * panelWidth;
  const float *left[blockRows];
#pragma GCC unroll 8
  for (int64_t row = 0; row < blockRows; ++row)
    left[row] = task.left + (firstRow + row < task.rows ? firstRow + row : firstRow) * task.depth;

  Sum totals[blockRows][vectors];
  int64_t k = 0;
  do {
    const bool isFirst = k == 0;
    const int64_t end = isExact && k + exactDepth < task.depth ? k + exactDepth : task.depth;
    Floats sums[blockRows][vectors];
#pragma GCC unroll 32
    for (int64_t each = 0; each < blockRows * vectors; ++each)
      sums[each / vectors][each % vectors] = Floats{};
    for (; k < end; ++k) {
      Floats across[vectors];
#pragma GCC unroll 8
      for (int64_t vector = 0; vector < vectors; ++vector)
        across[vector] =
            load<Floats>(right + (vector / vectorsInPanel * task.depth + k) * panelWidth +
                         vector % vectorsInPanel * lanes);
#pragma GCC unroll 32
      for (int64_t each = 0; each < blockRows * vectors; ++each) {
        Floats &sum = sums[each / vectors][each % vectors];
        sum = fusedMultiplyAdd(splat(left[each / vectors][k]), across[each % vectors], sum);
      }
    }
#pragma GCC unroll 32
    for (int64_t each = 0; each < blockRows * vectors; ++each) {
      const Sum sum = castLanes<Sum>(sums[each / vectors][each % vectors]);
      Sum &total = totals[each / vectors][each % vectors];
      total = isFirst ? sum : total + sum;
    }
  } while (isExact && k < task.depth);

#pragma GCC unroll 32
  for (int64_t each = 0; each < blockRows * vectors; ++each)
    if (firstRow + each / vectors < task.rows)
      finish(task, firstRow + each / vectors, firstPanel * vectorsInPanel + each % vectors,
             totals[each / vectors][each % vectors]);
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
    const float *right = task.right + panel * task.depth * panelWidth + lane;
    const float *rightScales = task.rightScales + panel * groups * panelWidth + lane;
    for (int64_t row = 0; row < task.rows; ++row) {
      Floats sum{};
      for (int64_t k = 0; k < task.depth; ++k) {
        const int64_t group = k / scaleGroupSize;
        const double left =
            double{task.left[row * task.depth + k]} * task.leftScales[row * groups + group];
        const Doubles term = left * castLanes<Doubles>(load<Floats>(right + k * panelWidth)) *
                             castLanes<Doubles>(load<Floats>(rightScales + group * panelWidth));
        sum = castLanes<Floats>(castLanes<Doubles>(sum) + term);
      }
      finish(task, row, vector, sum);
    }
  }
}

} // namespace

const MatmulKernels matmulKernels = {multiply<Floats>, multiply<Ints>, multiplyScaled};

} // namespace ptovm::PTOVM_SIMD_TARGET
