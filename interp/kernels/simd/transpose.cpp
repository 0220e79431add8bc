#include "interp/kernels/transpose.h"

#include "interp/kernels/simd/vector.h"

#include <utility>

namespace ptovm::PTOVM_SIMD_TARGET {
namespace {

/// Squares whose rows are 16 bytes, which divide the boxes of every layout.
template <typename T>
struct Square {
  static constexpr int side = 16 / sizeof(T);
  using Row [[gnu::vector_size(16)]] = T;

  template <int First, int... Lane>
  static Row zip(Row a, Row b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (First + Lane / 2 + Lane % 2 * side)...);
  }

  /// A perfect shuffle of the rows, done log2(side) times, is a transposition.
  static void transpose(std::byte *to, int64_t toPitch, const std::byte *from, int64_t fromPitch) {
    constexpr std::make_integer_sequence<int, side> allLanes;
    Row rows[size_t{side}];
#pragma GCC unroll 16
    for (int row = 0; row < side; ++row)
      rows[row] = load<Row>(from + row * fromPitch);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz(side); ++round) {
      Row zipped[size_t{side}];
#pragma GCC unroll 8
      for (int64_t row = 0; row < side / 2; ++row) {
        zipped[2 * row] = zip<0>(rows[row], rows[row + side / 2], allLanes);
        zipped[2 * row + 1] = zip<side / 2>(rows[row], rows[row + side / 2], allLanes);
      }
#pragma GCC unroll 16
      for (int row = 0; row < side; ++row)
        rows[row] = zipped[row];
    }
#pragma GCC unroll 16
    for (int row = 0; row < side; ++row)
      store(to + row * toPitch, rows[row]);
  }
};

template <typename T>
void transposeElements(const TransposeTask &task) {
  constexpr int64_t size = sizeof(T);
  constexpr int64_t side = Square<T>::side;
  const auto [to, toPitch, from, fromPitch, rows, cols] = task;
  const int64_t wholeRows = rows / side * side;
  const int64_t wholeCols = cols / side * side;
  for (int64_t row = 0; row < wholeRows; row += side)
    for (int64_t col = 0; col < wholeCols; col += side)
      Square<T>::transpose(to + col * toPitch + row * size, toPitch,
                           from + row * fromPitch + col * size, fromPitch);
  for (int64_t row = wholeCols == cols ? wholeRows : 0; row < rows; ++row)
    for (int64_t col = row < wholeRows ? wholeCols : 0; col < cols; ++col)
      store(to + col * toPitch + row * size, load<T>(from + row * fromPitch + col * size));
}

} // namespace

const TransposeKernels transposeKernels = {{transposeElements<uint8_t>, transposeElements<uint16_t>,
                                            transposeElements<uint32_t>,
                                            transposeElements<uint64_t>}};

} // namespace ptovm::PTOVM_SIMD_TARGET
