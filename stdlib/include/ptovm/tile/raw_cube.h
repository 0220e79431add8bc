// The compiler's own cube instructions, which take addresses.
#pragma once

#include "raw_copy.h"

namespace ptovm_kit {

/// A matrix in whole boxes of `boxRows` x `boxCols`. Its extents must come out as constants.
template <typename Element>
PTOVM_INLINE Operand packedMatrix(const char *buffer, const char *layout, long fractalBytes,
                                  long address, long rows, long cols, long boxRows, long boxCols) {
  const long allRows = (rows + boxRows - 1) / boxRows * boxRows;
  const long allCols = (cols + boxCols - 1) / boxCols * boxCols;
  return __ptovm_tile(__ptovm_name((Address)address), buffer, elementWord<Element>, layout, allRows,
                      allCols, allRows, allCols, fractalBytes, "null", 0, address, rows, cols);
}

/// Boxes of 32 bytes: `lines` runs of `length`, from box `first` of line `firstLine` on.
PTOVM_INLINE void moveScaleBoxes(const char *buffer, uint64_t to, Address from, long firstLine,
                                 long first, long lines, long length, long fromPitch,
                                 long toPitch) {
  issue("move_bursts", startIn(buffer, (Address)to),
        startIn("mat", (const char *)from + 32 * (firstLine * fromPitch + first)), lines,
        32 * length, 32 * toPitch, 32 * fromPitch);
}

} // namespace ptovm_kit

template <typename... Boxes>
PTOVM_INLINE void load_cbuf_to_ca_mx(uint64_t dst, ptovm_kit::Address src, Boxes... boxes) {
  ptovm_kit::moveScaleBoxes("scaleleft", dst, src, boxes...);
}

template <typename... Boxes>
PTOVM_INLINE void load_cbuf_to_cb_mx(uint64_t dst, ptovm_kit::Address src, Boxes... boxes) {
  ptovm_kit::moveScaleBoxes("scaleright", dst, src, boxes...);
}

/// The scales lie at their factor's address divided by 16.
template <typename Left, typename Right>
PTOVM_INLINE void mad_mx(float *c, Left *a, Right *b, uint16_t m, uint16_t k, uint16_t n,
                         uint8_t unitFlag, bool avoidsGemv, bool addsBias, bool startsAtZero) {
  using namespace ptovm_kit;
  constexpr long width = 256 / elementBits<Left>;
  const long groups = (k + 31) / 32;
  if (addsBias || (m == 1 && !avoidsGemv))
    __ptovm_refuse(
        "mad_mx is not supported with a bias or a single row: use TMATMUL_MX or TGEMV_MX");
  const Operand operands[] = {
      packedMatrix<float>("acc", "nz", 1024, (long)c, m, n, 16, 16),
      packedMatrix<Left>("left", "nz", 512, (long)a, m, k, 16, width),
      packedMatrix<float8_e8m0_t>("scaleleft", "zz", 32, (long)a / 16, m, groups, 16, 2),
      packedMatrix<Right>("right", "zn", 512, (long)b, k, n, width, 16),
      packedMatrix<float8_e8m0_t>("scaleright", "nn", 32, (long)b / 16, groups, n, 2, 16)};
  issue(startsAtZero ? "tmatmul_mx" : "tmatmul_mx_acc", operands[0], operands[1], operands[2],
        operands[3], operands[4], word("unit", "- - partial final", unitFlag));
}

/// The value of timg2col's margins.
PTOVM_INLINE void set_padding(uint32_t bits) {
  using namespace ptovm_kit;
  if (!__ptovm_on_cube())
    return;
  const Operand any = startIn<uint32_t>("mat", nullptr);
  issue("set_img2col_padding", any, option("pad", bits), word("fmatrix", "a_manual", 0));
  if constexpr (!onA5)
    issue("set_img2col_padding", any, option("pad", bits), word("fmatrix", "b_manual", 0));
}
