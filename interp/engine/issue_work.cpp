// Captures the operands of a pipe instruction at issue.
#include "interp/engine/issue.h"
#include "interp/engine/issue_cube.h"

namespace ptovm {
namespace {

const TileValue *findTileIn(const Work &work, Space space) {
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand); tile && tile->type.space == space)
      return tile;
  return nullptr;
}

std::optional<int64_t> findNamedInteger(const Work &work, llvm::StringRef name) {
  for (size_t position = 0; position < work.operands.size(); ++position)
    if (const auto *scalar = std::get_if<Scalar>(&work.operands[position]);
        scalar && work.instruction->operandForm().at(position).name == name)
      return scalar->integer();
  return std::nullopt;
}

/// The part of the accumulator that a matmul writes or the fixpipe reads.
Rect accumulatorRect(const Work &work, const TileValue &acc) {
  const TileValue *left = findTileIn(work, Space::Left);
  const TileValue *right = findTileIn(work, Space::Right);
  if (left && right)
    return {{left->valid.rows, right->valid.cols}};
  const Instruction &instruction = *work.instruction;
  if (instruction.opcode == Opcode::TExtract || instruction.opcode == Opcode::TExtractFp)
    return {wholeOf(instruction.word<Attribute::Split>().value_or(Split::None),
                    std::get<TileValue>(work.operands[0]).valid),
            findNamedInteger(work, "row").value_or(0), findNamedInteger(work, "col").value_or(0)};
  return {acc.valid};
}

/// The hardware works on whole boxes, each of which has two flags.
UnitBlocks unitBlocksOf(const TileValue &acc, Rect rect) {
  UnitBlocks blocks;
  const auto [rows, cols] = acc.type.shape;
  if (rect.extent.empty() || rect.row < 0 || rect.col < 0 || rect.row > rows || rect.col > cols)
    return blocks;
  const MatrixLayout layout = acc.type.matrixLayout();
  for (int64_t row = rect.row / 16 * 16; row < std::min(rows, rect.row + rect.extent.rows);
       row += 16)
    for (int64_t col = rect.col / 16 * 16; col < std::min(cols, rect.col + rect.extent.cols);
         col += 16) {
      const int64_t address = acc.address + bytesOf(acc.type.element, layout.offset(row, col));
      const auto first = static_cast<size_t>(address / unitFlagBlockBytes);
      blocks.set(first % blocks.size()).set((first + 1) % blocks.size());
    }
  return blocks;
}

bool accumulates(const Work &work) {
  const auto *second = std::get_if<TileValue>(&work.operands[1]);
  return work.instruction->operandForm().at(0).kind == OperandKind::Upd ||
         (second && second->type.space == Space::Acc);
}

} // namespace

void describeOrdering(Work &work, Pipe pipe) {
  const Opcode opcode = work.instruction->opcode;
  if (opcode == Opcode::TGetVal || opcode == Opcode::TSetVal) {
    const TileValue &tile = *findTileIn(work, Space::Vec);
    const int64_t begin = windowOf(tile, {tile.type.shape}).byteOffset(tile.row, tile.col);
    work.claim = {begin, begin + bytesOf(tile.type.element)};
    work.followsClaims = true;
  } else if (pipe == Pipe::S) {
    // The scalar unit's accesses to UB keep their order, whatever instruction makes them.
    work.claim = {0, INT64_MAX};
    work.followsClaims = true;
  }
  const TileValue *acc = findTileIn(work, Space::Acc);
  if (!acc)
    return;
  const Rect rect = accumulatorRect(work, *acc);
  if (pipe == Pipe::M) {
    work.claim = acc->span();
    work.followsClaims = accumulates(work) && rect.extent.rows / 16 * (rect.extent.cols / 16) >= 10;
  }
  work.unit = work.instruction->word<Attribute::Unit>().value_or(UnitFlag::Off);
  if (work.unit != UnitFlag::Off)
    work.unitBlocks = unitBlocksOf(*acc, rect);
}

void issueWork(Issue &issue) {
  const Instruction &instruction = issue.instruction;
  const OperandForm &form = instruction.operandForm();
  Work work{.instruction = &instruction};
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    const bool isResult = form.at(position).kind == OperandKind::Out;
    work.operands.push_back(
        isResult ? OperandValue()
                 : issue.operands.value(instruction.operands[position], instruction));
  }
  chooseDestinationCore(issue, work);
  for (const OperandValue &operand : work.operands)
    if (const auto *tile = std::get_if<TileValue>(&operand);
        tile && tile->owner == issue.core.id && !hasSpace(issue.core.kind, tile->type.space))
      throw Fault(Code::BadOperand, formatText("a {} core has no {} buffer",
                                               nameOf(issue.core.kind), nameOf(tile->type.space)));
  for (const AttributeValue &entry : instruction.attributes) {
    const OperandValue value = issue.operands.value(entry.value, instruction);
    if (const auto *scalar = std::get_if<Scalar>(&value))
      work.options.emplace_back(entry.attribute, ScalarList{*scalar});
    else if (const auto *list = std::get_if<ScalarList>(&value))
      work.options.emplace_back(entry.attribute, *list);
  }
  if (instruction.opcode == Opcode::TPrint)
    issue.drainPipes();
  configureForWork(issue, work);
  issue.enqueueWork(issue.transition.program.pipeOf(issue.core.frame.pc), std::move(work));
}

} // namespace ptovm
