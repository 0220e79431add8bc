#include "interp/semantics/move_support.h"

#include "interp/kernels/conversion.h"
#include "isa/module/cube_operands.h"
#include "isa/module/operands.h"

namespace ptovm {
namespace {

bool isSamePlace(const Window &a, const Window &b) {
  const int64_t row = a.rows.count - 1;
  const int64_t col = a.cols.count - 1;
  return a.extent() == b.extent() && a.byteOffset(0, 0) == b.byteOffset(0, 0) &&
         a.byteOffset(row, 0) == b.byteOffset(row, 0) &&
         a.byteOffset(0, col) == b.byteOffset(0, col);
}

} // namespace

Window windowInside(const Execution &execution, const TileValue &tile, Rect rect) {
  const Extent shape = tile.type.shape;
  if (rect.row < 0 || rect.col < 0 || rect.row > shape.rows - rect.extent.rows ||
      rect.col > shape.cols - rect.extent.cols)
    throw Fault(Code::OutOfBounds,
                formatText("{} needs {} x {} elements from [{}, {}] of {}, which is {} x {}",
                           execution.mnemonic(), rect.extent.rows, rect.extent.cols, rect.row,
                           rect.col, execution.nameOf(tile), shape.rows, shape.cols));
  return windowOf(tile, rect);
}

Rect extractedPart(const Instruction &instruction, llvm::ArrayRef<OperandValue> operands,
                   size_t target) {
  const size_t origin = *findOperand(instruction, "row") + 2 * target;
  return {wholeOf(instruction.word<Attribute::Split>().value_or(Split::None),
                  std::get<TileValue>(operands[target]).valid),
          std::get<Scalar>(operands[origin]).integer(),
          std::get<Scalar>(operands[origin + 1]).integer()};
}

void copyBetweenTiles(Execution &execution, const Window &to, const Window &from) {
  execution.copy(to, from);
  if (execution.isObserved() && to.buffer == from.buffer && !to.extent().empty() &&
      !isSamePlace(to, from) && to.sharesBytesWith(from))
    execution.complain(
        Code::TileOverlap,
        formatText("%{} overlaps %{}, but {} works in place only on exactly the same elements",
                   execution.module.tiles[*to.tile].name, execution.module.tiles[*from.tile].name,
                   execution.mnemonic()),
        formatText("give %{} bytes of its own", execution.module.tiles[*to.tile].name));
}

void copyConverted(Execution &execution, const Window &to, const Window &from, AccessKind kind) {
  thread_local WorkArray narrowArray;
  thread_local WorkArray wideArray;
  const int64_t count = to.rows.count * to.cols.count;
  std::byte *narrow = narrowArray.bytes(bytesOf(from.type, count));
  std::byte *wide = wideArray.bytes(bytesOf(to.type, count));
  execution.gather(from, narrow, kind);
  convertRow(wide, to.type, narrow, from.type, count);
  execution.scatter(to, wide);
}

void storeToGm(Execution &execution, const Window &to, const Window &from) {
  if (!execution.atomic())
    return execution.copy(to, from);
  thread_local WorkArray operandArray;
  std::byte *operands = operandArray.bytes(bytesOf(to.type, to.rows.count * to.cols.count));
  execution.allowLaterValues();
  execution.gather(from, operands);
  execution.accumulate(to, operands, execution.atomic()->op);
}

std::byte *WorkArray::bytes(int64_t size) {
  const size_t count = static_cast<size_t>(size) / sizeof(Line) + 1;
  if (lines_.size() < count)
    lines_.resize(count);
  return lines_.front().bytes;
}

} // namespace ptovm
