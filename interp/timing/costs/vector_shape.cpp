#include "interp/timing/costs/vector_shape.h"

#include "isa/table/rows_by_opcode.h"

#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

struct CostRow {
  std::vector<Opcode> opcodes;
  CostClass costClass;
  llvm::StringRef operand;
  int64_t passes;
};

const CostRow *costRowOf(Opcode opcode) {
  using enum Opcode;
#define ITEMS(...) {__VA_ARGS__}
  static const CostRow all[] = {
#define COST(opcodes, id, operand, passes) {ITEMS opcodes, CostClass::id, operand, passes},
#include "isa/table/cost_classes.def"
#undef COST
  };
#undef ITEMS
  static const RowsByOpcode<CostRow> rows(
      all, [](const CostRow &row) { return llvm::ArrayRef(row.opcodes); });
  return rows[opcode].empty() ? nullptr : rows[opcode].front();
}

void forEachTile(const Work &work,
                 llvm::function_ref<void(const TileValue &, OperandKind kind)> visit) {
  const OperandForm &form = work.instruction->operandForm();
  for (const auto &[position, operand] : llvm::enumerate(work.operands))
    if (const auto *tile = std::get_if<TileValue>(&operand);
        tile && form.at(position).kind != OperandKind::Tmp)
      visit(*tile, form.at(position).kind);
}

/// A run without values meets counts that the instruction itself would refuse.
int64_t boundedCount(int64_t count) { return std::clamp<int64_t>(count, 0, int64_t{1} << 24); }

int64_t optionOf(const Work &work, Attribute attribute, size_t index, int64_t otherwise) {
  for (const auto &[key, values] : work.options)
    if (key == attribute && index < values.size())
      return boundedCount(values[index].integer());
  return otherwise;
}

CostClass classOfLaneOp(LaneOp op, size_t tilesRead) {
  switch (op) {
  case LaneOp::Exp:
  case LaneOp::Log:
  case LaneOp::Sqrt:
  case LaneOp::ExpSub:
    return CostClass::Exp;
  case LaneOp::Rsqrt:
  case LaneOp::Recip:
    return CostClass::Rsqrt;
  case LaneOp::Div:
    return CostClass::Divide;
  default:
    return tilesRead > 1 ? CostClass::Binary : CostClass::Unary;
  }
}

CostClass classOfLanes(const Instruction &instruction, size_t tilesRead) {
  switch (instruction.opcode) {
  case Opcode::VCast:
    return CostClass::Convert;
  case Opcode::VSelect:
    return CostClass::Select;
  case Opcode::VReduce:
    return instruction.word<Attribute::Group>() >= LaneGroup::Repeat  ? CostClass::ReduceRows
           : instruction.word<Attribute::Group>() == LaneGroup::Block ? CostClass::ReduceBlocks
                                                                      : CostClass::Unary;
  case Opcode::VGather:
    return instruction.has(Attribute::WholeBlocks) ? CostClass::Unary : CostClass::Gather;
  case Opcode::VCompress:
    return CostClass::Pick;
  case Opcode::VSort:
    return CostClass::Sort;
  case Opcode::VMerge:
    return CostClass::Merge;
  default:
    return classOfLaneOp(instruction.word<Attribute::LaneOp>().value_or(LaneOp::Copy), tilesRead);
  }
}

/// How many elements of `bits` an instruction of lanes.def works through, lanes that are off too.
int64_t lanesOf(const LibraryCall &call, const Work &work, int64_t bits) {
  constexpr int64_t sortedRun = 32;
  constexpr int64_t recordBits = 64;
  const int64_t width = vectorRepeatBytes * 8 / bits;
  const int64_t repeats = optionOf(work, Attribute::Repeats, 0, 1);
  switch (call.instruction.opcode) {
  case Opcode::VSort:
    return repeats * sortedRun;
  case Opcode::VMerge: {
    int64_t records = 0;
    for (const Scalar length : call.list("lengths"))
      records += boundedCount(length.integer());
    return repeats * records * recordBits / bits;
  }
  case Opcode::VTranspose:
    return repeats * width * 2;
  default:
    if (!call.instruction.has(Trait::Lanes) || (work.mask && !work.mask->counts))
      return repeats * width;
    return work.mask ? boundedCount(static_cast<int64_t>(work.mask->low))
                     : optionOf(work, Attribute::Count, 0, 0);
  }
}

VectorShape shapeOfLanes(const LibraryCall &call, const Work &work) {
  VectorShape shape{.rows = 1, .elementBits = 8};
  const bool hasBlocks = call.instruction.has(Trait::Lanes);
  size_t slot = 1;
  forEachTile(work, [&](const TileValue &tile, OperandKind kind) {
    if (&tile == call.find("mask") || &tile == call.find("offsets") || &tile == call.find("idx"))
      return;
    shape.elementBits = std::max<int64_t>(shape.elementBits, bitsOf(tile.type.element));
    if (hasBlocks && kind == OperandKind::Src)
      shape.read.push_back({tile.address, optionOf(work, Attribute::Strides, 2 * slot++, 1)});
    else if (hasBlocks && call.instruction.opcode != Opcode::VReduce)
      shape.written = {tile.address, optionOf(work, Attribute::Strides, 0, 1)};
  });
  if (call.instruction.has(Attribute::Splat) && !shape.read.empty())
    shape.read.pop_back();
  shape.costClass = classOfLanes(call.instruction, shape.read.size());
  const int64_t width = vectorRepeatBytes * 8 / shape.elementBits;
  shape.cols = boundedCount(lanesOf(call, work, shape.elementBits));
  if (shape.costClass == CostClass::ReduceRows)
    shape.rows = llvm::divideCeilSigned(std::exchange(shape.cols, width), width);
  return shape;
}

/// The bursts and the strided moves have no valid region.
VectorShape shapeOfBytes(const LibraryCall &call) {
  if (call.instruction.opcode != Opcode::MoveStrided)
    return {.rows = boundedCount(call.integer("count")),
            .cols = boundedCount(call.integer("length")),
            .elementBits = 8};
  VectorShape shape{.rows = 1, .cols = 1, .elementBits = bitsOf(call.tile("d").type.element)};
  for (const Scalar extent : call.list("shape"))
    shape.cols = boundedCount(shape.cols * boundedCount(extent.integer()));
  return shape;
}

VectorShape::Blocks blocksOf(const TileValue &tile) {
  const int64_t perBlock = vectorBlockBytes * 8 / bitsOf(tile.type.element);
  if (tile.type.layout != Layout::NZ || tile.valid.cols <= perBlock)
    return {tile.address};
  return {tile.address, (tile.addressOf(0, perBlock) - tile.address) / vectorBlockBytes};
}

void refineConversion(VectorShape &shape, const LibraryCall &call) {
  const int64_t to = bitsOf(call.tile("d").type.element);
  const int64_t from = bitsOf(call.tile("a").type.element);
  shape.elementBits = std::max(to, from);
  if (to >= 4 * from) {
    shape.costClass = from == 4 ? CostClass::WidenNibbles : CostClass::Widen;
  } else if (from >= 4 * to && (shape.isDense || shape.rows == 1)) {
    shape.costClass = CostClass::Narrow;
  } else if (from >= 4 * to) {
    shape.costClass = CostClass::NarrowRows;
    shape.elementBits = 32;
  }
}

VectorShape shapeOfTiles(const LibraryCall &call, const Work &work) {
  const Instruction &instruction = call.instruction;
  const CostRow *row = costRowOf(instruction.opcode);
  const bool picks = instruction.has(Attribute::Pattern);
  const TileValue *domain = row ? call.find(picks ? "a" : row->operand) : nullptr;
  forEachTile(work, [&](const TileValue &tile, OperandKind) { domain = domain ? domain : &tile; });
  if (!domain)
    return {};

  const bool byColumns = domain->type.layout == Layout::DN;
  VectorShape shape{.rows = byColumns ? domain->valid.cols : domain->valid.rows,
                    .cols = byColumns ? domain->valid.rows : domain->valid.cols,
                    .elementBits = bitsOf(domain->type.element),
                    .isDense = true};
  forEachTile(work, [&](const TileValue &tile, OperandKind kind) {
    const bool isRepeatedRow =
        kind == OperandKind::Src && tile.valid == Extent{1, domain->valid.cols};
    if (tile.valid != domain->valid && !isRepeatedRow)
      return;
    const Extent pitch = tile.type.pitch;
    shape.isDense &= tile.valid == domain->valid && !isBoxed(tile.type.layout) &&
                     shape.cols == (byColumns ? pitch.rows : pitch.cols);
    if (kind == OperandKind::Src)
      shape.read.push_back(blocksOf(tile));
    else
      shape.written = blocksOf(tile);
  });
  shape.costClass = shape.read.size() > 1 ? CostClass::Binary : CostClass::Unary;
  if (!row)
    return shape;
  shape.costClass = picks ? CostClass::Pick : row->costClass;
  shape.passes = row->passes;
  if (shape.costClass == CostClass::Convert)
    refineConversion(shape, call);
  else if (shape.costClass == CostClass::Divide && instruction.has(Attribute::Precise))
    shape.costClass = CostClass::PreciseDivide;
  else if (shape.costClass == CostClass::Select && shape.elementBits == 32)
    shape.costClass = CostClass::SelectWords;
  return shape;
}

} // namespace

VectorShape shapeOf(const Profile &profile, const Work &work) {
  const LibraryCall call(profile, work);
  switch (call.instruction.opcode) {
  case Opcode::MoveBursts:
  case Opcode::FillBursts:
  case Opcode::MoveStrided:
    return shapeOfBytes(call);
  default:
    return call.instruction.has(Trait::AnyShape | Trait::Lanes) ? shapeOfLanes(call, work)
                                                                : shapeOfTiles(call, work);
  }
}

bool worksByRows(CostClass costClass) {
  using enum CostClass;
  return llvm::is_contained({WithRowValue, ReduceRows, ReduceColumns, SpreadRows, Gather},
                            costClass);
}

} // namespace ptovm
