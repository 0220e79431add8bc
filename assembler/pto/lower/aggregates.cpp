// Local arrays and structs live in registers, one for each element.
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/parameters.h"
#include "isa/support/format.h"

namespace ptovm::ir {
namespace {

const Binding &aggregateOf(const Lowering &lowering, const Op &op, Type::Kind kind) {
  const Binding &binding = lowering.lookUp(op.operand(0));
  if (binding.type->kind != kind)
    throw Error(op.operand(0).name, formatText("{} cannot take {}, which is {}", op.name,
                                               op.operand(0).name, describe(*binding.type)));
  return binding;
}

bool isStoreOp(const Op &op) { return op.name.ends_with("_set"); }

void lowerDeclaration(Lowering &lowering, const Op &op) {
  lowering.defineResult(op, blankValue(lowering, op.resultType(), lowering.resultName()));
}

Value flatIndex(Lowering &lowering, const Type &type, llvm::ArrayRef<Use> indices) {
  if (indices.size() != type.shape.size())
    lowering.fail(formatText("this array takes {} indices", type.shape.size()));
  Value flat = integerValue(0);
  for (size_t axis = 0; axis < indices.size(); ++axis) {
    const Value index = lowering.integer(indices[axis]);
    const int64_t extent = type.shape[axis];
    const std::string message =
        formatText("index {} is outside this array's 0 to {}", indices[axis].name, extent - 1);
    if (index.reg)
      lowering.require(
          lowering.compare(Comparison::Lt, index, integerValue(extent), ElementType::U64), message);
    else if (index.constant.integer() < 0 || index.constant.integer() >= extent)
      throw Error(indices[axis].name, message);
    flat = axis == 0 ? index : lowering.step(Opcode::Add, lowering.scaled(flat, extent), index);
  }
  return flat;
}

/// Finds cell `index - first` by bisection, and does `access` on it.
void searchCells(Lowering &lowering, llvm::ArrayRef<RegisterId> cells, Value index, int64_t first,
                 LabelId end, llvm::function_ref<void(Value)> access) {
  if (cells.size() == 1) {
    access(Value::ofRegister(cells[0]));
    lowering.emit(Opcode::Jmp, {ModuleBuilder::target(end)});
    return;
  }
  const size_t half = cells.size() / 2;
  const int64_t middle = first + static_cast<int64_t>(half);
  const LabelId upper = lowering.builder.newLabel();
  lowering.emit(Opcode::Bge, {index, integerValue(middle), ModuleBuilder::target(upper)});
  searchCells(lowering, cells.take_front(half), index, first, end, access);
  lowering.builder.bind(upper);
  searchCells(lowering, cells.drop_front(half), index, middle, end, access);
}

void accessCell(Lowering &lowering, const Op &op, const Registers &cells, Value index) {
  const Value other = isStoreOp(op)
                          ? lowering.scalar(op.operands.back())
                          : Value::ofRegister(lowering.newRegister(lowering.resultName()));
  const auto access = [&](Value cell) {
    lowering.emit(Opcode::Mov, {isStoreOp(op) ? cell : other, isStoreOp(op) ? other : cell});
  };
  if (index.reg) {
    const LabelId end = lowering.builder.newLabel();
    lowering.translation.loweredOps += cells.size();
    searchCells(lowering, cells, index, 0, end, access);
    lowering.builder.bind(end);
  } else {
    access(Value::ofRegister(cells[static_cast<size_t>(index.constant.integer())]));
  }
  if (isStoreOp(op))
    return;
  const Type &type = op.resultTypes.empty() ? indexType : op.resultType();
  if (type.kind != Type::Kind::Scalar)
    lowering.fail(formatText("the result of {} must be a scalar", op.name));
  lowering.defineResult(op, {&type, other});
}

void lowerArrayAccess(Lowering &lowering, const Op &op) {
  const Binding &array = aggregateOf(lowering, op, Type::Kind::Array);
  op.operand(1);
  const auto indices = llvm::ArrayRef(op.operands).drop_front().drop_back(isStoreOp(op) ? 1 : 0);
  accessCell(lowering, op, std::get<Registers>(array.content),
             flatIndex(lowering, *array.type, indices));
}

void lowerFieldAccess(Lowering &lowering, const Op &op) {
  const Binding &record = aggregateOf(lowering, op, Type::Kind::Struct);
  const Type *field = record.type;
  int64_t cell = 0;
  for (const int64_t step : op.integers(op.find("path") ? "path" : "")) {
    if (step < 0 || static_cast<size_t>(step) >= field->members.size())
      lowering.fail(formatText("this struct has no field {}", step));
    for (const Type &earlier : llvm::ArrayRef(field->members).take_front(static_cast<size_t>(step)))
      cell += cellCount(earlier);
    field = &field->members[static_cast<size_t>(step)];
  }
  if (field->kind != Type::Kind::Scalar)
    lowering.fail(formatText("{} needs the path of a scalar field", op.name));
  accessCell(lowering, op, std::get<Registers>(record.content), integerValue(cell));
}

constexpr Handler aggregateTable[] = {
    {"pto.declare_local_array pto.declare_eventid_array pto.declare_struct pto.declare_global",
     lowerDeclaration},
    {"pto.local_array_get pto.local_array_set pto.eventid_array_get pto.eventid_array_set",
     lowerArrayAccess},
    {"pto.struct_get pto.struct_set", lowerFieldAccess},
};

} // namespace

llvm::ArrayRef<Handler> aggregateHandlers() { return aggregateTable; }

} // namespace ptovm::ir
