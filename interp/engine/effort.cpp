#include "interp/engine/effort.h"

#include "isa/module/module.h"

namespace ptovm {
namespace {

bool goesByElement(const OpcodeInfo &row, ElementType type) {
  return row.traits.intersects(Trait::ByElement) ||
         (isInteger(type) && row.traits.intersects(Trait::IntegersByElement)) ||
         (bitsOf(type) == 64 && row.pipe == Pipe::V);
}

} // namespace

uint64_t effortOf(const Work &work, int64_t bytes) {
  constexpr int64_t bytesPerUnit = 16;
  constexpr int64_t productsPerUnit = 64;
  constexpr int64_t unitsPerSingleByte = 2;
  const OpcodeInfo &row = infoOf(work.instruction->opcode);
  bool isSlow = false;
  int64_t leftRows = 0;
  int64_t rightElements = 0;
  for (const OperandValue &operand : work.operands) {
    const auto *tile = std::get_if<TileValue>(&operand);
    if (!tile)
      continue;
    isSlow |= goesByElement(row, tile->type.element);
    if (tile->type.space == Space::Left)
      leftRows = tile->valid.rows;
    else if (tile->type.space == Space::Right)
      rightElements = tile->valid.rows * tile->valid.cols;
  }
  return static_cast<uint64_t>((isSlow ? bytes * unitsPerSingleByte : bytes / bytesPerUnit) +
                               leftRows * rightElements / productsPerUnit);
}

} // namespace ptovm
