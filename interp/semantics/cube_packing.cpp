#include "interp/semantics/cube_packing.h"

#include "isa/module/factor_moves.h"
#include "isa/support/multiples.h"

namespace ptovm {
namespace {

bool isCubeBuffer(Space space) {
  return space == Space::Left || space == Space::Right || space == Space::Acc ||
         space == Space::ScaleLeft || space == Space::ScaleRight;
}

TileValue *findOperandIn(Work &work, Space space) {
  for (OperandValue &operand : work.operands)
    if (auto *tile = std::get_if<TileValue>(&operand); tile && tile->type.space == space)
      return tile;
  return nullptr;
}

/// A single row of scales is one run, so it stays as it is declared.
void packInto(TileType &type, Extent extent) {
  if (!isBoxed(type.layout) || extent.empty() ||
      (type.shape.rows == 1 && type.space != Space::Left && type.space != Space::Acc))
    return;
  const Extent box = type.box();
  type.pitch = {roundUpTo(extent.rows, box.rows), roundUpTo(extent.cols, box.cols)};
}

/// The hardware has one layout for the left factor, and one for a single row.
void layOutLeft(const Profile &profile, TileType &type, bool asOneRun) {
  if (asOneRun)
    type.layout = Layout::ND;
  else if (isBoxed(type.layout) || type.shape.rows == 1)
    type.layout = usualTileType(profile, Space::Left, type.element, type.shape).layout;
}

bool alignsK(const Work &work) {
  for (const auto &[attribute, values] : work.options)
    if (attribute == Attribute::KAligned)
      return values.front().integer() != 0;
  return false;
}

void packMatmul(const Profile &profile, Work &work, TileValue &left, const TileValue &right) {
  const bool oneRow = work.instruction->has(Trait::OneRow);
  const int64_t m = oneRow ? 1 : left.valid.rows;
  const int64_t k = left.valid.cols;
  const int64_t n = right.valid.cols;
  const int64_t groups = llvm::divideCeilSigned(k, 32);
  layOutLeft(profile, left.type, oneRow);
  for (OperandValue &operand : work.operands) {
    auto *tile = std::get_if<TileValue>(&operand);
    if (!tile)
      continue;
    const Space space = tile->type.space;
    if (space == Space::Left)
      packInto(tile->type, {m, alignsK(work) ? roundUpTo(k, 16) : k});
    else if (space == Space::Right)
      packInto(tile->type, {oneRow ? right.valid.rows : k, n});
    else if (space == Space::Acc)
      packInto(tile->type, {m, n});
    else if (space == Space::ScaleLeft)
      packInto(tile->type, {m, groups});
    else if (space == Space::ScaleRight)
      packInto(tile->type, {groups, n});
  }
}

void packMoveFromMat(const Profile &profile, Opcode opcode, TileValue &to, const TileType &from) {
  if (to.type.space == Space::Left)
    layOutLeft(profile, to.type, opcode != Opcode::TImg2col && movesOneRun(to.type, from));
  if (opcode == Opcode::TImg2col)
    packInto(to.type, to.valid);
  else if (movesCompactly(profile, opcode, to.type, from))
    packInto(to.type,
             {to.valid.rows, roundUpTo(to.valid.cols, flipsBoxes(to.type, from) ? 16 : 1)});
}

/// Stores heed `compact`, and so does a5's fixpipe where it leaves the boxes behind.
void packReadOfAcc(Work &work, TileValue &acc) {
  const auto *to = std::get_if<TileValue>(work.operands.data());
  const Opcode opcode = work.instruction->opcode;
  if (!to || to == &acc)
    return applyCompaction(acc);
  if (opcode == Opcode::TInsert || opcode == Opcode::TInsertFp) {
    if (to->type.space == Space::Vec && !isBoxed(to->type.layout))
      packInto(acc.type, acc.valid);
  } else if (!isBoxed(to->type.layout) &&
             (to->type.space == Space::Vec || !work.instruction->has(Trait::Extracts))) {
    applyCompaction(acc);
  }
}

} // namespace

void applyCompaction(TileValue &tile) {
  if (tile.type.compaction == Compaction::Normal && isCubeBuffer(tile.type.space))
    packInto(tile.type, tile.valid);
}

void packCubeOperands(const Profile &profile, Work &work) {
  TileValue *left = findOperandIn(work, Space::Left);
  const TileValue *right = findOperandIn(work, Space::Right);
  if (infoOf(work.instruction->opcode).pipe == Pipe::M) {
    if (left && right)
      packMatmul(profile, work, *left, *right);
  } else if (TileValue *acc = findOperandIn(work, Space::Acc)) {
    packReadOfAcc(work, *acc);
  } else if (const TileValue *mat = findOperandIn(work, Space::Mat)) {
    if (auto *to = std::get_if<TileValue>(work.operands.data()); to && isCubeBuffer(to->type.space))
      packMoveFromMat(profile, work.instruction->opcode, *to, mat->type);
  }
}

void recordPacking(Execution &execution, const TileValue &tile, Rect part, PackingUse use) {
  const TileType &type = tile.type;
  if (!execution.isObserved() || !isCubeBuffer(type.space) || part.extent.empty())
    return;
  const int64_t rows = part.row + part.extent.rows;
  const int64_t cols = part.col + part.extent.cols;
  const Extent box = type.box();
  int64_t pitch = 0;
  if (type.layout == Layout::NZ || type.layout == Layout::NN)
    pitch = cols > box.cols ? type.pitch.rows : 0;
  else if (isBoxed(type.layout))
    pitch = rows > box.rows ? type.pitch.cols : 0;
  else if (type.space == Space::Left && bytesOf(type.element, cols) > 32)
    pitch = cols;
  execution.record({tile.buffer(),
                    {tile.address, tile.addressOf(rows - 1, cols - 1) + bytesOf(type.element)},
                    tile.id,
                    type.element,
                    type.layout,
                    pitch,
                    use == PackingUse::Writes});
}

} // namespace ptovm
