#include "interp/semantics/fixpipe.h"

#include "interp/kernels/conversion.h"
#include "interp/semantics/cube_packing.h"
#include "interp/semantics/move_support.h"
#include "isa/module/cube_operands.h"
#include "isa/numeric/quant_word.h"
#include "isa/support/multiples.h"
#include "isa/table/device_rules.h"
#include "isa/table/fixpipe_modes.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace ptovm {
namespace {

struct FixpipeMode {
  ElementType from{};
  ElementType to{};
  bool relu = false;
  bool honoursShift = false;
  Saturation saturation{};
  llvm::ArrayRef<QuantWord> words; ///< One for each column; empty in a mode without a scale.
};

bool holdsFloatScales(const Execution &execution, const TileValue &table) {
  return (types::f16 | types::bf16).contains(table.type.element) &&
         execution.instruction.opcode == Opcode::TStoreFp &&
         execution.follows(DeviceRule::FloatTable);
}

void readFloatScales(Execution &execution, const Window &table, ElementType to,
                     llvm::MutableArrayRef<QuantWord> words) {
  thread_local WorkArray scaleArray;
  std::byte *scales = scaleArray.bytes(bytesOf(table.type, table.cols.count));
  execution.gather(table, scales);
  for (int64_t col = 0; col < table.cols.count; ++col)
    words[static_cast<size_t>(col)] = QuantWord::of(
        static_cast<float>(loadElement(scales, col, table.type).toDouble()), to == ElementType::I8);
}

/// The table's words for the columns of `part`.
Window quantTableWindow(Execution &execution, const QuantOperands &quant, const TileValue &acc,
                        Rect part) {
  if (part.col % 16 != 0)
    throw Fault(Code::Misaligned,
                formatText("with a table, the first column must be a multiple of 16, but it is {}",
                           part.col));
  if (quant.table) {
    const TileValue &table = execution.tile(*quant.table);
    if (!types::wide.contains(table.type.element) && !holdsFloatScales(execution, table))
      throw Fault(Code::BadOperand,
                  formatText("a quantisation table holds u64 words, but {} is {}",
                             execution.nameOf(table), nameOf(table.type.element)));
    return windowInside(execution, table, {{1, part.extent.cols}, 0, part.col});
  }
  const int64_t latched = execution.latch(Latch::QuantTable);
  if (latched == 0)
    throw Fault(Code::BadOperand,
                ".vquant needs a table, but the last setfpc named none, or none ran",
                "put setfpc with a scaling tile before it");
  return {Buffer(acc.owner, Space::Scaling),
          latched - 1 + part.col * bytesOf(ElementType::U64),
          ElementType::U64,
          Axis::strided(1, 0),
          Axis::strided(part.extent.cols, 1),
          {}};
}

std::optional<std::string> describeForbiddenScale(QuantWord word, ElementType to) {
  const int kind = std::fpclassify(word.scale());
  if (kind == FP_NORMAL || kind == FP_ZERO || to == ElementType::I16)
    return std::nullopt;
  return formatText("the scale of quantisation word 0x{} is {}, which the fixpipe forbids",
                    llvm::utohexstr(word.bits),
                    kind == FP_NAN        ? "a NaN"
                    : kind == FP_INFINITE ? "infinite"
                                          : "subnormal");
}

/// A bad table is reported without stopping the run: its cause is often a race that left garbage
/// there, which the checker can name only if the instruction completes.
void complainOfWords(Execution &execution, llvm::ArrayRef<QuantWord> words, ElementType to) {
  for (QuantWord word : words)
    if (std::optional<std::string> problem = describeForbiddenScale(word, to))
      return execution.complain(Code::BadOperand, std::move(*problem));
  const bool wantsSigned = to == ElementType::I8;
  for (QuantWord word : words)
    if (types::bytes.contains(to) && word.isSigned() != wantsSigned && word.bits != 0)
      return execution.complain(
          Code::QuantSign,
          formatText("quantisation word 0x{} clamps to {}, but the destination is {}",
                     llvm::utohexstr(word.bits), wantsSigned ? "u8" : "i8", nameOf(to)),
          formatText("{} bit 46 of the word", wantsSigned ? "set" : "clear"));
}

/// How many columns of `part` have words that matter. The others only fill the last box.
int64_t columnsInUse(const Execution &execution, const QuantOperands &quant, Rect part) {
  constexpr int64_t widestBox = 32;
  const int64_t end = part.col + part.extent.cols;
  const int64_t valid = quant.table ? execution.tile(*quant.table).valid.cols : end;
  return valid > part.col && valid < end && end <= roundUpTo(valid, widestBox) ? valid - part.col
                                                                               : part.extent.cols;
}

llvm::ArrayRef<QuantWord> readQuantWords(Execution &execution, const QuantOperands &quant,
                                         const TileValue &acc, Rect part, ElementType to) {
  thread_local std::vector<QuantWord> words;
  QuantWord scalar;
  if (quant.kind == Quantisation::Scalar) {
    scalar.bits = static_cast<uint64_t>(quant.word ? execution.integer(*quant.word)
                                                   : execution.latch(Latch::QuantScalar));
    if (std::optional<std::string> problem = describeForbiddenScale(scalar, to))
      throw Fault(Code::BadOperand, std::move(*problem));
  }
  words.assign(static_cast<size_t>(part.extent.cols), scalar);
  const int64_t used = columnsInUse(execution, quant, part);
  if (quant.kind == Quantisation::Vector) {
    const Window table = quantTableWindow(execution, quant, acc, part);
    if (!types::wide.contains(table.type)) {
      readFloatScales(execution, table.slice({{1, used}}), to, words);
      return words;
    }
    execution.gather(table.slice({{1, used}}), reinterpret_cast<std::byte *>(words.data()));
    if (used < part.extent.cols)
      execution.inspect(table.slice({{1, part.extent.cols - used}, 0, used}),
                        reinterpret_cast<std::byte *>(words.data() + used));
  }
  if (execution.isObserved())
    complainOfWords(execution, llvm::ArrayRef(words).take_front(static_cast<size_t>(used)), to);
  return words;
}

int32_t shiftToI16(int32_t value, QuantWord word) {
  return std::clamp<int32_t>(value >> word.shift(), INT16_MIN, INT16_MAX);
}

/// One element as f32, rectified and scaled.
float scaleElement(const FixpipeMode &mode, int32_t raw, size_t col) {
  if (mode.honoursShift && mode.words[col].shiftsFirst())
    raw = shiftToI16(raw, mode.words[col]);
  const float value =
      mode.from == ElementType::I32 ? static_cast<float>(raw) : std::bit_cast<float>(raw);
  if (mode.relu && value < 0)
    return 0;
  return mode.words.empty() ? value : value * mode.words[col].scale();
}

std::byte requantise(float value, QuantWord word) {
  // Adding 1.5 * 2^23 rounds a small number to a whole one, with ties to even.
  constexpr float roundingBias = 0x1.8p23F;
  const float clamped = std::isnan(value) ? 0 : std::clamp(value, -256.0F, 255.0F);
  const int32_t whole = static_cast<int32_t>(clamped + roundingBias - roundingBias) + word.offset();
  return static_cast<std::byte>(word.isSigned() ? std::clamp(whole, -128, 127)
                                                : std::clamp(whole, 0, 255));
}

void convertFixpipeRow(const FixpipeMode &mode, llvm::ArrayRef<int32_t> row, std::byte *out) {
  const auto count = static_cast<int64_t>(row.size());
  if (types::bytes.contains(mode.to)) {
    for (size_t col = 0; col < row.size(); ++col)
      out[col] = requantise(scaleElement(mode, row[col], col), mode.words[col]);
  } else if (isInteger(mode.to) && isFloat(mode.from)) {
    for (size_t col = 0; col < row.size(); ++col)
      storeElement(out, static_cast<int64_t>(col),
                   convert(Scalar::ofDouble(scaleElement(mode, row[col], col)), mode.to,
                           Rounding::Rint, Saturation::On));
  } else if (isInteger(mode.to)) {
    for (size_t col = 0; col < row.size(); ++col) {
      const int32_t value = mode.relu ? std::max(row[col], 0) : row[col];
      storeElement(out, static_cast<int64_t>(col),
                   Scalar::fromBits(static_cast<uint64_t>(mode.words.empty()
                                                              ? value
                                                              : shiftToI16(value, mode.words[col])),
                                    mode.to));
    }
  } else {
    thread_local WorkArray scaledRow;
    auto *scaled = scaledRow.of<float>(count);
    for (size_t col = 0; col < row.size(); ++col)
      scaled[col] = scaleElement(mode, row[col], col);
    if (mode.to == ElementType::F32 && mode.words.empty())
      return static_cast<void>(std::memcpy(out, scaled, row.size() * sizeof(float)));
    convertRow(out, mode.to, scaled, ElementType::F32, count,
               mode.to == ElementType::HiF8 ? Rounding::Round : Rounding::Rint, mode.saturation);
  }
}

bool dropsRelu(const Execution &execution, const FixpipeMode &mode) {
  const Instruction &instruction = execution.instruction;
  // The copy inside a push has no operands of its own.
  return mode.relu && mode.words.empty() && instruction.opcode == Opcode::TExtract &&
         !instruction.operands.empty() && execution.tile(0).type.space == Space::Vec &&
         !instruction.has(Attribute::ToSub) &&
         instruction.word<Attribute::Split>().value_or(Split::None) == Split::None;
}

/// `sums` is all of `part`. Only its elements that are valid in `acc` count.
bool hasNegativeSum(const int32_t *sums, const TileValue &acc, Rect part) {
  const Extent valid =
      commonExtent(part.extent, {acc.valid.rows - part.row, acc.valid.cols - part.col});
  for (int64_t row = 0; row < valid.rows; ++row)
    for (int64_t col = 0; col < valid.cols; ++col)
      if (const int32_t sum = sums[row * part.extent.cols + col];
          isFloat(acc.type.element) ? std::bit_cast<float>(sum) < 0 : sum < 0)
        return true;
  return false;
}

} // namespace

void moveThroughFixpipe(Execution &execution, const Window &to, const TileValue &acc, Rect part) {
  const Window from = windowInside(execution, acc, part);
  if (part.extent.empty())
    return;
  recordPacking(execution, acc, part, PackingUse::Reads);
  const Instruction &instruction = execution.instruction;
  const QuantOperands quant = quantOperandsOf(instruction);
  const bool scaled = quant.kind != Quantisation::None;
  const std::optional<AtomicStore> &atomic = execution.atomic();
  if (auto missing = findMissingMode(execution.profile, from.type, to.type, scaled))
    throw Fault(Code::BadOperand, std::move(missing->message), std::move(missing->help));
  FixpipeMode mode{.from = from.type,
                   .to = to.type,
                   .relu = instruction.has(Attribute::Relu),
                   .honoursShift = scaled && from.type == ElementType::I32 &&
                                   execution.profile.arch != Arch::A5,
                   .saturation = instruction.word<Attribute::Saturate>().value_or(Saturation::On)};
  if (from.type == to.type && !scaled && !mode.relu && !atomic)
    return execution.copy(to, from);
  if (scaled)
    mode.words = readQuantWords(execution, quant, acc, part, to.type);

  if (!dropsRelu(execution, mode))
    execution.allowLaterValues();
  thread_local WorkArray sourceArray;
  thread_local WorkArray resultArray;
  const auto [rows, cols] = part.extent;
  auto *source = sourceArray.of<int32_t>(rows * cols);
  std::byte *result = resultArray.bytes(bytesOf(to.type, rows * cols));
  thread_local WorkArray halfArray;
  auto *wide = reinterpret_cast<std::byte *>(source);
  std::byte *read =
      from.type == ElementType::F16 ? halfArray.bytes(bytesOf(from.type, rows * cols)) : wide;
  // A move into a tile may take whole boxes, whose margins no matmul has written.
  if (to.buffer.isGm())
    execution.gather(from, read);
  else
    execution.inspect(from, read);
  if (read != wide && !execution.skipsValues())
    convertRow(wide, ElementType::F32, read, from.type, rows * cols);
  if (dropsRelu(execution, mode) && hasNegativeSum(source, acc, part))
    execution.breaks(DeviceRule::ExtractDropsRelu,
                     formatText("a card would leave out the ReLU, and pass on the negative "
                                "elements of {}",
                                execution.nameOf(acc)),
                     "name the vector core: sub=0, or in C++ and PTO IR an AccToVecMode");
  for (int64_t row = 0; row < rows && !execution.skipsValues(); ++row)
    convertFixpipeRow(mode, {source + row * cols, static_cast<size_t>(cols)},
                      result + bytesOf(to.type, row * cols));
  if (atomic)
    execution.accumulate(to, result, atomic->op);
  else if (to.buffer.isGm())
    execution.scatter(to, result);
  else
    execution.scatterConverted(to, result, from);
}

} // namespace ptovm
