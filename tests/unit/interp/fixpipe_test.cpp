// The vendor's test vectors for the fixpipe, each through a whole program.
#include "isa/support/format.h"
#include "tests/unit/support/paths.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

namespace ptovm {
namespace {

struct FixpipeVector {
  uint32_t acc = 0;
  uint64_t word = 0;
  uint64_t expected = 0;
};

/// The rows that one program can hold: they share the two types and the ReLU.
struct FixpipeBatch {
  std::string from;
  std::string to;
  std::string relu;
  std::vector<FixpipeVector> vectors;
};

std::map<std::string, FixpipeBatch> readFixpipeBatches(const std::string &path) {
  const std::string text = test::contentsOf(path);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(text, lines);
  std::map<std::string, FixpipeBatch> batches;
  for (llvm::StringRef line : llvm::ArrayRef(lines).drop_front()) {
    llvm::SmallVector<llvm::StringRef> fields;
    line.split(fields, ',');
    FixpipeVector vector;
    REQUIRE_FALSE((fields[1].getAsInteger(0, vector.acc) ||
                   fields[2].getAsInteger(0, vector.word) ||
                   fields[4].getAsInteger(0, vector.expected)));
    const FixpipeBatch kind{fields[0] == "qf322b8" ? "f32" : "i32",
                            fields[0] == "deqf16"          ? "f16"
                            : (vector.word >> 46 & 1) != 0 ? "i8"
                                                           : "u8",
                            fields[3] == "1" ? ".relu" : "",
                            {}};
    batches.try_emplace(kind.from + kind.to + kind.relu, kind)
        .first->second.vectors.push_back(vector);
  }
  return batches;
}

/// Fills row 0 of `%c` with the accumulators, as the bias of a product of zeros.
std::string loadAccumulators(const FixpipeBatch &batch, llvm::StringRef arch) {
  std::string accumulators;
  std::string words;
  for (const FixpipeVector &vector : batch.vectors) {
    accumulators += formatText("{}{}", words.empty() ? "" : ", ", vector.acc);
    words += formatText("{}0x{}", words.empty() ? "" : ", ", llvm::utohexstr(vector.word));
  }
  const char *factor = batch.from == "i32" ? "i8" : "f16";
  return formatText(R"(.arch {}
.sync auto
.global accumulators, u32[128] = {{}}
.global words, u64[128] = {{}}
.global zeros, {}[32,128]
.global out, {}[128]
.tile %zeros, mat, {}[32,128]
.tile %a, left, {}[16,32], valid=[1,32]
.tile %b, right, {}[32,128]
.tile %c, acc, {}[16,128], valid=[1,128]
.tile %bias1, mat, {}[1,128]
.tile %bias, bias, {}[1,128]
.tile %words1, mat, u64[1,128]
.tile %words, scaling, u64[1,128]
.tile %result, mat, {}[16,128], valid=[1,128], at=65536
.core cube
    tload %zeros, zeros
    textract %a, %zeros, 0, 0
    tmov %b, %zeros
    tload %bias1, accumulators
    tmov %bias, %bias1
    tmatmul.bias %c, %a, %b, %bias
    tload %words1, words
    tmov %words, %words1
    setfpc %words
)",
                    arch, accumulators, words, factor, batch.to, factor, factor, factor, batch.from,
                    batch.from, batch.from, batch.to);
}

enum class FixpipeRoute : uint8_t { ToGm, ToL1 };

/// With a scalar word, each column gets its turn as the last valid one, from right to left.
std::string drainAccumulators(const FixpipeBatch &batch, FixpipeRoute route, bool usesTable) {
  const std::string move = route == FixpipeRoute::ToGm ? "tstore" : "tmov";
  const char *target = route == FixpipeRoute::ToGm ? "out[0]" : "%result";
  if (usesTable)
    return formatText("{}{}.vquant {}, %c\n", move, batch.relu, target);
  std::string code;
  for (size_t count = batch.vectors.size(); count > 0; --count)
    code += formatText("tsetvalid %c, 1, {}\n{}{}.quant {}, %c, 0x{}\n", count, move, batch.relu,
                       target, llvm::utohexstr(batch.vectors[count - 1].word));
  return code;
}

/// a5 cannot store from L1, so the test looks at the scratchpad itself.
Scalar fixpipeResult(const Simulation &run, FixpipeRoute route, int64_t col) {
  const Machine &machine = run.machine();
  const TileDecl &tile = machine.module().tiles.back();
  if (route == FixpipeRoute::ToGm)
    return test::elementsOf(run, formatText("out[{}]", col)).front();
  const auto l1 = machine.findCore(RankId{}, CoreKind::Cube, 0)->scratchpad(Space::Mat).bytes();
  const int64_t width = 32 / bytesOf(tile.type.element);
  return loadElement(l1.data() + *tile.address, col / width * 16 * width + col % width,
                     tile.type.element);
}

void checkFixpipeBatch(const FixpipeBatch &batch, const char *arch, FixpipeRoute route,
                       bool usesTable) {
  const std::string source =
      loadAccumulators(batch, arch) + drainAccumulators(batch, route, usesTable);
  const Simulation run = test::runText(source);
  INFO(std::string(arch), " ", batch.from, " to ", batch.to, batch.relu, ", route ", route,
       ", table ", usesTable);
  REQUIRE(test::renderFindings(run) == "");
  int64_t col = 0;
  for (const FixpipeVector &vector : batch.vectors) {
    const Scalar result = fixpipeResult(run, route, col++);
    CAPTURE(vector.acc);
    CHECK(result.bits == Scalar::fromBits(vector.expected, result.type).bits);
  }
}

TEST_CASE("the fixpipe reproduces the vendor's vectors in every mode, profile and route") {
  const std::optional<std::string> path = test::sharedPath("vectors/fixpipe.csv");
  if (!path)
    return;
  size_t rows = 0;
  for (const auto &[name, batch] : readFixpipeBatches(*path)) {
    rows += batch.vectors.size();
    for (const char *arch : {"a2a3", "a5"})
      for (FixpipeRoute route : {FixpipeRoute::ToGm, FixpipeRoute::ToL1})
        for (bool usesTable : {false, true})
          checkFixpipeBatch(batch, arch, route, usesTable);
  }
  CHECK(rows == 300);
}

} // namespace
} // namespace ptovm
