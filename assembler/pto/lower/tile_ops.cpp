#include "assembler/pto/lower/tile_ops.h"

#include "assembler/pto/lower/memory.h"
#include "assembler/pto/lower/tile_attributes.h"
#include "assembler/pto/lower/tiles.h"
#include "isa/support/format.h"
#include "isa/support/multiples.h"
#include "isa/vendor/tile_layouts.h"

#include <llvm/ADT/StringSwitch.h>

namespace ptovm::ir {
namespace {

/// An op on its way to an instruction. Operands start as the outputs, then the inputs.
struct TileCall {
  Opcode opcode{};
  std::vector<Operand> operands;
  size_t outputs = 0;
  std::vector<AttributeValue> attributes;

  bool isTile(size_t position) const {
    return position < operands.size() && std::holds_alternative<TileRef>(operands[position]);
  }
  /// Those between shift up or down by one.
  void move(size_t from, size_t to) {
    if (from >= operands.size() || to >= operands.size())
      return;
    Operand moved = std::move(operands[from]);
    operands.erase(operands.begin() + static_cast<ptrdiff_t>(from));
    operands.insert(operands.begin() + static_cast<ptrdiff_t>(to), std::move(moved));
  }
};

const TileType &tileTypeAt(const Lowering &lowering, const TileCall &call, size_t position) {
  return lowering.typeOf(std::get<TileRef>(call.operands[position]).tile);
}

/// The IR gives the fixpipe's word or table as one more input of the plain op.
void adaptMove(Lowering &lowering, TileCall &call) {
  const bool hasOffsets = call.opcode == Opcode::TExtract || call.opcode == Opcode::TInsert;
  const size_t extra = hasOffsets ? 4 : 2;
  if (hasOffsets && call.isTile(0) && call.operands.size() >= extra)
    for (size_t axis = 0; axis < 2; ++axis)
      if (auto *offset = std::get_if<Value>(&call.operands[2 + axis]))
        *offset = inElements(lowering, tileTypeAt(lowering, call, 0), axis, *offset);
  if (extra >= call.operands.size())
    return;
  if (!call.isTile(extra)) {
    call.attributes.push_back(wordAttribute<Attribute::Quant>(Quantisation::Scalar));
  } else if (tileTypeAt(lowering, call, extra).space == Space::Scaling) {
    call.opcode = call.opcode == Opcode::TStore     ? Opcode::TStoreFp
                  : call.opcode == Opcode::TMov     ? Opcode::TMovFp
                  : call.opcode == Opcode::TExtract ? Opcode::TExtractFp
                                                    : Opcode::TInsertFp;
    call.move(extra, 2);
  }
}

/// On a5 the vendor's assembler transposes between an nz tile and a view with its extents swapped.
void adaptSwappedView(Lowering &lowering, const Op &op, TileCall &call) {
  const bool loads = call.opcode == Opcode::TLoad;
  const size_t tilePosition = loads ? 0 : 1;
  const Uses views = op.operandsIn(loads ? "ins" : "outs");
  if (!lowering.profile.isA5() || !call.isTile(tilePosition) || views.empty())
    return;
  const Binding &view = lowering.lookUp(views[0]);
  const TileId tile = std::get<TileRef>(call.operands[tilePosition]).tile;
  const TileType type = lowering.typeOf(tile);
  const auto [rows, cols] = type.shape;
  if (!std::holds_alternative<View>(view.content) || type.layout != Layout::NZ || rows == cols ||
      type.space == Space::Vec || bitsOf(type.element) < 8 ||
      lowering.builder.module().tiles[tile].valid != type.shape)
    return;
  llvm::ArrayRef<int64_t> shape = (views[0].type ? views[0].type : view.type)->shape;
  while (shape.size() > 2 && shape.front() == 1)
    shape = shape.drop_front();
  if (shape.equals({cols, rows}) &&
      lowering.builder.module().views[std::get<View>(view.content).id].dimensions > 1)
    call.operands[1 - tilePosition] = TensorRef{transposedView(lowering, views[0]).id};
}

/// On a5 the vendor's assembler has code of its own for storing a zz row, which the library lacks.
void adaptBoxedRow(const Lowering &lowering, TileCall &call) {
  if (!lowering.profile.isA5() || !call.isTile(1))
    return;
  const TileType type = tileTypeAt(lowering, call, 1);
  if (type.space == Space::Vec && type.layout == Layout::ZZ && type.shape.rows == 1)
    call.attributes.push_back({Attribute::Lenient});
}

/// An instruction takes the bits of a scalar for an integer tile, where C++ would take its value.
void convertFloatScalars(Lowering &lowering, llvm::ArrayRef<Use> uses, TileCall &call) {
  std::optional<ElementType> element;
  for (size_t position = 0; position < uses.size(); ++position) {
    if (call.isTile(position))
      element = tileTypeAt(lowering, call, position).element;
    auto *value = std::get_if<Value>(&call.operands[position]);
    const ElementType own = lowering.lookUp(uses[position]).type->element;
    if (value && element && isInteger(*element) && isFloat(own))
      *value = lowering.converted(*value, own, *element);
  }
}

/// `ins(a, k, tmp) outs(d, count) {offset}`, where `k` is a scalar or a tile.
void adaptComparingGather(Lowering &lowering, const Op &op, TileCall &call) {
  call.move(1, 3);
  call.operands.emplace_back(integerValue(op.integerOr("offset", 0)));
  if (!op.find("cmpMode"))
    call.attributes.push_back(wordAttribute<Attribute::Compare>(Comparison::Eq));
  if (!call.isTile(1) || call.isTile(2))
    return;
  const TileType source = tileTypeAt(lowering, call, 1);
  const ElementType element = bitsOf(source.element) == 32 ? ElementType::U32 : ElementType::U16;
  const int64_t width = roundUpTo(source.shape.rows, 16);
  const Type row{.kind = Type::Kind::Tile,
                 .element = element,
                 .shape = {1, width},
                 .space = Space::Vec,
                 .valid = {1, width}};
  const TileRef keys{declareUnplacedTile(lowering, row, "keys")};
  if (const auto *key = std::get_if<Value>(&call.operands[2]))
    lowering.emit(
        Opcode::TExpands,
        {keys, lowering.converted(*key, lowering.lookUp(op.operand(1)).type->element, element)});
  lowering.emit(Opcode::PipeBarrier, {Pipe::V});
  call.operands[2] = keys;
}

/// `ins(a0, a1, ..., tmp) outs(d, counts)`. Nothing in the IR can read the counts.
void adaptMergeSort(Lowering &lowering, const Op &op, TileCall &call) {
  call.operands[1] = Value::ofRegister(lowering.newRegister("counts"));
  const std::vector<int64_t> segments = op.integers("operandSegmentSizes");
  const bool lacksScratch =
      segments.size() > 3
          ? segments[3] == 0
          : llvm::any_of(op.attributes, [](const Attr &word) { return word.text == "no_tmp"; });
  if (lacksScratch)
    call.operands.emplace_back(Absent());
  call.move(call.operands.size() - 1, 2);
}

/// The affine form is `ins(a, scale, offset) outs(d, tmp)`, and the block-scaled one
/// `ins(a) outs(d, exp, max, scaling, exp_zz)`.
void adaptQuantisation(const Op &op, TileCall &call) {
  if (op.name == "pto.tquant.mx") {
    call.move(call.outputs, 1);
    return;
  }
  const Attr *format = op.find("quant_type");
  const bool hasOffset = format && format->word() == "INT8_ASYM";
  if (call.outputs == 2)
    call.move(1, call.operands.size() - 1);
  if (hasOffset)
    call.move(4, 3);
}

/// On a5 the IR's op takes one value from each row of a row-major source, where the instruction
/// would repeat a block of 32 bytes.
void adaptRowBroadcast(Lowering &lowering, TileCall &call) {
  if (!lowering.profile.isA5() || !call.isTile(0) || !call.isTile(1) || !call.isTile(2))
    return;
  const auto isFull = [&](size_t position) {
    return tileTypeAt(lowering, call, position).shape == tileTypeAt(lowering, call, 0).shape;
  };
  const TileId thin = std::get<TileRef>(call.operands[!isFull(1) && isFull(2) ? 1 : 2]).tile;
  const TileDecl &declared = lowering.builder.module().tiles[thin];
  if (declared.type.layout == Layout::ND &&
      bytesOf(declared.type.element, declared.valid.cols) == 32)
    call.attributes.push_back({Attribute::FirstOfRow});
}

/// The vendor's assembler writes each `?` of a valid shape into the tile's C++ type.
void addColumnsKnown(const Lowering &lowering, llvm::ArrayRef<Use> uses, TileCall &call) {
  const Signature &signature = signatureOf(call.opcode);
  // On a5 the vendor's assembler has a trowexpand of its own, which takes any valid columns.
  if (!call.isTile(0) || !signature.accepts(Attribute::Columns) ||
      (call.opcode == Opcode::TRowExpand && lowering.profile.isA5()))
    return;
  const ColumnTiles deciding = columnTilesOf(call.opcode);
  const OperandForm &form = signature.forms[call.isTile(1) ? 0 : signature.forms.size() - 1];
  bool isDynamic = false;
  bool areAlike = true;
  for (size_t position = 0; position < std::min(uses.size(), form.operands.size()); ++position) {
    if (!call.isTile(position) || !deciding.includes(form.at(position)))
      continue;
    const TileType &tile = tileTypeAt(lowering, call, position);
    const Extent stated = lowering.lookUp(uses[position]).type->valid;
    isDynamic |= stated.cols == dynamicExtent ||
                 (deciding.sourceRows && position == 1 && stated.rows == dynamicExtent);
    areAlike &= tile.layout == Layout::ND && tile.pitch == tileTypeAt(lowering, call, 0).pitch;
  }
  if (!deciding.onlyIfUnlike || (isDynamic && !areAlike))
    call.attributes.push_back(wordAttribute<Attribute::Columns>(isDynamic ? ColumnsKnown::Dynamic
                                                                          : ColumnsKnown::Static));
}

/// On a5 neither source need cover the result, which then starts from the type's finite limit.
void adaptPartialExtreme(Lowering &lowering, const Op &op, TileCall &call) {
  if (!lowering.profile.isA5() || call.outputs != 1 || call.operands.size() != 3 ||
      !call.isTile(0) || !call.isTile(1) || !call.isTile(2))
    return;
  const Extent whole = lowering.lookUp(op.operandsIn("outs")[0]).type->valid;
  for (const Use &use : op.operands) {
    const Extent part = lowering.lookUp(use).type->valid;
    if (std::min(part.rows, part.cols) == dynamicExtent || (use.clause != "outs" && part == whole))
      return;
  }
  const double limit = std::numeric_limits<double>::max();
  const Scalar start =
      convert(Scalar::ofDouble(call.opcode == Opcode::TPartMax ? -limit : limit),
              tileTypeAt(lowering, call, 0).element, Rounding::None, Saturation::On);
  const Operand result = call.operands[0];
  lowering.emit(Opcode::TExpands, {result, constantValue(start)});
  lowering.emit(Opcode::PipeBarrier, {Pipe::V});
  lowering.emit(call.opcode, {result, result, std::exchange(call.operands[1], result)});
  lowering.emit(Opcode::PipeBarrier, {Pipe::V});
}

void adapt(Lowering &lowering, const Op &op, TileCall &call) {
  if (hasTrait(call.opcode, Trait::RowBroadcast))
    adaptRowBroadcast(lowering, call);
  switch (call.opcode) {
  case Opcode::TLrelu:
    if (op.operands.size() > 1 && call.isTile(0) &&
        tileTypeAt(lowering, call, 0).element == ElementType::F16 &&
        lowering.lookUp(op.operand(1)).type->element == ElementType::F32)
      call.attributes.push_back({Attribute::Precise});
    break;
  case Opcode::TPartMax:
  case Opcode::TPartMin:
    adaptPartialExtreme(lowering, op, call);
    break;
  case Opcode::TPartArgMax:
  case Opcode::TPartArgMin:
    call.move(1, 3);
    break;
  case Opcode::TGather:
    if (call.outputs == 2)
      adaptComparingGather(lowering, op, call);
    break;
  case Opcode::TMrgSort:
    if (call.outputs == 2)
      adaptMergeSort(lowering, op, call);
    break;
  case Opcode::TQuant:
    adaptQuantisation(op, call);
    break;
  case Opcode::TLoad:
    adaptSwappedView(lowering, op, call);
    break;
  case Opcode::TStore:
    adaptSwappedView(lowering, op, call);
    adaptBoxedRow(lowering, call);
    adaptMove(lowering, call);
    break;
  case Opcode::TMov:
    if (call.isTile(0) && call.isTile(1) && tileTypeAt(lowering, call, 1).space == Space::Acc &&
        !isBoxed(tileTypeAt(lowering, call, 0).layout) && call.outputs == 1)
      call.operands[1] =
          TileRef{accumulatorForRows(lowering, *llvm::find_if(op.operands, [](const Use &use) {
                                       return use.clause != "outs";
                                     }))};
    adaptMove(lowering, call);
    break;
  case Opcode::TExtract:
  case Opcode::TInsert:
    adaptMove(lowering, call);
    break;
  case Opcode::TFillPad:
    if (call.isTile(0) && call.isTile(1) &&
        tileTypeAt(lowering, call, 0).shape != tileTypeAt(lowering, call, 1).shape)
      call.opcode = Opcode::TFillPadExpand;
    break;
  default:
    break;
  }
}

} // namespace

std::optional<Opcode> findTileOpcode(llvm::StringRef name) {
  if (!name.consume_front("pto.") || name.lower() != name)
    return std::nullopt;
  const std::optional<Mnemonic> found =
      llvm::expectedToStdOptional(findMnemonic(llvm::StringSwitch<llvm::StringRef>(name)
                                                   .Case("tconcatidx", "tconcat")
                                                   .Case("tselc", "tsel")
                                                   .Case("tquant.mx", "tquant")
                                                   .Default(name)));
  if (!found)
    return std::nullopt;
  const bool isTileOp = infoOf(found->opcode).instructionClass == InstructionClass::Work;
  return isTileOp && found->suffixes.empty() ? std::optional(found->opcode) : std::nullopt;
}

Operand operandFor(const Lowering &lowering, const Use &use) {
  const Binding &binding = lowering.lookUp(use);
  if (const auto *tile = std::get_if<TileId>(&binding.content))
    return TileRef{*tile};
  if (binding.type->kind == Type::Kind::Scalar)
    return lowering.scalar(use);
  if (const auto *cells = std::get_if<Registers>(&binding.content)) {
    ValueList list;
    for (const RegisterId cell : *cells)
      list.push_back(Value::ofRegister(cell));
    return list;
  }
  return lowering.tensor(use);
}

void lowerTileOp(Lowering &lowering, const Op &op) {
  if (!op.results.empty())
    lowering.fail(formatText("{} writes into its outs(...) and has no result", op.name));
  TileCall call{findTileOpcode(op.name).value_or(Opcode::Nop)};
  Uses uses = op.operandsIn("outs");
  call.outputs = uses.size();
  for (const Use &use : op.operands) {
    if (use.clause != "outs" && use.clause != "ins" && !use.clause.empty())
      throw Error(use.clause, formatText("ptovm does not model the {} of {}", use.clause, op.name));
    if (use.clause != "outs")
      uses.push_back(use);
  }
  for (const Use &use : uses)
    call.operands.push_back(operandFor(lowering, use));
  convertFloatScalars(lowering, uses, call);
  adapt(lowering, op, call);
  addColumnsKnown(lowering, uses, call);
  llvm::append_range(call.attributes, translateAttributes(op, call.opcode));
  lowering.emit(call.opcode, std::move(call.operands), std::move(call.attributes));
}

} // namespace ptovm::ir
