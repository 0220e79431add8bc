// Instructions that make new integers: sequences, triangles, histograms and random numbers.
#include "interp/semantics/vector_frame.h"

#include <algorithm>
#include <array>

namespace ptovm {
namespace {

int64_t optionOr(const Execution &execution, Attribute attribute, int64_t otherwise) {
  const llvm::ArrayRef<Scalar> given = execution.option(attribute);
  return given.empty() ? otherwise : given.front().integer();
}

using PhiloxKey = std::array<uint32_t, 2>;
using PhiloxWords = std::array<uint32_t, 4>;

/// The counter is one 128-bit number, its first word lowest.
PhiloxWords advancedBy(PhiloxWords counter, uint64_t steps) {
  for (uint32_t &word : counter) {
    steps += word;
    word = static_cast<uint32_t>(steps);
    steps >>= 32;
  }
  return counter;
}

PhiloxWords philox(PhiloxWords words, PhiloxKey key, int64_t rounds) {
  for (int64_t round = 0; round < rounds; ++round) {
    const uint64_t p = uint64_t{0xD2511F53} * words[0];
    const uint64_t q = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(q >> 32) ^ words[1] ^ key[0], static_cast<uint32_t>(q),
             static_cast<uint32_t>(p >> 32) ^ words[3] ^ key[1], static_cast<uint32_t>(p)};
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return words;
}

} // namespace

void execTCi(Execution &execution) {
  VectorFrame frame(execution);
  const TileValue &d = execution.tile(0);
  if (d.valid.empty())
    return;
  const Extent row{1, d.valid.cols};
  frame.requireValid(d, row);
  frame.declareOutput(d, row);
  const BlockOut steps = frame.temporary(ElementType::I32, row);
  for (int64_t col = 0; col < row.cols; ++col)
    steps.set(0, col, Scalar::fromBits(static_cast<uint64_t>(col), steps.type));
  const BlockOut result = frame.write(d, row);
  mapBlock(execution.instruction.has(Attribute::Descending) ? MapOp::Sub : MapOp::Add, result,
           frame.constant(frame.scalar(1, result.type)), frame.as(result.type, steps, row));
}

void execTTri(Execution &execution) {
  VectorFrame frame(execution);
  const BlockOut d = frame.write(execution.tile(0), execution.tile(0).valid);
  const auto [rows, cols] = d.extent;
  const bool isUpper = execution.instruction.word<Attribute::Triangle>() == TriangleSide::Upper;
  const int64_t diagonal = std::clamp(execution.integer(1), -rows, cols);
  const BlockIn left = frame.constant(isUpper ? 0 : 1, d.type);
  const BlockIn right = frame.constant(isUpper ? 1 : 0, d.type);
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t edge = std::clamp<int64_t>(row + diagonal + (isUpper ? 0 : 1), 0, cols);
    mapBlock(MapOp::Copy, d.slice({{1, edge}, row}), left);
    mapBlock(MapOp::Copy, d.slice({{1, cols - edge}, row, edge}), right);
  }
}

void execTHistogram(Execution &execution) {
  constexpr size_t bins = 256;
  VectorFrame frame(execution);
  const TileValue &source = execution.tile(1);
  const auto [rows, cols] = source.valid;
  const Extent written{rows, bins};
  const int64_t top = bytesOf(source.type.element) - 1;
  const int64_t byte = optionOr(execution, Attribute::Byte, top);
  frame.declareOutput(execution.tile(0), written);
  const BlockIn a = frame.read(source, source.valid, Aliasing::Never);
  // u16 has a filter byte for each row. u32 has one for each higher byte, shared by all rows.
  const bool filtersEachRow = top == 1;
  BlockIn filters;
  if (byte < top)
    filters =
        frame.read(execution.tile(2), {filtersEachRow ? rows : top - byte, 1}, Aliasing::Never);

  const BlockOut result = frame.write(execution.tile(0), written);
  for (int64_t row = 0; row < rows; ++row) {
    uint64_t prefix = 0;
    for (int64_t higher = 0; higher < top - byte; ++higher)
      prefix = prefix << 8 | filters.at(filtersEachRow ? row : higher, 0).bits;
    std::array<uint64_t, bins> counts{};
    for (int64_t col = 0; col < cols; ++col)
      if (const uint64_t value = a.at(row, col).bits >> 8 * byte; value >> 8 == prefix)
        ++counts[value & 0xFF];
    Scalar atMost{0, result.type};
    for (size_t bin = 0; bin < bins; ++bin) {
      atMost.bits += counts[bin];
      result.set(row, static_cast<int64_t>(bin), atMost);
    }
  }
}

void execTRandom(Execution &execution) {
  auto word = [&](size_t index) {
    if (execution.instruction.form == 1)
      return static_cast<uint32_t>(execution.scalar(1 + index).bits);
    return static_cast<uint32_t>(
        (index < 2 ? execution.list(1)[index] : execution.list(2)[index - 2]).bits);
  };
  const PhiloxKey key{word(0), word(1)};
  const PhiloxWords counter{word(2), word(3), word(4), word(5)};
  const int64_t rounds = optionOr(execution, Attribute::Rounds, 10);
  VectorFrame frame(execution);
  const BlockOut d = frame.write(execution.tile(0), execution.tile(0).valid);
  const auto [rows, cols] = d.extent;
  // The hardware's step from row to row, which is cols / 4 only when 256 divides cols.
  const int64_t rowStep = 64 * ((cols - 1) / 256) + (cols - 1) % 64 + 1;
  for (int64_t row = 0; row < rows; ++row) {
    PhiloxWords words{};
    for (int64_t col = 0; col < cols; ++col) {
      if (col % 4 == 0)
        words = philox(advancedBy(counter, static_cast<uint64_t>(row * rowStep + col / 4)), key,
                       rounds);
      d.set(row, col, Scalar::fromBits(words[static_cast<size_t>(col % 4)], d.type));
    }
  }
}

} // namespace ptovm
