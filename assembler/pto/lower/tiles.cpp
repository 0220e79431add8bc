#include "assembler/pto/lower/tiles.h"

#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/regions.h"
#include "isa/support/format.h"
#include "isa/support/multiples.h"

namespace ptovm::ir {
namespace {

int64_t pairFactor(const TileType &tile, size_t axis) {
  const bool runsDownColumns =
      tile.layout == Layout::DN || tile.layout == Layout::ZN || tile.layout == Layout::NN;
  return bitsOf(tile.element) == 4 && axis == (runsDownColumns ? 0U : 1U) ? 2 : 1;
}

/// Starts each row, or each column, on a 32-byte boundary.
void padLines(TileType &tile) {
  int64_t &line = tile.layout == Layout::ND ? tile.pitch.cols : tile.pitch.rows;
  if (!isBoxed(tile.layout))
    line = roundUpTo(line, 256 / bitsOf(tile.element));
}

TileType machineTypeOf(const Lowering &lowering, const Type &type) {
  if (type.kind != Type::Kind::Tile && type.kind != Type::Kind::MultiTile)
    lowering.fail(formatText("expected the type of a tile, not of {}", describe(type)));
  TileType tile{.space = type.space.value_or(Space::Vec),
                .element = type.element,
                .layout = type.layout,
                .fractalBytes = isBoxed(type.layout) ? type.fractalBytes : 512,
                .pad = type.pad,
                .compaction = type.compaction};
  // The hardware fixes these two layouts, and the vendor's assembler overrides what is written.
  if (isBoxed(tile.layout) && (tile.space == Space::Left || tile.space == Space::Acc)) {
    const TileType usual = usualTileType(lowering.profile, tile.space, tile.element, {});
    tile.layout = usual.layout;
    tile.fractalBytes = usual.fractalBytes;
  }
  // The IR has one name for the fixpipe's buffer and for those of the MX scales.
  if (tile.space == Space::Scaling && tile.element == ElementType::E8M0 &&
      (tile.layout == Layout::ZZ || tile.layout == Layout::NN))
    tile.space = tile.layout == Layout::ZZ ? Space::ScaleLeft : Space::ScaleRight;
  tile.shape = {type.shape[0] * pairFactor(tile, 0), type.shape[1] * pairFactor(tile, 1)};
  tile.pitch = tile.shape;
  // The IR lets a shape end inside a box, where the hardware still takes the whole box.
  const Extent box = tile.box();
  tile.pitch.cols = roundUpTo(tile.shape.cols, box.cols);
  if (tile.space != Space::Vec && tile.fractalBytes != 32 && tile.shape.rows != 1)
    tile.pitch.rows = roundUpTo(tile.shape.rows, box.rows);
  return tile;
}

/// A handle. It starts with `valid` where that is constant and fits, and else wholly valid.
TileDecl declarationOf(const Lowering &lowering, const Type &type, llvm::StringRef name,
                       const ValidRegion &valid) {
  TileDecl tile{name.str(), machineTypeOf(lowering, type), type.count};
  const auto extent = [&](size_t axis) {
    const int64_t count = constantOf(valid[axis]).value_or(dynamicExtent);
    return (count < 0 || count > type.shape[axis] ? type.shape[axis] : count) *
           pairFactor(tile.type, axis);
  };
  tile.valid = {extent(0), extent(1)};
  tile.location = lowering.location();
  return tile;
}

void setValid(Lowering &lowering, TileId tile, const ValidRegion &valid) {
  const TileType type = lowering.typeOf(tile);
  lowering.emit(Opcode::TSetValid, {TileRef{tile}, inElements(lowering, type, 0, valid[0]),
                                    inElements(lowering, type, 1, valid[1])});
}

/// Declares the op's result. It costs an instruction only if the declaration cannot say it all,
/// or if a loop comes back to it after other ops may have changed it.
TileId defineTile(Lowering &lowering, const Op &op, const Type &type, const TileDecl &declaration,
                  const ValidRegion &valid) {
  const bool needsReset = lowering.loopDepth > 0 && lowering.mayChange(op);
  const auto isDeclared = [&](size_t axis, int64_t extent) {
    return constantOf(valid[axis]) == extent / pairFactor(declaration.type, axis);
  };
  const TileId tile = lowering.builder.addTile(declaration);
  if (needsReset && declaration.address)
    lowering.emit(Opcode::TAssign, {TileRef{tile}, integerValue(*declaration.address)});
  if (needsReset || !isDeclared(0, declaration.valid.rows) ||
      !isDeclared(1, declaration.valid.cols))
    setValid(lowering, tile, valid);
  lowering.defineResult(op, {&type, tile});
  return tile;
}

const Type &tileResultOf(const Lowering &lowering, const Op &op, Type::Kind kind) {
  const Type &type = op.resultType();
  if (type.kind != kind)
    lowering.fail(formatText("{} cannot give {}", op.name, describe(type)));
  return type;
}

std::optional<Value> integerIn(const Lowering &lowering, const Op &op, llvm::StringRef clause) {
  const Uses uses = op.operandsIn(clause);
  return uses.empty() ? std::nullopt : std::optional(lowering.integer(uses[0]));
}

ValidRegion allocatedRegion(const Lowering &lowering, const Op &op, const Type &type) {
  const ValidRegion written = validRegionOf(type);
  return {integerIn(lowering, op, "valid_row").value_or(written[0]),
          integerIn(lowering, op, "valid_col").value_or(written[1])};
}

/// Where the op's address puts the tile; empty if only the run can tell, or can refuse it.
std::optional<int64_t> fixedAddress(Lowering &lowering, const TileDecl &tile,
                                    std::optional<Value> address) {

  if (!address)
    return lowering.place(tile);
  const int64_t fixed = constantOf(*address).value_or(-1);
  const bool fits =
      fixed >= 0 && fixed <= lowering.profile.capacity(tile.type.space) - tile.totalBytes();
  return fits ? std::optional(fixed) : std::nullopt;
}

void lowerAllocation(Lowering &lowering, const Op &op) {
  const Type &type = tileResultOf(lowering, op, Type::Kind::Tile);
  const ValidRegion valid = allocatedRegion(lowering, op, type);
  const std::optional<Value> address = integerIn(lowering, op, "addr");
  TileDecl declaration = declarationOf(lowering, type, lowering.resultName(), valid);
  declaration.address = fixedAddress(lowering, declaration, address);
  const TileId tile = defineTile(lowering, op, type, declaration, valid);
  if (address && !declaration.address)
    lowering.emit(Opcode::TAssign, {TileRef{tile}, *address});
}

void lowerMultiAllocation(Lowering &lowering, const Op &op) {
  const Type &type = tileResultOf(lowering, op, Type::Kind::MultiTile);
  TileSlots slots{.valid = allocatedRegion(lowering, op, type)};
  const std::optional<Value> address = integerIn(lowering, op, "addr");
  TileDecl declaration = declarationOf(lowering, type, lowering.resultName(), slots.valid);
  declaration.address = fixedAddress(lowering, declaration, address);
  if (address && !declaration.address)
    slots.storage = *address;
  else
    slots.storage = lowering.builder.addTile(std::move(declaration));
  lowering.defineResult(op, {&type, slots});
}

void lowerSlotChoice(Lowering &lowering, const Op &op) {
  const auto *found = std::get_if<TileSlots>(&lowering.lookUp(op.operand(0)).content);
  if (!found)
    throw Error(op.operand(0).name, "expected a multi_tile_buf");
  const TileSlots slots = *found;
  const Value slot = lowering.integer(op.operand(1));
  const Type &type = tileResultOf(lowering, op, Type::Kind::Tile);
  const TileDecl declaration = declarationOf(lowering, type, lowering.resultName(), slots.valid);
  const TileRef handle{defineTile(lowering, op, type, declaration, slots.valid)};
  if (const auto *storage = std::get_if<TileId>(&slots.storage)) {
    lowering.emit(Opcode::TReshape, {handle, TileRef{*storage, slot}});
    return;
  }
  // No declaration holds these slots, so nothing else checks the index.
  const uint32_t count = lowering.lookUp(op.operand(0)).type->count;
  if (const int64_t fixed = constantOf(slot).value_or(-1); fixed < 0 || fixed >= count)
    lowering.require(Comparison::Lt, slot, integerValue(count),
                     formatText("{} has only {}", op.operand(0).name, countOf(count, "slot")),
                     ElementType::U64);
  const Value offset = lowering.scaled(slot, declaration.slotBytes());
  lowering.emit(Opcode::TAssign,
                {handle, lowering.step(Opcode::Add, std::get<Value>(slots.storage), offset)});
}

void lowerTileDeclaration(Lowering &lowering, const Op &op) { defineHandle(lowering, op); }

void lowerTileAssign(Lowering &lowering, const Op &op) {
  const Binding target = lowering.lookUp(op.operand(0));
  lowering.emit(Opcode::TAssign,
                {TileRef{lowering.tile(op.operand(0))}, lowering.integer(op.operand(1))});
  lowering.defineResult(op, target);
}

void lowerSetValid(Lowering &lowering, const Op &op) {
  setValid(lowering, lowering.tile(op.operand(0)),
           {lowering.integer(op.operand(1)), lowering.integer(op.operand(2))});
}

ValidRegion readValid(Lowering &lowering, TileId tile, llvm::StringRef rows = "rows",
                      llvm::StringRef cols = "cols") {
  ValidRegion valid{Value::ofRegister(lowering.newRegister(rows)),
                    Value::ofRegister(lowering.newRegister(cols))};
  lowering.emit(Opcode::TGetValid, {valid[0], valid[1], TileRef{tile}});
  for (size_t axis = 0; axis < valid.size(); ++axis)
    if (pairFactor(lowering.typeOf(tile), axis) == 2)
      valid[axis] = lowering.step(Opcode::Div, valid[axis], integerValue(2));
  return valid;
}

void lowerGetValid(Lowering &lowering, const Op &op) {
  const ValidRegion valid = readValid(lowering, lowering.tile(op.operand(0)),
                                      lowering.resultName(0), lowering.resultName(1));
  if (op.name == "pto.get_validshape")
    lowering.defineResults(op, {{&indexType, valid[0]}, {&indexType, valid[1]}});
  else
    lowering.defineResult(op, {&indexType, valid[op.name.ends_with("rows") ? 0 : 1]});
}

void lowerSubview(Lowering &lowering, const Op &op) {
  const TileId parent = lowering.tile(op.operand(0));
  const TileType whole = lowering.typeOf(parent);
  const std::vector<int64_t> sizes = op.integers("sizes");
  // Without `-> T`, the window has its parent's type in all but its shape.
  Type inferred = *lowering.lookUp(op.operand(0)).type;
  if (sizes.size() != 2 || sizes[0] < 1 || sizes[1] < 1 || sizes[0] > inferred.shape[0] ||
      sizes[1] > inferred.shape[1])
    lowering.fail("a subview needs two sizes that fit in its parent");
  inferred.shape = sizes;
  inferred.valid = {sizes[0], sizes[1]};
  const Type &type = op.resultTypes.empty()
                         ? lowering.translation.inferredTypes.emplace_back(inferred)
                         : tileResultOf(lowering, op, Type::Kind::Tile);
  ValidRegion valid = validRegionOf(type);
  const Uses given = op.operandsIn("valid");
  for (size_t axis = 0; axis < given.size() && axis < valid.size(); ++axis)
    valid[axis] =
        lowering.step(Opcode::Min, lowering.integer(given[axis]), integerValue(sizes[axis]));
  TileDecl declaration = declarationOf(lowering, type, lowering.resultName(), valid);
  declaration.type.pitch = whole.pitch;
  const Value row = inElements(lowering, whole, 0, lowering.integer(op.operand(1)));
  const Value col = inElements(lowering, whole, 1, lowering.integer(op.operand(2)));
  const TileId window = defineTile(lowering, op, type, declaration, valid);
  lowering.emit(Opcode::TSubview, {TileRef{window}, TileRef{parent}, row, col});
}

Value addressOf(Lowering &lowering, TileId tile) {
  const Value address = Value::ofRegister(lowering.newRegister("address"));
  lowering.emit(Opcode::Addr, {address, TileRef{tile}});
  return address;
}

void lowerAlias(Lowering &lowering, const Op &op) {
  const TileId source = lowering.tile(op.operand(0));
  const Type &from = *lowering.lookUp(op.operand(0)).type;
  const Type &type = tileResultOf(lowering, op, Type::Kind::Tile);
  const bool keepsShape = type.shape == from.shape && type.layout == from.layout;
  const bool isDynamic = type.valid.rows == dynamicExtent || type.valid.cols == dynamicExtent;
  const ValidRegion valid =
      keepsShape && isDynamic ? readValid(lowering, source) : validRegionOf(type);
  TileDecl declaration = declarationOf(lowering, type, lowering.resultName(), valid);
  if (keepsShape && bitsOf(type.element) == bitsOf(from.element))
    declaration.type.pitch = lowering.typeOf(source).pitch;
  const TileRef alias{defineTile(lowering, op, type, declaration, valid)};
  // A bitcast may see fewer bytes than its source has, which treshape does not allow.
  if (op.name == "pto.treshape") {
    lowering.emit(Opcode::TReshape, {alias, TileRef{source}});
    return;
  }
  lowering.emit(Opcode::TAssign, {alias, addressOf(lowering, source)});
}

/// `pointer_cast` and `bind_tile`, which keep beside a memref's type what a tile's type says.
void lowerMemrefBinding(Lowering &lowering, const Op &op) {
  const Type &type = tileResultOf(lowering, op, Type::Kind::Tile);
  Type configured = type;
  if (const Attr *config = op.find("config")) {
    configured.layout = BoxOrder{config->field("blayout").choice("row_major col_major") == 1,
                                 config->field("slayout").choice("none_box row_major col_major")}
                            .layout();
    configured.fractalBytes = config->field("s_fractal_size").integer();
    configured.pad = static_cast<PadKind>(config->field("pad").choice(padKindWords));
  }
  ValidRegion valid = validRegionOf(type);
  if (op.operands.size() == 3)
    valid = {lowering.integer(op.operand(1)), lowering.integer(op.operand(2))};
  const Value address = op.name == "pto.bind_tile"
                            ? addressOf(lowering, lowering.tile(op.operand(0)))
                            : lowering.integer(op.operand(0));
  const TileDecl declaration = declarationOf(lowering, configured, lowering.resultName(), valid);
  lowering.emit(Opcode::TAssign,
                {TileRef{defineTile(lowering, op, type, declaration, valid)}, address});
}

/// The IR names an element by its place in the tile's storage.
TileRef cellAt(Lowering &lowering, const Use &tile, const Use &offset) {
  const TileId id = lowering.tile(tile);
  const TileType type = lowering.typeOf(id);
  const Value flat = lowering.integer(offset);
  if (isBoxed(type.layout))
    throw Error(tile.name, "single elements can be reached only in a tile without boxes");
  const bool byRows = type.layout == Layout::ND;
  Value outer = integerValue(0);
  Value inner = flat;
  if ((byRows ? type.shape.rows : type.shape.cols) > 1) {
    const Value pitch = integerValue(byRows ? type.pitch.cols : type.pitch.rows);
    outer = lowering.step(Opcode::Div, flat, pitch);
    inner = lowering.step(Opcode::Rem, flat, pitch);
  }
  return {.tile = id, .cell = byRows ? std::array{outer, inner} : std::array{inner, outer}};
}

void lowerGetElement(Lowering &lowering, const Op &op) {
  const TileRef cell = cellAt(lowering, op.operand(0), op.operand(1));
  const Type &type = tileResultOf(lowering, op, Type::Kind::Scalar);
  const Value element = lowering.compute(Opcode::TGetVal, {cell});
  lowering.defineResult(
      op, {&type, lowering.converted(element, lowering.typeOf(cell.tile).element, type.element)});
}

void lowerSetElement(Lowering &lowering, const Op &op) {
  const Uses inputs = op.operandsIn("ins");
  const Uses outputs = op.operandsIn("outs");
  if (inputs.size() != 2 || outputs.size() != 1)
    lowering.fail("pto.tsetval takes ins(offset, value) outs(tile)");
  const TileRef cell = cellAt(lowering, outputs[0], inputs[0]);
  const Value value = lowering.scalar(inputs[1]);
  lowering.emit(Opcode::TSetVal,
                {cell, lowering.converted(value, lowering.lookUp(inputs[1]).type->element,
                                          lowering.typeOf(cell.tile).element)});
}

void lowerScaleAddress(Lowering &lowering, const Op &op) {
  const TileId source = lowering.tile(op.operand(0));
  const TileId scale = lowering.tile(op.operand(1));
  // Where ptovm chose the addresses, the scales have a place of their own and may be there already.
  if (lowering.frames.back().function->traits.givesAddresses ||
      !lowering.builder.module().tiles[scale].address)
    lowering.emit(Opcode::TGetScaleAddr, {TileRef{scale}, TileRef{source}});
}

constexpr Handler tileTable[] = {
    {"pto.alloc_tile memref.alloc", lowerAllocation},
    {"pto.alloc_multi_tile", lowerMultiAllocation},
    {"pto.multi_tile_get", lowerSlotChoice},
    {"pto.declare_tile", lowerTileDeclaration},
    {"pto.tassign", lowerTileAssign},
    {"pto.set_validshape", lowerSetValid},
    {"pto.get_validshape pto.tile_valid_rows pto.tile_valid_cols", lowerGetValid},
    {"pto.subview pto.subset", lowerSubview},
    {"pto.treshape pto.bitcast", lowerAlias},
    {"pto.pointer_cast pto.bind_tile", lowerMemrefBinding},
    {"pto.tgetval", lowerGetElement},
    {"pto.tsetval", lowerSetElement},
    {"pto.tget_scale_addr", lowerScaleAddress},
};

} // namespace

ValidRegion validRegionOf(const Type &type) {
  return {integerValue(type.valid.rows == dynamicExtent ? type.shape[0] : type.valid.rows),
          integerValue(type.valid.cols == dynamicExtent ? type.shape[1] : type.valid.cols)};
}

TileId declareUnplacedTile(Lowering &lowering, const Type &type, llvm::StringRef name) {
  TileDecl declaration = declarationOf(lowering, type, name, validRegionOf(type));
  padLines(declaration.type);
  declaration.address = fixedAddress(lowering, declaration, std::nullopt);
  return lowering.builder.addTile(std::move(declaration));
}

TileId defineHandle(Lowering &lowering, const Op &op, llvm::ArrayRef<Use> valid) {
  const Type &type = tileResultOf(lowering, op, Type::Kind::Tile);
  ValidRegion region = validRegionOf(type);
  for (size_t axis = 0; axis < valid.size() && axis < region.size(); ++axis)
    region[axis] = lowering.integer(valid[axis]);
  return defineTile(lowering, op, type,
                    declarationOf(lowering, type, lowering.resultName(), region), region);
}

TileId accumulatorForRows(Lowering &lowering, const Use &use) {
  const TileId tile = lowering.tile(use);
  const Type &written = *lowering.lookUp(use).type;
  const TileDecl &declared = lowering.builder.module().tiles[tile];
  TileDecl alias{.name = declared.name + "_rows",
                 .type = declared.type,
                 .valid = declared.valid,
                 .location = lowering.location()};
  alias.type.compaction =
      written.valid.rows == dynamicExtent ? Compaction::Normal : Compaction::Null;
  if (!lowering.profile.isA5() || alias.type == declared.type ||
      written.valid.rows == written.shape[0])
    return tile;
  const TileId handle = lowering.builder.addTile(std::move(alias));
  lowering.emit(Opcode::TAlias, {TileRef{handle}, TileRef{tile}});
  return handle;
}

Value inElements(Lowering &lowering, const TileType &tile, size_t axis, Value count) {
  return lowering.scaled(count, pairFactor(tile, axis));
}

llvm::ArrayRef<Handler> tileHandlers() { return tileTable; }

} // namespace ptovm::ir
