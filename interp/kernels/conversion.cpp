#include "interp/kernels/conversion.h"

#include "interp/kernels/row_kernels.h"
#include "isa/support/ids.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace ptovm {
namespace {

using WideningTable = std::array<uint32_t, 256>;

/// The f32 for each code of a type of at most 8 bits.
const WideningTable &wideningTableOf(ElementType type) {
  static const auto tables = [] {
    std::array<WideningTable, elementTypeCount> all{};
    for (ElementType from : IdRange(ElementType{elementTypeCount}))
      for (uint64_t code = 0; bitsOf(from) <= 8 && code < 256; ++code)
        all[indexOf(from)][code] =
            static_cast<uint32_t>(convert(Scalar::fromBits(code, from), ElementType::F32).bits);
    return all;
  }();
  return tables[indexOf(type)];
}

void widenByTable(const BlockOut &out, const BlockIn &in) {
  const uint32_t *table = wideningTableOf(in.type).data();
  const int64_t perByteLog2 = bitsOf(in.type) == 4 ? 1 : 0;
  const auto [rows, cols] = out.extent;
  for (int64_t row = 0; row < rows; ++row) {
    const auto *codes = reinterpret_cast<const uint8_t *>(in.data + row * in.pitch);
    std::byte *values = out.data + row * out.pitch;
    for (int64_t col = 0; col < cols; ++col)
      std::memcpy(values + col * 4, table + (codes[col >> perByteLog2] >> (col & perByteLog2) * 4),
                  4);
  }
}

void widenBlock(const BlockOut &out, const BlockIn &in, Rounding rounding) {
  if (const RowKernel kernel = conversionKernels().findWidening(in.type))
    runRowKernel(kernel, {out, {in}, rounding});
  else
    widenByTable(out, in);
}

/// Whether going through f32 gives the result of converting directly.
bool passesThroughSingle(ElementType from, ElementType to, Saturation saturation) {
  if (from == ElementType::I32 && isInteger(to))
    return bitsOf(to) <= 16 && saturation == Saturation::On;
  if (to == ElementType::F32 && saturation == Saturation::On)
    return false;
  return bitsOf(from) <= 16 || from == ElementType::F32 || from == ElementType::I32;
}

void convertThroughSingle(RowKernel narrow, RowKernelCall call) {
  constexpr int64_t stripElements = 2048;
  alignas(64) std::byte strip[stripElements * sizeof(float)];
  const BlockOut out = call.out;
  const BlockIn in = call.in[0];
  const int64_t stripCols = std::min(out.extent.cols, stripElements);
  const int64_t stripRows = stripElements / stripCols;
  for (int64_t row = 0; row < out.extent.rows; row += stripRows)
    for (int64_t col = 0; col < out.extent.cols; col += stripCols) {
      const Extent extent{std::min(stripRows, out.extent.rows - row),
                          std::min(stripCols, out.extent.cols - col)};
      const BlockOut singles{strip, extent.cols * 4, ElementType::F32, extent};
      // An i32 that is rounded to odd here is not harmed by the second rounding.
      widenBlock(singles, in.from(row, col), Rounding::Odd);
      call.out = out.slice({extent, row, col});
      call.in[0] = singles;
      runRowKernel(narrow, call);
    }
}

} // namespace

BlockOut convertBlock(const BlockOut &out, const BlockIn &in, Rounding rounding,
                      Saturation saturation) {
  if (out.extent.empty() || out.isLater)
    return out;
  if (isInteger(out.type) && (rounding == Rounding::None || rounding == Rounding::Odd))
    rounding = Rounding::Trunc;
  else if (rounding == Rounding::None)
    rounding = Rounding::Rint;

  if (!in.isSplat && passesThroughSingle(in.type, out.type, saturation)) {
    if (out.type == ElementType::F32) {
      widenBlock(out, in, rounding);
      return out;
    }
    if (const RowKernel narrow =
            conversionKernels().findNarrowing(out.type, rounding, saturation)) {
      const RowKernelCall call{out, {in}, rounding, saturation, floatFormatOf(out.type)};
      (in.type == ElementType::F32 ? runRowKernel : convertThroughSingle)(narrow, call);
      return out;
    }
  }
  const bool keepsLowBits =
      isInteger(in.type) && isInteger(out.type) && saturation == Saturation::Off;
  for (int64_t row = 0; row < out.extent.rows; ++row)
    for (int64_t col = 0; col < out.extent.cols; ++col) {
      const Scalar value = in.at(row, col);
      out.set(row, col,
              keepsLowBits ? coerce(value, out.type)
                           : convert(value, out.type, rounding, saturation));
    }
  return out;
}

void roundBlockToIntegral(const BlockOut &out, const BlockIn &in, Rounding rounding) {
  if (!out.isLater)
    runRowKernel(conversionKernels().roundToIntegral, {out, {in}, rounding});
}

} // namespace ptovm
