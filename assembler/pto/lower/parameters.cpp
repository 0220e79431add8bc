#include "assembler/pto/lower/parameters.h"

#include "assembler/pto/lower/memory.h"
#include "assembler/pto/lower/tiles.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

constexpr int64_t mostCells = 4096;

/// A row-major view of the type's shape; `dynamic` gives the extents written `?`.
View packedView(Lowering &lowering, const Type &type, llvm::StringRef name, Value address,
                llvm::function_ref<Value()> dynamic) {
  ValueList shape;
  for (const int64_t extent : type.shape)
    shape.push_back(extent == dynamicExtent ? dynamic() : integerValue(extent));
  ValueList strides(shape.size(), integerValue(1));
  for (size_t axis = shape.size(); axis > 1; --axis)
    strides[axis - 2] = lowering.step(Opcode::Mul, strides[axis - 1], shape[axis - 1]);
  return makeView(lowering, name, {Pointer{address}}, type.element, shape, strides, Layout::ND);
}

bool isPassed(const Type &type) {
  return type.kind == Type::Kind::Scalar || type.kind == Type::Kind::Pointer ||
         type.kind == Type::Kind::View;
}

} // namespace

int64_t cellCount(const Type &type) {
  int64_t count = type.kind == Type::Kind::Struct ? 0 : 1;
  for (const Type &member : type.members)
    count += cellCount(member);
  for (const int64_t extent : type.shape)
    count = std::min(count * (extent > 0 ? extent : mostCells + 1), mostCells + 1);
  return count;
}

Binding blankValue(Lowering &lowering, const Type &type, llvm::StringRef name) {
  const Value zero = constantValue({0, type.element});
  switch (type.kind) {
  case Type::Kind::Scalar:
    return {&type, zero};
  case Type::Kind::Pointer:
    return {&type, integerValue(0)};
  case Type::Kind::View:
    return {&type,
            packedView(lowering, type, name, integerValue(0), [] { return integerValue(1); })};
  case Type::Kind::Tile:
    return {&type, declareUnplacedTile(lowering, type, name)};
  case Type::Kind::MultiTile:
    return {&type, TileSlots{declareUnplacedTile(lowering, type, name), validRegionOf(type)}};
  case Type::Kind::Opaque:
    return {&type};
  case Type::Kind::Array:
  case Type::Kind::Struct:
    break;
  }
  const int64_t count = cellCount(type);
  if (count > mostCells)
    lowering.fail(formatText("a local array or struct holds from 1 to {} scalars", mostCells));
  lowering.translation.loweredOps += static_cast<uint64_t>(count);
  Registers cells;
  for (int64_t index = 0; index < count; ++index) {
    cells.push_back(lowering.newRegister(formatText("{}_{}", name, index)));
    lowering.emit(Opcode::Mov, {Value::ofRegister(cells.back()), zero});
  }
  return {&type, std::move(cells)};
}

std::vector<Parameter> declareParameters(Lowering &lowering, const Function &function) {
  std::vector<Parameter> parameters;
  for (const Definition &argument : function.op->body().arguments) {
    if (argument.name.empty())
      lowering.fail("a function with a body must name its parameters");
    const Type &type = *argument.type;
    if (!isPassed(type))
      continue;
    const std::string name = argument.name.drop_front().str();
    const bool isPointer = type.kind != Type::Kind::Scalar && !type.space;
    const ElementType element = type.space ? ElementType::I64 : storageTypeOf(type.element);
    const RegisterId reg =
        lowering.newRegister(type.kind == Type::Kind::View ? name + "_address" : name);
    parameters.push_back({name, reg, element, isPointer});
    for (size_t axis = 0; axis < type.shape.size(); ++axis)
      if (const std::string extent = formatText("{}_dim{}", name, axis);
          type.shape[axis] == dynamicExtent)
        parameters.push_back({extent, lowering.newRegister(extent)});
  }
  return parameters;
}

Bindings bindParameters(Lowering &lowering, const Function &function,
                        llvm::ArrayRef<Parameter> parameters) {
  const auto next = [&] {
    const Value value = Value::ofRegister(parameters.front().reg);
    parameters = parameters.drop_front();
    return value;
  };
  Bindings arguments;
  for (const Definition &argument : function.op->body().arguments) {
    const Type &type = *argument.type;
    const llvm::StringRef name = argument.name.drop_front();
    if (type.kind == Type::Kind::View)
      arguments.push_back({&type, packedView(lowering, type, name, next(), next)});
    else
      arguments.push_back(isPassed(type) ? Binding{&type, next()}
                                         : blankValue(lowering, type, name));
  }
  return arguments;
}

} // namespace ptovm::ir
