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

uint64_t effortOf(const Work &work) {
  constexpr int64_t bytesPerUnit = 16;
  constexpr int64_t productsPerUnit = 64;
  constexpr int64_t unitsPerSingleElement = 8;
  const Opcode opcode = work.instruction->opcode;
  if (work.instruction->has(Trait::ReadsCell | Trait::WritesCell | Trait::ByAddress))
    return 0;
  int64_t units = 0;
  int64_t largestTensor = 0;
  int64_t leftRows = 0;
  int64_t rightElements = 0;
  bool hasTile = false;
  for (const OperandValue &operand : work.operands) {
    if (const auto *tensor = std::get_if<TensorValue>(&operand))
      largestTensor = std::max(largestTensor, bytesOf(tensor->type, tensor->elementCount()));
    const auto *tile = std::get_if<TileValue>(&operand);
    if (!tile)
      continue;
    hasTile = true;
    const ElementType type = tile->type.element;
    const int64_t elements = tile->valid.rows * tile->valid.cols;
    units += goesByElement(opcode, type) ? elements * unitsPerSingleElement
                                         : bytesOf(type, elements) / bytesPerUnit;
    if (tile->type.space == Space::Left)
      leftRows = tile->valid.rows;
    else if (tile->type.space == Space::Right)
      rightElements = elements;
  }
  // The other side of a transfer is as large as its tile, if it has one.
  if (largestTensor > 0)
    units += hasTile ? units : 2 * largestTensor / bytesPerUnit;
  return static_cast<uint64_t>(units + leftRows * rightElements / productsPerUnit);
}

} // namespace ptovm
