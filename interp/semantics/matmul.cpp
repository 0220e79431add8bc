// The matmuls: their operands are unpacked from their boxes and widened for the kernels.
#include "interp/kernels/matmul.h"

#include "interp/kernels/conversion.h"
#include "interp/semantics/matmul_rules.h"
#include "interp/semantics/move_support.h"
#include "interp/semantics/transfer.h"
#include "isa/module/cube_operands.h"

#include <llvm/Support/MathExtras.h>

#include <array>
#include <cstring>

namespace ptovm {
namespace {

constexpr int64_t maxMatmulExtent = 4095;
constexpr int64_t matmulResultAlignment = 1024;
constexpr int64_t sumBytes = 4;

enum class Packing : uint8_t { Rows, Panels };

int64_t panelsOf(int64_t cols) { return llvm::divideCeilSigned(cols, panelWidth); }

/// A host array with the extent and type of `like`, as `[panels][rows][panelWidth]`.
Window panelWindowLike(const Window &like) {
  Window window = denseWindowLike(like);
  window.rows = Axis::strided(like.rows.count, panelWidth);
  window.cols.levels = {{panelWidth, 1}, {panelsOf(like.cols.count), like.rows.count * panelWidth}};
  return window;
}

/// The scratchpad behind a window that is read.
std::byte *scratchToRead(Execution &execution, const Window &window) {
  return const_cast<std::byte *>(execution.read(window)) - window.base;
}

/// Rows of integers as pairs of i16. A zero completes the last pair of each.
std::byte *unpackPairs(std::byte *scratch, const Window &window, WorkArray &array) {
  thread_local WorkArray narrowArray;
  const int64_t pitch = window.cols.count + window.cols.count % 2;
  const int64_t count = window.rows.count * pitch;
  std::byte *narrow = narrowArray.bytes(count);
  if (pitch != window.cols.count)
    std::memset(narrow, 0, static_cast<size_t>(count));
  Window padded = denseWindowLike(window);
  padded.rows = Axis::strided(window.rows.count, pitch);
  transfer(padded, {narrow}, window, {scratch});
  std::byte *pairs = array.bytes(bytesOf(ElementType::I16, count));
  if (window.type == ElementType::I8)
    matmulKernels().widenBytes(pairs, narrow, count);
  else
    convertRow(pairs, ElementType::I16, narrow, window.type, count);
  return pairs;
}

const uint32_t *unpackIntegers(std::byte *scratch, const Window &window, Packing packing,
                               WorkArray &array) {
  if (packing == Packing::Rows)
    return reinterpret_cast<const uint32_t *>(unpackPairs(scratch, window, array));
  thread_local WorkArray columnArray;
  const int64_t depth = llvm::divideCeilSigned(window.rows.count, 2);
  const Window cells{
      {}, 0, ElementType::U32, Axis::strided(depth, 1), Axis::strided(window.cols.count, depth),
      {}};
  auto *packed = array.of<uint32_t>(depth * panelsOf(window.cols.count) * panelWidth);
  transfer(panelWindowLike(cells), {reinterpret_cast<std::byte *>(packed)}, cells,
           {unpackPairs(scratch, window.transposed(), columnArray)});
  return packed;
}

/// Rounds f32 factors as `settf32mode` asks. Infinities and NaNs stay as they are.
void shortenFloats(const Execution &execution, llvm::MutableArrayRef<uint32_t> factors) {
  constexpr uint32_t exponentMask = 0x7F800000;
  const int64_t mode = execution.latch(Latch::Tf32Mode);
  if (mode == 0)
    return;
  const uint32_t unit = execution.profile.isA5() ? 1U << 13 : 1U << 12;
  for (uint32_t &bits : factors) {
    const bool tieGoesDown = mode == 1 && (bits & unit) == 0;
    if ((bits & exponentMask) != exponentMask)
      bits = (bits + unit / 2 - (tieGoesDown ? 1U : 0U)) & ~(unit - 1);
  }
}

const uint32_t *unpackFactor(Execution &execution, const Window &window, Packing packing,
                             WorkArray &array) {
  std::byte *scratch = scratchToRead(execution, window);
  if (execution.skipsValues())
    return nullptr;
  if (isInteger(window.type))
    return unpackIntegers(scratch, window, packing, array);
  thread_local WorkArray narrowArray;
  const bool inPanels = packing == Packing::Panels;
  const int64_t count =
      window.rows.count * (inPanels ? panelsOf(window.cols.count) * panelWidth : window.cols.count);
  auto *wide = array.of<uint32_t>(count);
  const bool isWide = window.type == ElementType::F32;
  std::byte *packed =
      isWide ? reinterpret_cast<std::byte *>(wide) : narrowArray.bytes(bytesOf(window.type, count));
  transfer(inPanels ? panelWindowLike(window) : denseWindowLike(window), {packed}, window,
           {scratch});
  if (isWide)
    shortenFloats(execution, {wide, static_cast<size_t>(count)});
  else
    convertRow(wide, ElementType::F32, packed, window.type, count);
  return wide;
}

const uint32_t *unpackScales(Execution &execution, size_t position, Extent extent, Packing packing,
                             WorkArray &array) {
  const TileValue &scales = execution.tile(position);
  if (scales.type.element != ElementType::E8M0)
    throw Fault(Code::BadOperand,
                formatText("MX scales have type e8m0, but {} is {}", execution.nameOf(scales),
                           nameOf(scales.type.element)));
  return unpackFactor(execution, windowInside(execution, scales, {extent}), packing, array);
}

/// Whether the kernels can reach `cols` columns of a tile where they lie.
bool liesInPanels(const TileValue &tile, int64_t cols) {
  return bytesOf(tile.type.element) == sumBytes && tile.type.layout == Layout::NZ &&
         tile.type.box().cols == panelWidth && cols % panelWidth == 0;
}

template <typename Byte>
PanelMatrix<Byte> panelsAt(Byte *data, int64_t allocatedRows) {
  return {data, panelWidth * sumBytes, allocatedRows * panelWidth * sumBytes};
}

/// Where `count` sums pass through as their tile stores them. Kirin's f16 ones are computed in f32.
std::byte *roomForStoredSums(ElementType type, std::byte *wide, int64_t count) {
  thread_local WorkArray halfArray;
  return type == ElementType::F16 ? halfArray.bytes(bytesOf(type, count)) : wide;
}

Window biasWindow(const Execution &execution, const TileValue &bias, int64_t cols) {
  if (execution.profile.arch != Arch::KirinX90 || bias.type.element != ElementType::F16)
    return windowInside(execution, bias, {{1, cols}});
  Window window = windowInside(execution, bias, {{1, 2 * cols}});
  window.cols = Axis::strided(cols, 2);
  return window;
}

PanelMatrix<const std::byte> readAddend(Execution &execution, const MatmulOperands &roles,
                                        Extent extent) {
  if (!roles.addend && !roles.bias)
    return {};
  const TileValue &tile = execution.tile(roles.bias ? *roles.bias : *roles.addend);
  const Window window = roles.bias ? biasWindow(execution, tile, extent.cols)
                                   : windowInside(execution, tile, {extent});
  if (roles.addend && liesInPanels(tile, extent.cols) &&
      tile.address == execution.tile(0).address && tile.type.pitch == execution.tile(0).type.pitch)
    return panelsAt(execution.read(window), tile.type.pitch.rows);

  std::byte *scratch = scratchToRead(execution, window);
  if (execution.skipsValues())
    return {};
  thread_local WorkArray addendArray;
  const int64_t count = window.rows.count * panelsOf(extent.cols) * panelWidth;
  std::byte *packed = addendArray.bytes(count * sumBytes);
  std::byte *read = roomForStoredSums(window.type, packed, count);
  transfer(panelWindowLike(window), {read}, window, {scratch});
  if (read != packed)
    convertRow(packed, ElementType::F32, read, window.type, count);
  PanelMatrix<const std::byte> addend = panelsAt<const std::byte>(packed, window.rows.count);
  if (roles.bias)
    addend.rowStride = 0;
  return addend;
}

void runMatmul(Execution &execution) {
  const MatmulOperands roles = matmulOperandsOf(execution.module, execution.instruction);
  const TileValue &result = execution.tile(0);
  const TileValue &left = execution.tile(roles.left);
  const TileValue &right = execution.tile(roles.right);
  const int64_t m = roles.oneRow ? 1 : left.valid.rows;
  const int64_t k = roles.oneRow && !roles.scaled ? right.valid.rows : left.valid.cols;
  const int64_t n = right.valid.cols;
  if (result.address % matmulResultAlignment != 0)
    throw Fault(
        Code::Misaligned,
        formatText("{} is at byte {} of acc, but a matmul's result must be aligned to {} bytes",
                   execution.nameOf(result), result.address, matmulResultAlignment));
  if (m > maxMatmulExtent || k > maxMatmulExtent || n > maxMatmulExtent)
    throw Fault(Code::BadOperand,
                formatText("m, k and n are at most {}, but they are {}, {} and {}", maxMatmulExtent,
                           m, k, n));
  if (m == 0 || k == 0 || n == 0)
    return;

  execution.allowLaterValues();
  thread_local std::array<WorkArray, 5> arrays;
  const Window target = windowInside(execution, result, {{m, n}});
  MatmulTask task{.rows = m,
                  .depth = isInteger(target.type) ? llvm::divideCeilSigned(k, 2) : k,
                  .panels = panelsOf(n),
                  .left = unpackFactor(execution, windowInside(execution, left, {{m, k}}),
                                       Packing::Rows, arrays[0]),
                  .right = unpackFactor(execution, windowInside(execution, right, {{k, n}}),
                                        Packing::Panels, arrays[1]),
                  .addend = readAddend(execution, roles, {m, n})};
  auto multiply =
      isInteger(target.type) ? matmulKernels().multiplyIntegers : matmulKernels().multiplyFloats;
  if (roles.scaled) {
    const int64_t groups = llvm::divideCeilSigned(k, scaleGroupSize);
    task.leftScales =
        unpackScales(execution, roles.left + 1, {m, groups}, Packing::Rows, arrays[2]);
    task.rightScales =
        unpackScales(execution, roles.right + 1, {groups, n}, Packing::Panels, arrays[3]);
    multiply = matmulKernels().multiplyScaled;
  }

  if (execution.isObserved())
    checkMatmulOperands(execution, roles, {m, n}, k);
  std::byte *written = execution.write(target);
  if (execution.skipsValues())
    return;
  const bool inPlace = liesInPanels(result, n);
  task.result = inPlace ? panelsAt(written, result.type.pitch.rows)
                        : panelsAt(arrays[4].bytes(m * task.panels * panelWidth * sumBytes), m);
  multiply(task);
  if (inPlace)
    return;
  const int64_t count = m * task.panels * panelWidth;
  std::byte *stored = roomForStoredSums(target.type, task.result.data, count);
  if (stored != task.result.data)
    convertRow(stored, target.type, task.result.data, ElementType::F32, count);
  transfer(target, {written - target.base}, panelWindowLike(target), {stored});
}

} // namespace

void execTMatmul(Execution &execution) { runMatmul(execution); }
void execTMatmulAcc(Execution &execution) { runMatmul(execution); }
void execTMatmulBias(Execution &execution) { runMatmul(execution); }
void execTMatmulMx(Execution &execution) { runMatmul(execution); }
void execTMatmulMxAcc(Execution &execution) { runMatmul(execution); }
void execTMatmulMxBias(Execution &execution) { runMatmul(execution); }
void execTGemv(Execution &execution) { runMatmul(execution); }
void execTGemvAcc(Execution &execution) { runMatmul(execution); }
void execTGemvBias(Execution &execution) { runMatmul(execution); }
void execTGemvMx(Execution &execution) { runMatmul(execution); }
void execTGemvMxAcc(Execution &execution) { runMatmul(execution); }
void execTGemvMxBias(Execution &execution) { runMatmul(execution); }

} // namespace ptovm
