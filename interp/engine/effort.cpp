#include "interp/engine/effort.h"

#include "isa/module/module.h"

namespace ptovm {
namespace {

/// Whether the host has no vector code for it.
bool goesByElement(Opcode opcode, ElementType type) {
  using enum Opcode;
  switch (opcode) {
  case TDiv:
  case TDivs:
  case TRowExpandDiv:
  case TColExpandDiv:
    return isInteger(type);
  case TRem:
  case TRems:
  case TFmod:
  case TFmods:
  case TPow:
  case TPows:
  case TRowArgMax:
  case TRowArgMin:
  case TColArgMax:
  case TColArgMin:
  case TPartArgMax:
  case TPartArgMin:
  case TGather:
  case TGatherB:
  case TScatter:
  case TSort32:
  case TMrgSort:
  case TCi:
  case TTri:
  case TQuant:
  case THistogram:
  case TRandom:
  case TPermute:
  case TImg2col:
  case TPrint:
  case MGather:
  case MScatter:
  case VGather:
  case VCompress:
  case VSort:
  case VMerge:
    return true;
  default:
    return bitsOf(type) == 64 && infoOf(opcode).pipe == Pipe::V;
  }
}

} // namespace

uint64_t effortOf(const Work &work, int64_t bytes) {
  constexpr int64_t bytesPerUnit = 16;
  constexpr int64_t productsPerUnit = 64;
  constexpr int64_t unitsPerSingleByte = 2;
  bool isSlow = false;
  int64_t leftRows = 0;
  int64_t rightElements = 0;
  for (const OperandValue &operand : work.operands) {
    const auto *tile = std::get_if<TileValue>(&operand);
    if (!tile)
      continue;
    isSlow |= goesByElement(work.instruction->opcode, tile->type.element);
    if (tile->type.space == Space::Left)
      leftRows = tile->valid.rows;
    else if (tile->type.space == Space::Right)
      rightElements = tile->valid.rows * tile->valid.cols;
  }
  return static_cast<uint64_t>((isSlow ? bytes * unitsPerSingleByte : bytes / bytesPerUnit) +
                               leftRows * rightElements / productsPerUnit);
}

} // namespace ptovm
