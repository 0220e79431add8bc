// The compiler's own copies that feed the bias table and the fixpipe, and that empty an
// accumulator.
#pragma once

#include "quant_mode.h"
#include "raw_copy.h"

namespace ptovm_kit {

// What `set_nd_para`, `set_quant_pre` and `set_fpc` were last given.
inline uint64_t matrixRepeats = 0, quantWord = 0, quantTables = 0;

/// The first `count` elements of a row that is as long as the bias table.
template <typename Element>
PTOVM_INLINE Operand biasRow(const char *buffer, Address address, long count) {
  constexpr long cols = onA5 ? 1024 : 256;
  return __ptovm_tile(__ptovm_name(address), buffer, elementWord<Element>, "nd", 1, cols, 1, cols,
                      512, "null", 0, (long)address, 1, count);
}

PTOVM_INLINE void requireOneRun(long count) {
  issue("assert", count == 1,
        __ptovm_text("a copy to the bias table or the fixpipe's is supported only with one run"));
}

/// One column of an accumulator's boxes, which begins at column `first`.
template <typename Sum, typename... Options>
PTOVM_INLINE void storeBoxColumn(Operand to, const Sum *from, long rows, long cols, long first,
                                 uint64_t mode, Options... options) {
  constexpr long mostRows = onA5 ? 4096 : 2048;
  const Operand sums = __ptovm_tile(__ptovm_name(from), "acc", elementWord<Sum>, "nz", mostRows, 16,
                                    mostRows, 16, 1024, "null", 0, (long)from, rows, cols);
  if (mode == VREQ8 || mode == VDEQF16 || mode == VQF322B8_PRE) {
    const long table = (quantTables >> 8 & 0xFF) * 128 + first * sizeof(uint64_t);
    issue("setfpc", startIn<uint64_t>("scaling", (Address)table));
    issue("tstore", to, sums, word("mode", "vquant", 0), options...);
  } else if (mode == REQ8 || mode == DEQF16 || mode == QF322B8_PRE) {
    issue("tstore", to, sums, quantWord, word("mode", "quant", 0), options...);
  } else {
    issue("assert", mode == NoQuant || mode == F322F16 || mode == F322BF16,
          __ptovm_text("copy_matrix_cc_to_gm is not supported with this QuantMode_t"));
    issue("tstore", to, sums, options...);
  }
}

} // namespace ptovm_kit

/// The length counts the source, in units of 64 bytes, or on a5 of 32. Halves are always widened.
template <typename Place, typename T>
PTOVM_INLINE void copy_cbuf_to_bt(Place dst, T *src, uint16_t, uint16_t count, uint16_t length,
                                  uint16_t, uint16_t) {
  using namespace ptovm_kit;
  using Bias = std::conditional_t<sizeof(T) == 2, float, T>;
  const long elements = length * (onA5 ? 32 : 64) / sizeof(T);
  requireOneRun(count);
  issue("tmov", biasRow<Bias>("bias", (Address)dst, elements), biasRow<T>("mat", src, elements));
}

/// The length counts units of 128 bytes, or on a5 of 64.
PTOVM_INLINE void copy_cbuf_to_fbuf(void *dst, ptovm_kit::Address src, uint16_t count,
                                    uint16_t length, uint16_t, uint16_t) {
  using namespace ptovm_kit;
  requireOneRun(count);
  issue("move_bursts", startIn("scaling", dst), startIn("mat", src), 1, length * (onA5 ? 64 : 128),
        0, 0);
}

/// Bits 0 to 15 count the matrices. Bits 16 to 31 are their stride in boxes, and 32 to 47 in GM.
PTOVM_INLINE void set_nd_para(uint64_t bits) { ptovm_kit::matrixRepeats = bits; }
PTOVM_INLINE void set_quant_pre(uint64_t word) { ptovm_kit::quantWord = word; }
/// Bits 8 to 15 are the address of the quantisation table, in units of 128 bytes.
PTOVM_INLINE void set_fpc(uint64_t bits) { ptovm_kit::quantTables = bits; }

/// a2a3's form. `srcStride` counts rows. `dstStride` counts the elements from row to row, or
/// without `toRows` the blocks from one column of boxes to the next.
template <typename T, typename Sum>
PTOVM_INLINE void copy_matrix_cc_to_gm(T *dst, Sum *src, uint8_t, uint16_t cols, uint16_t rows,
                                       uint32_t dstStride, uint16_t srcStride, uint8_t unitFlag,
                                       uint64_t mode, uint8_t relu, bool splitsBoxes, bool toRows) {
  using namespace ptovm_kit;
  constexpr long boxCols = sizeof(T) == 1 ? 32 : 16;
  issue("assert", !splitsBoxes && relu <= 1,
        __ptovm_text("copy_matrix_cc_to_gm is not supported with a channel split or a leaky ReLU"));
  const long matrices = toRows ? matrixRepeats & 0xFFFF : 1;
  for (long matrix = 0; matrix < matrices; ++matrix)
    for (long col = 0; col < cols; col += 16) {
      const long count = cols - col < 16 ? cols - col : 16;
      const long place = toRows ? matrix * (matrixRepeats >> 32 & 0xFFFF) + col
                                : col / boxCols * dstStride * 32 / sizeof(T) + col % boxCols;
      storeBoxColumn(__ptovm_view(__ptovm_name(dst), elementWord<T>, "nd", dst + place,
                                  __ptovm_list(long{rows}, count),
                                  __ptovm_list(toRows ? long{dstStride} : boxCols, 1L)),
                     src + matrix * (matrixRepeats >> 16 & 0xFFFF) * 256 + col * srcStride, rows,
                     count, col, mode, switchIf("relu", relu != 0),
                     word("unit", "- - partial final", unitFlag));
    }
}

/// The same, with the numbers packed into two words.
template <typename T, typename Sum>
PTOVM_INLINE void copy_matrix_cc_to_gm(T *dst, Sum *src, uint64_t sizes, uint64_t modes) {
  copy_matrix_cc_to_gm(dst, src, 0, sizes >> 4 & 0xFFF, sizes >> 16, sizes >> 32, modes,
                       modes >> 32 & 3, modes >> 34 & 0x1F, modes >> 39 & 7, modes >> 42 & 1,
                       modes >> 43 & 1);
}
