#include "assembler/pto/lower/memory.h"

#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/tile_ops.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

const Type &pointerTypeOf(const Lowering &lowering, const Use &use) {
  const Type &type = *lowering.lookUp(use).type;
  if (type.kind != Type::Kind::Pointer)
    throw Error(use.name, formatText("expected a pointer, but {} is {}", use.name, describe(type)));
  return type;
}

Value byteOffset(Lowering &lowering, const Use &pointer, const Use &index) {
  return lowering.scaled(lowering.integer(index),
                         bytesOf(pointerTypeOf(lowering, pointer).element));
}

void lowerAddPointer(Lowering &lowering, const Op &op) {
  const Value offset = byteOffset(lowering, op.operand(0), op.operand(1));
  lowering.defineResult(op,
                        {&pointerTypeOf(lowering, op.operand(0)),
                         lowering.arithmetic(Opcode::Add, lowering.scalar(op.operand(0)), offset)});
}

TensorRef elementAt(Lowering &lowering, const Use &pointer, const Use &index) {
  lowering.tensor(pointer);
  const Value offset = byteOffset(lowering, pointer, index);
  const Value base = lowering.scalar(pointer);
  if (base.reg && !offset.reg)
    return {Pointer{{base.reg, offset.constant}}};
  return {Pointer{lowering.step(Opcode::Add, base, offset)}};
}

AttributeValue accessType(const Lowering &lowering, const Use &pointer) {
  return typeSuffix(storageTypeOf(pointerTypeOf(lowering, pointer).element));
}

void lowerLoadScalar(Lowering &lowering, const Op &op) {
  const Type &type = op.resultType();
  if (type.kind != Type::Kind::Scalar ||
      type.element != pointerTypeOf(lowering, op.operand(0)).element)
    lowering.fail("pto.load_scalar gives the type that its pointer points to");
  const TensorRef address = elementAt(lowering, op.operand(0), op.operand(1));
  const Value loaded =
      lowering.compute(Opcode::Ldgm, {address}, {accessType(lowering, op.operand(0))});
  lowering.roles.noteLoad(lowering.scalar(op.operand(0)), lowering.scalar(op.operand(1)), loaded);
  lowering.defineResult(op, {&type, loaded});
}

void lowerStoreScalar(Lowering &lowering, const Op &op) {
  // The custom form names the value first, and the generic form, whose operands are all typed,
  // last.
  const bool isGeneric = op.types.size() == 3;
  const Use &pointer = op.operand(isGeneric ? 0 : 1);
  Use value = op.operand(isGeneric ? 2 : 0);
  const TensorRef address = elementAt(lowering, pointer, op.operand(isGeneric ? 1 : 2));
  const Type pointee{.element = pointerTypeOf(lowering, pointer).element};
  value.type = &pointee;
  lowering.emit(Opcode::Stgm, {address, lowering.scalar(value)}, {accessType(lowering, pointer)});
}

ValueList integersIn(const Lowering &lowering, const Op &op, llvm::StringRef clause) {
  ValueList values;
  for (const Use &use : op.operandsIn(clause))
    values.push_back(lowering.integer(use));
  return values;
}

Layout viewLayoutOf(const Op &op, const ValueList &strides) {
  if (const Attr *layout = op.find("layout")) {
    constexpr Layout layouts[] = {Layout::ND, Layout::DN, Layout::NZ, Layout::ZZ, Layout::NN};
    return layouts[layout->choice("nd dn nz mx_a_zz mx_b_nn")];
  }
  const size_t count = strides.size();
  const bool isColumnMajor =
      count > 1 && constantOf(strides[count - 2]) == 1 && constantOf(strides[count - 1]) != 1;
  return isColumnMajor ? Layout::DN : Layout::ND;
}

void lowerMakeView(Lowering &lowering, const Op &op) {
  const Type &type = op.resultType();
  if (type.kind != Type::Kind::View)
    lowering.fail("pto.make_tensor_view gives a view");
  const ValueList strides = integersIn(lowering, op, "strides");
  lowering.defineResult(
      op, {&type,
           makeView(lowering, lowering.resultName(), lowering.tensor(op.operand(0)), type.element,
                    integersIn(lowering, op, "shape"), strides, viewLayoutOf(op, strides))});
}

void lowerPartition(Lowering &lowering, const Op &op) {
  const View parent = lowering.view(op.operand(0));
  ViewDecl declaration = lowering.builder.module().views[parent.id];
  const ValueList offsets = integersIn(lowering, op, "offsets");
  const ValueList sizes = integersIn(lowering, op, "sizes");
  if (offsets.size() != declaration.dimensions || sizes.size() != declaration.dimensions)
    lowering.fail(formatText("{} has {} dimensions, but there are {} offsets and {} sizes",
                             op.operand(0).name, declaration.dimensions, offsets.size(),
                             sizes.size()));
  TensorRef slice{parent.id};
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    const int64_t factor = axis == parent.pairAxis ? 2 : 1;
    slice.subscripts.push_back({Subscript::Kind::Length, lowering.scaled(offsets[axis], factor),
                                lowering.scaled(sizes[axis], factor)});
  }
  declaration.name = lowering.resultName().str();
  const View part{lowering.builder.addView(std::move(declaration)), parent.pairAxis};
  lowering.emit(Opcode::View, {TensorRef{part.id}, std::move(slice)});
  lowering.defineResult(op, {lowering.lookUp(op.operand(0)).type, part});
}

void lowerViewQuery(Lowering &lowering, const Op &op) {
  const View view = lowering.view(op.operand(0));
  const Value axis = lowering.integer(op.operand(1));
  const bool wantsExtent = op.name == "pto.get_tensor_view_dim";
  Value result = Value::ofRegister(lowering.newRegister(lowering.resultName()));
  const Value unused = Value::ofRegister(lowering.newRegister("unused"));
  lowering.emit(Opcode::ViewDim, {wantsExtent ? result : unused, wantsExtent ? unused : result,
                                  TensorRef{view.id}, axis});
  if (view.pairAxis) {
    const Value isDoubled = lowering.compare(wantsExtent ? Comparison::Eq : Comparison::Ne, axis,
                                             integerValue(static_cast<int64_t>(*view.pairAxis)));
    result = lowering.arithmetic(Opcode::Sar, result, isDoubled);
  }
  lowering.defineResult(op, {&indexType, result});
}

constexpr Handler memoryTable[] = {
    {"pto.addptr", lowerAddPointer},
    {"pto.ptrtoint pto.inttoptr pto.castptr pto.tile_buf_addr", lowerPointerCast},
    {"pto.load_scalar", lowerLoadScalar},
    {"pto.store_scalar", lowerStoreScalar},
    {"pto.make_tensor_view", lowerMakeView},
    {"pto.partition_view", lowerPartition},
    {"pto.get_tensor_view_dim pto.get_tensor_view_stride", lowerViewQuery},
};

} // namespace

View makeView(Lowering &lowering, llvm::StringRef name, const TensorRef &base, ElementType type,
              ValueList shape, ValueList strides, Layout layout) {
  const size_t count = shape.size();
  if (count == 0 || count > maxDimensions || strides.size() != count)
    lowering.fail(formatText("a view needs 1 to {} extents and as many strides", maxDimensions));
  View view{lowering.builder.addView({name.str(), type, static_cast<uint8_t>(count), layout})};
  if (bitsOf(type) == 4) {
    view.pairAxis = layout == Layout::DN && count > 1 ? count - 2 : count - 1;
    for (size_t axis = 0; axis < count; ++axis) {
      Value &doubled = axis == view.pairAxis ? shape[axis] : strides[axis];
      doubled = lowering.scaled(doubled, 2);
    }
  }
  std::vector<AttributeValue> attributes{typeSuffix(type),
                                         {Attribute::Shape, std::move(shape)},
                                         {Attribute::Strides, std::move(strides)}};
  if (layout != Layout::ND)
    attributes.push_back(wordAttribute<Attribute::ViewLayout>(layout));
  lowering.emit(Opcode::View, {TensorRef{view.id}, base}, std::move(attributes));
  return view;
}

void lowerPointerCast(Lowering &lowering, const Op &op) {
  const Use &source = op.operand(0);
  const Type &type = op.resultType();
  if (type.kind != Type::Kind::Pointer &&
      (type.kind != Type::Kind::Scalar || isFloat(type.element)))
    lowering.fail(formatText("{} gives a pointer or an integer", op.name));
  const Type::Kind from = lowering.lookUp(source).type->kind;
  Value address;
  if (from == Type::Kind::Tile || from == Type::Kind::View)
    address = lowering.compute(Opcode::Addr, {operandFor(lowering, source)});
  else
    address = from == Type::Kind::Pointer ? lowering.scalar(source) : lowering.integer(source);
  lowering.defineResult(op, {&type, address});
}

View transposedView(Lowering &lowering, const Use &matrix) {
  const TensorRef base{lowering.view(matrix).id};
  const ViewDecl declared = lowering.builder.module().views[lowering.view(matrix).id];
  ValueList shape;
  ValueList strides;
  for (const int64_t axis : {declared.dimensions - 1, declared.dimensions - 2}) {
    shape.push_back(Value::ofRegister(lowering.newRegister("extent")));
    strides.push_back(Value::ofRegister(lowering.newRegister("stride")));
    lowering.emit(Opcode::ViewDim, {shape.back(), strides.back(), base, integerValue(axis)});
  }
  return makeView(lowering, declared.name + "_transposed", base, declared.type, std::move(shape),
                  std::move(strides), Layout::DN);
}

llvm::ArrayRef<Handler> memoryHandlers() { return memoryTable; }

} // namespace ptovm::ir
