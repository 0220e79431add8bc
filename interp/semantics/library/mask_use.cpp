#include "interp/semantics/library/mask_use.h"

#include "interp/semantics/library/habits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

/// The rows that the library's loop covers, over all operands but the tmp.
struct MaskedRows {
  int64_t rows = 0;
  int64_t bytes = 0;
  int64_t pitchBytes = 0;
  bool isOneRun = true;

  explicit MaskedRows(const LibraryCall &call) {
    const TileValue *tmp = call.find("tmp");
    for (const OperandValue &operand : call.operands)
      if (const auto *tile = std::get_if<TileValue>(&operand); tile && tile != tmp) {
        rows = std::max(rows, tile->valid.rows);
        bytes = std::max(bytes, validRowBytesOf(*tile));
        pitchBytes = std::max(pitchBytes, rowStrideBytesOf(*tile));
        isOneRun &= tile->valid.cols == tile->type.pitch.cols || tile->valid.rows == 1;
      }
  }

  bool areFarApart() const { return pitchBytes > maxRepeatField * vectorBlockBytes; }
  bool haveTails() const { return bytes % vectorRepeatBytes != 0; }
};

/// For a loop that counts, or else takes the whole repeats of `bytes` before it masks the rest.
OwnMask ownMaskOfLoop(bool counts, int64_t bytes) {
  if (counts)
    return OwnMask::LanesAndMode;
  return bytes < vectorRepeatBytes ? OwnMask::Lanes : OwnMask::Nothing;
}

OwnMask ownMaskOfRowReduction(const LibraryCall &call, const MaskedRows &loop) {
  if (takesIntegers(call) || loop.bytes == vectorRepeatBytes)
    return OwnMask::LanesAndMode;
  if (loop.bytes < 2 * vectorRepeatBytes)
    return OwnMask::Lanes;
  return hasTunedReduction(call) || loop.areFarApart() ? OwnMask::Nothing : OwnMask::LanesAndMode;
}

/// For the loops that unary, binary and scalar instructions share.
OwnMask ownMaskOfElementwise(const LibraryCall &call, const MaskedRows &loop) {
  const TileValue &d = call.tile("d");
  const bool isBinary = call.find("b") != nullptr;
  if (isBinary && rowStrideOf(call.tile("a")) != rowStrideOf(d))
    return ownMaskOfLoop(false, loop.bytes);
  if (!loop.isOneRun)
    return ownMaskOfLoop(loop.haveTails() &&
                             d.type.shape.rows <= rowStrideBytesOf(d) / vectorRepeatBytes,
                         loop.bytes);
  const Opcode opcode = call.instruction.opcode;
  const bool isUnary = opcode >= Opcode::TAbs && opcode <= Opcode::TRsqrt && opcode != Opcode::TNeg;
  const int64_t total = loop.rows * loop.bytes;
  return ownMaskOfLoop(total > maxRepeatField * vectorRepeatBytes ||
                           (!isUnary && loop.bytes > vectorRepeatBytes && loop.haveTails()),
                       isBinary ? loop.bytes : total);
}

std::optional<OwnMask> ownMaskByShape(const LibraryCall &call) {
  using enum Opcode;
  const MaskedRows loop(call);
  const Opcode opcode = call.instruction.opcode;
  if (opcode == TQuant || call.instruction.has(Trait::RowBroadcast))
    return ownMaskOfLoop(loop.areFarApart() || loop.bytes / vectorRepeatBytes > loop.rows,
                         loop.bytes);
  if (opcode >= TPartAdd)
    return ownMaskOfLoop(loop.areFarApart() || takesNarrowerA(call) || takesNarrowerB(call) ||
                             loop.rows < llvm::divideCeilSigned(loop.bytes, vectorRepeatBytes),
                         loop.bytes);
  if (opcode >= TColExpandAdd) {
    const TileValue &d = call.tile("d");
    const bool isStatic = call.knowsColumns() && d.valid.cols == d.type.pitch.cols;
    return ownMaskOfLoop(!isStatic && d.type.shape.rows > 1, loop.bytes);
  }
  // The scalar unit does all of these.
  if (llvm::is_contained({TDivs, TRecip, TPow, TPows}, opcode) && takesIntegers(call))
    return std::nullopt;
  switch (opcode) {
  case TRowSum:
  case TRowMax:
  case TRowMin:
    return ownMaskOfRowReduction(call, loop);
  case TRowArgMax:
  case TRowArgMin:
    return ownMaskOfLoop(takesIndexOnly(call) || loop.bytes >= vectorRepeatBytes, loop.bytes);
  case TColProd:
  case TColMax:
  case TColMin:
    if (loop.rows == 1)
      return std::nullopt;
    return ownMaskOfLoop(loop.bytes >= vectorRepeatBytes, loop.bytes);
  case TCvt:
  case TPow:
  case TAddReluConv:
  case TSubReluConv:
  case TAddDeqRelu:
    return ownMaskOfLoop(false, loop.bytes);
  case TRsqrt:
    return takesWithTmp(call) ? OwnMask::LanesAndMode : ownMaskOfElementwise(call, loop);
  default:
    return ownMaskOfElementwise(call, loop);
  }
}

bool isVectorSequence(const LibraryCall &call) {
  return call.instruction.opcode == Opcode::TCi && takesWithTmp(call) && !takesAskedOnScalar(call);
}

} // namespace

std::optional<OwnMask> ownMaskOf(const LibraryCall &call) {
  const Opcode opcode = call.instruction.opcode;
  if (call.isEmpty() || (opcode == Opcode::TRowExpand && takesFillsBlocks(call)))
    return std::nullopt;
  if (infoOf(DeviceRule::MaskSetInside).names(opcode) || isVectorSequence(call))
    return OwnMask::LanesAndMode;
  return infoOf(DeviceRule::MaskAssumed).names(opcode) ? ownMaskByShape(call) : std::nullopt;
}

bool isCountedExactly(const LibraryCall &call, uint64_t count) {
  if (call.instruction.opcode >= Opcode::TRowSum)
    return false;
  const MaskedRows loop(call);
  return loop.rows == 1 && !loop.haveTails() &&
         count == static_cast<uint64_t>(call.tile("d").valid.cols);
}

std::optional<LeftMask> maskLeftBy(const LibraryCall &call) {
  if (!isVectorSequence(call) || call.isEmpty())
    return std::nullopt;
  const TileValue &d = call.tile("d");
  const int64_t lanes = elementsIn(vectorRepeatBytes, d);
  const bool descends = call.instruction.has(Attribute::Descending);
  if (d.valid.cols < lanes || (descends && elementBytesOf(d) == 4))
    return LeftMask{true, d.valid.cols};
  // A long 16-bit sequence descends by a tmuls, which restores the mask.
  if (descends || d.valid.cols % lanes == 0)
    return std::nullopt;
  return LeftMask{false, d.valid.cols % lanes};
}

} // namespace ptovm
