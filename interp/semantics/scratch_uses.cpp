// The function of each SCRATCH row.
#include "interp/semantics/scratch.h"
#include "isa/support/multiples.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

ScratchUse firstBytes(int64_t bytes) { return {{{bytes}}}; }

ScratchUse rowsOfTmp(const LibraryCall &call, int64_t rows, int64_t rowBytes) {
  return {{{rowBytes, rows, tmpPitchOf(call)}}};
}

int64_t repeatsInRowOf(const TileValue &tile) {
  return llvm::divideCeilSigned(validRowBytesOf(tile), vectorRepeatBytes);
}

/// A comparison leaves a bit for each element of each repeat that it begins.
int64_t maskRowBytesOf(const TileValue &tile) {
  return repeatsInRowOf(tile) * vectorRepeatBytes / elementBytesOf(tile) / 8;
}

/// Each value of a column becomes a block, eight rows at a time. Long columns go in pieces.
int64_t spreadColumnBytes(int64_t rows) {
  return (rows < 256 ? roundUpTo(rows, 8) : 240) * vectorBlockBytes;
}

} // namespace

ScratchUse scratchTmpLikeResult(const LibraryCall &call) {
  const Extent domain = call.tile("d").valid;
  return rowsOfTmp(call, domain.rows, domain.cols * elementBytesOf(call.tile("a")));
}

ScratchUse scratchTmpOfPower(const LibraryCall &call) { return scratchTmpLikeResult(call); }

ScratchUse scratchTmpOfPrelu(const LibraryCall &call) {
  const TileValue &d = call.tile("d");
  ScratchUse use = rowsOfTmp(call, d.valid.rows, maskRowBytesOf(d));
  use.parts.push_back({.rowBytes = scratchTmpOfSelect(call).parts.front().rowBytes,
                       .offset = d.valid.rows * tmpPitchOf(call)});
  return use;
}

ScratchUse scratchTmpOfRemainder(const LibraryCall &call) {
  const TileValue &d = call.tile("d");
  return {{{validRowBytesOf(d)},
           {.rowBytes = maskRowBytesOf(d), .offset = d.type.pitch.cols * elementBytesOf(d)}}};
}

ScratchUse scratchTmpOfScalarRemainder(const LibraryCall &call) {
  return firstBytes(validRowBytesOf(call.tile("d")));
}

ScratchUse scratchTmpOfSelect(const LibraryCall &call) {
  return firstBytes(elementBytesOf(call.tile("d")) == 2 ? 16 : 8);
}

ScratchUse scratchTmpOfScalarSelect(const LibraryCall &call) {
  return firstBytes(elementBytesOf(call.tile("d")));
}

ScratchUse scratchTmpBlock(const LibraryCall & /*call*/) { return firstBytes(vectorBlockBytes); }
ScratchUse scratchTmpOfIntegerRows(const LibraryCall &call) { return scratchTmpBlock(call); }

ScratchUse scratchTmpOfWrappedFloat(const LibraryCall &call) {
  const auto [rows, cols] = call.tile("d").valid;
  return {{{std::min(cols / 64, maxRepeatField) * vectorRepeatBytes},
           {cols % 64 * 4, std::min(rows, maxRepeatField), call.tile("a").type.pitch.cols * 4}}};
}

ScratchUse scratchTmpOfWrappedHalf(const LibraryCall &call) {
  const TileValue &d = call.tile("d");
  const int64_t lanes = std::min<int64_t>(d.valid.cols, 64);
  ScratchUse use = firstBytes(lanes * 4);
  if (elementBytesOf(d) == 1)
    use.parts.push_back({.rowBytes = lanes * 2, .offset = 128});
  return use;
}

ScratchUse scratchTmpOfFloatRows(const LibraryCall &call) {
  if (hasTunedReduction(call))
    return firstBytes(4096);
  const TileValue &a = call.tile("a");
  const int64_t pairs = validRowBytesOf(a) / (2 * vectorRepeatBytes);
  const int64_t repeats = call.instruction.opcode == Opcode::TRowSum && pairs > 1 ? pairs : 1;
  // The library takes the tmp's elements to be like the source's.
  const int64_t pitch = call.tile("tmp").type.pitch.cols * elementBytesOf(a);
  return {{{repeats * vectorRepeatBytes, a.valid.rows, pitch}}, pairs == 0};
}

ScratchUse scratchTmpOfRowIndices(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  if (!takesLongRows(call))
    return firstBytes(takesIndexOnly(call) ? 0 : 2 * a.valid.rows * elementBytesOf(a));
  const int64_t bytes = repeatsInRowOf(a) * elementBytesOf(a);
  return rowsOfTmp(call, a.valid.rows,
                   roundUpTo(2 * bytes, vectorBlockBytes) + roundUpTo(bytes, vectorBlockBytes));
}

ScratchUse scratchTmpOfColumnIndices(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  const int64_t bytes = std::min(validRowBytesOf(a), vectorRepeatBytes);
  const int64_t rows = elementBytesOf(a) == 2 && takesIndexOnly(call) ? 3 : 2;
  return {{{bytes, rows, roundUpTo(bytes, vectorBlockBytes)}}};
}

ScratchUse scratchTmpOfTreeSum(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  return rowsOfTmp(call, a.valid.rows / 2, validRowBytesOf(a));
}

ScratchUse scratchTmpOfTreeSumOnA5(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  if (!call.instruction.has(Attribute::Binary))
    return {};
  return rowsOfTmp(call, std::max<int64_t>(a.valid.rows / 2, 1),
                   std::min(validRowBytesOf(a), vectorRepeatBytes));
}

ScratchUse scratchTmpOfRowBroadcast(const LibraryCall &call) {
  const int64_t rows = call.tile("d").valid.rows;
  ScratchUse use = firstBytes(spreadColumnBytes(rows));
  if (rows < 256)
    use.spared = call.tile(takesColumnInA(call) ? "a" : "b").id;
  return use;
}

ScratchUse scratchTmpOfGather(const LibraryCall &call) {
  const TileValue &d = call.tile("d");
  return {{{d.valid.cols * 4, d.valid.rows, d.type.pitch.cols * 4}}};
}

ScratchUse scratchTmpOfComparingGather(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  const auto [rows, cols] = a.type.shape;
  const int64_t maskBytes = call.tile("tmp").type.spanBytes();
  return {.parts = {{maskBytes},
                    {.rowBytes = rows * (cols * 4 + elementBytesOf(a)), .offset = maskBytes}},
          .passesEnd = true};
}

ScratchUse scratchTmpOfSort(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  const int64_t length = call.profile.isA5() ? validRowBytesOf(a) : a.valid.cols;
  const int64_t elements = length > 32 * maxRepeatField ? 32 : roundUpTo(a.valid.cols, 32);
  return firstBytes(elements * elementBytesOf(a));
}

ScratchUse scratchTmpOfMerge(const LibraryCall &call) {
  int64_t bytes = 0;
  for (const char *name : {"a0", "a1", "a2", "a3"})
    if (const TileValue *list = call.find(name))
      bytes += validRowBytesOf(*list) / 8 * 8;
  return firstBytes(bytes);
}

ScratchUse scratchTmpOfSequence(const LibraryCall &call) {
  return firstBytes(elementBytesOf(call.tile("d")) == 2 ? 1792 : 768);
}

ScratchUse scratchTmpOfQuant(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  return {{{validRowBytesOf(a), a.valid.rows, a.type.pitch.cols * elementBytesOf(a)},
           {spreadColumnBytes(a.valid.rows)}}};
}

ScratchUse scratchTmpOfTranspose(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  if (takesRaggedTranspose(call))
    return {};
  return firstBytes(roundUpTo(validRowBytesOf(a), vectorBlockBytes) *
                    roundUpTo(a.valid.rows, transposedRowsOf(a)));
}

ScratchUse scratchTmpOfPermutation(const LibraryCall &call) {
  const TileValue &a = call.tile("a");
  const llvm::ArrayRef<Scalar> shape = call.list("shape");
  const bool transposesPlanes = shape.size() == 3;
  int64_t bytes = elementBytesOf(a) * (transposesPlanes ? 1 : 2);
  for (const Scalar &extent : shape.drop_front()) {
    const int64_t unit = transposesPlanes && &extent == &shape.back() ? transposedRowsOf(a) : 1;
    const int64_t count = std::clamp<int64_t>(extent.integer(), 0, unboundedScratchBytes);
    bytes = std::min(bytes * roundUpTo(count, unit), unboundedScratchBytes);
  }
  return firstBytes(bytes);
}

ScratchUse scratchTmpOfScales(const LibraryCall &call) {
  const auto [rows, cols] = call.tile("d").valid;
  return firstBytes(64 + llvm::divideCeilSigned(rows, 16) * (cols / 2 * 2));
}

ScratchUse scratchTopOfWidenedBytes(const LibraryCall &call) {
  ScratchUse use;
  for (const auto &[name, column] : {std::pair{"d", "col"}, {"d1", "col1"}})
    if (isWidenedPart(call, name, column)) {
      const auto [rows, cols] = call.tile(name).valid;
      use.parts.push_back({2 * std::min<int64_t>(cols, 32), std::min<int64_t>(rows, 128), 64});
    }
  return use;
}

} // namespace ptovm
