// What orders work inside its pipe: the bytes that it claims, and the unit flags that it takes.
#include "interp/engine/issue/issue.h"
#include "interp/semantics/move_support.h"
#include "isa/module/cube_operands.h"

namespace ptovm {
namespace {

const TileValue *findTileIn(const Work &work, Space space) {
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand); tile && tile->type.space == space)
      return tile;
  return nullptr;
}

/// The part of the accumulator that a matmul writes or the fixpipe reads.
Rect accumulatorRect(const Work &work, const TileValue &acc) {
  const TileValue *left = findTileIn(work, Space::Left);
  const TileValue *right = findTileIn(work, Space::Right);
  if (left && right)
    return {{left->valid.rows, right->valid.cols}};
  if (work.instruction->has(Trait::Extracts))
    return extractedPart(*work.instruction, work.operands, 0);
  return {acc.valid};
}

/// The hardware works on whole boxes, each of which has two flags.
UnitBlocks unitBlocksOf(const TileValue &acc, Rect rect) {
  UnitBlocks blocks;
  const auto [rows, cols] = acc.type.shape;
  if (rect.extent.empty() || rect.row < 0 || rect.col < 0 || rect.row > rows || rect.col > cols)
    return blocks;
  for (int64_t row = rect.row / 16 * 16; row < std::min(rows, rect.row + rect.extent.rows);
       row += 16)
    for (int64_t col = rect.col / 16 * 16; col < std::min(cols, rect.col + rect.extent.cols);
         col += 16) {
      const auto first = static_cast<size_t>(acc.addressOf(row, col) / unitFlagBlockBytes);
      blocks.set(first % blocks.size()).set((first + 1) % blocks.size());
    }
  return blocks;
}

bool accumulates(const Work &work) {
  const auto *second = std::get_if<TileValue>(&work.operands[1]);
  return work.instruction->operandForm().at(0).kind == OperandKind::Upd ||
         (second && second->type.space == Space::Acc);
}

/// The register of the vector unit that the instruction sets or reads, if any.
std::optional<VectorResult> vectorRegisterOf(const Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::VCompare:
  case Opcode::VSelect:
    if (instruction.hasOperand(instruction.opcode == Opcode::VCompare ? 0 : 1))
      return std::nullopt;
    return VectorResult::Compared;
  case Opcode::VGetCmp:
  case Opcode::VSetCmp:
    return VectorResult::Compared;
  case Opcode::VReduce:
    return instruction.word<Attribute::Reduce>() == ReduceOp::Sum ? VectorResult::Sum
                                                                  : VectorResult::Extreme;
  case Opcode::VCompress:
    return VectorResult::Kept;
  case Opcode::VMerge:
    return VectorResult::Merged;
  default:
    return instruction.word<Attribute::Result>();
  }
}

} // namespace

void describeOrdering(Work &work, Pipe pipe) {
  if (work.instruction->has(Trait::ReadsCell | Trait::WritesCell)) {
    const TileValue &tile = *findTileIn(work, Space::Vec);
    const int64_t begin = tile.addressOf(tile.row, tile.col);
    work.claim = {begin, begin + bytesOf(tile.type.element)};
    work.followsClaims = true;
  } else if (work.instruction->has(Trait::ByAddress)) {
    const int64_t begin = std::get<Scalar>(work.operands[0]).integer();
    work.claim = {begin, begin + bytesOf(std::get<Scalar>(work.operands[1]).type)};
    work.followsClaims = true;
  } else if (pipe == Pipe::S) {
    // The scalar unit's accesses to UB keep their order, whatever instruction makes them.
    work.claim = {0, INT64_MAX};
    work.followsClaims = true;
  } else if (const std::optional<VectorResult> result = vectorRegisterOf(*work.instruction)) {
    const auto number = static_cast<int64_t>(*result);
    work.claim = {number, number + 1};
    work.followsClaims = true;
  }
  const TileValue *acc = findTileIn(work, Space::Acc);
  if (!acc)
    return;
  const Rect rect = accumulatorRect(work, *acc);
  if (pipe == Pipe::M) {
    work.claim = acc->span();
    work.followsClaims = accumulates(work) && isKeptInOrder(rect.extent);
  }
  work.unit = work.instruction->word<Attribute::Unit>().value_or(UnitFlag::Off);
  if (work.unit != UnitFlag::Off)
    work.unitBlocks = unitBlocksOf(*acc, rect);
}

} // namespace ptovm
