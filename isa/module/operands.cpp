#include "isa/module/operands.h"

#include "isa/support/format.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace ptovm {
namespace {

/// The number of subscripts that the base takes; 0 for a pointer.
size_t dimensionsOf(const Module &module, const TensorRef &tensor) {
  if (const auto *global = std::get_if<GlobalId>(&tensor.base))
    return module.globals[*global].shape.size();
  if (const auto *view = std::get_if<ViewId>(&tensor.base))
    return module.views[*view].dimensions;
  return 0;
}

} // namespace

bool fitsSpec(const Operand &operand, const OperandSpec &spec) {
  if (std::holds_alternative<Absent>(operand))
    return spec.optional || spec.kind == OperandKind::None;
  const auto *value = std::get_if<Value>(&operand);
  const auto *tensor = std::get_if<TensorRef>(&operand);
  const auto *tile = std::get_if<TileRef>(&operand);
  const bool isPlain = value && (!value->reg || value->constant == Scalar{});
  switch (spec.kind) {
  case OperandKind::Out:
    return isPlain && value->reg && indexOf(*value->reg) >= specialRegisterCount;
  case OperandKind::Int:
    return isPlain && value->constant.type == ElementType::I64;
  case OperandKind::Num:
    return isPlain;
  case OperandKind::Label:
    return std::holds_alternative<CodeIndex>(operand);
  case OperandKind::Text:
    return std::holds_alternative<std::string>(operand);
  case OperandKind::Pipe:
    return std::holds_alternative<Pipe>(operand);
  case OperandKind::Event:
    return std::holds_alternative<EventId>(operand);
  case OperandKind::Fifo:
    return std::holds_alternative<FifoId>(operand);
  case OperandKind::None:
    return false;
  case OperandKind::Gm:
    return tensor != nullptr;
  case OperandKind::Word:
    return tensor && tensor->isElement();
  case OperandKind::View:
    return tensor && std::holds_alternative<ViewId>(tensor->base) && tensor->subscripts.empty() &&
           !tensor->rank;
  case OperandKind::List:
    return std::holds_alternative<ValueList>(operand);
  default:
    return tile && tile->cell.has_value() == (spec.kind == OperandKind::Cell);
  }
}

std::optional<size_t> findOperand(const Instruction &instruction, llvm::StringRef name) {
  const std::vector<OperandSpec> &specs = instruction.operandForm().operands;
  for (size_t position = 0; position < specs.size(); ++position)
    if (specs[position].name == name &&
        (!specs[position].optional || instruction.hasOperand(position)))
      return position;
  return std::nullopt;
}

void forEachValue(const Operand &operand, llvm::function_ref<void(const Value &)> visit) {
  if (const auto *value = std::get_if<Value>(&operand)) {
    visit(*value);
  } else if (const auto *list = std::get_if<ValueList>(&operand)) {
    for (const Value &element : *list)
      visit(element);
  } else if (const auto *tile = std::get_if<TileRef>(&operand)) {
    if (tile->slot)
      visit(*tile->slot);
    if (tile->cell)
      for (const Value &index : *tile->cell)
        visit(index);
  } else if (const auto *tensor = std::get_if<TensorRef>(&operand)) {
    if (const auto *pointer = std::get_if<Pointer>(&tensor->base))
      visit(pointer->address);
    for (const Subscript &subscript : tensor->subscripts) {
      visit(subscript.start);
      visit(subscript.bound);
    }
    if (tensor->rank)
      visit(*tensor->rank);
  }
}

void forEachRegister(const Instruction &instruction, llvm::function_ref<void(RegisterId)> visit) {
  const auto visitValue = [&](const Value &value) {
    if (value.reg)
      visit(*value.reg);
  };
  for (const Operand &operand : instruction.operands)
    forEachValue(operand, visitValue);
  for (const AttributeValue &attribute : instruction.attributes)
    forEachValue(attribute.value, visitValue);
}

llvm::SmallVector<RegisterId, 2> resultsOf(const Instruction &instruction) {
  llvm::SmallVector<RegisterId, 2> results;
  for (size_t position = 0; position < instruction.operands.size(); ++position)
    if (const auto *value = std::get_if<Value>(&instruction.operands[position]))
      if (value->reg && instruction.operandForm().at(position).kind == OperandKind::Out)
        results.push_back(*value->reg);
  return results;
}

bool yieldsValue(const Instruction &instruction) {
  return instruction.hasOperand(0) && instruction.operandForm().at(0).kind == OperandKind::Out;
}

const TensorRef *tensorOperandOf(const Instruction &instruction) {
  for (const Operand &operand : instruction.operands)
    if (const auto *tensor = std::get_if<TensorRef>(&operand))
      return tensor;
  return nullptr;
}

std::string nameOfBase(const Module &module, const TensorRef &tensor) {
  if (const auto *global = std::get_if<GlobalId>(&tensor.base))
    return module.globals[*global].name;
  if (const auto *view = std::get_if<ViewId>(&tensor.base))
    return "%" + module.views[*view].name;
  return "the pointer";
}

std::optional<std::string> checkSubscripts(const Module &module, const TensorRef &tensor) {
  const size_t dimensions = dimensionsOf(module, tensor);
  if (tensor.subscripts.empty() || tensor.subscripts.size() == dimensions)
    return std::nullopt;
  return formatText("{} has {}, so it needs as many indices, not {}", nameOfBase(module, tensor),
                    countOf(dimensions, "dimension"), tensor.subscripts.size());
}

ViewDecl viewMadeBy(const Module &module, const Instruction &instruction, const TensorRef &base) {
  const auto *shape = std::get_if<ValueList>(instruction.find(Attribute::Shape));
  const auto *parent = std::get_if<ViewId>(&base.base);
  const Layout inherited = parent && !shape ? module.views[*parent].layout : Layout::ND;
  const size_t dimensions = shape ? shape->size() : dimensionsOf(module, base);
  return {.type = instruction.word<Attribute::Type>().value_or(module.typeOf(base, instruction)),
          .dimensions = static_cast<uint8_t>(std::clamp<size_t>(dimensions, 1, maxDimensions)),
          .layout = instruction.word<Attribute::ViewLayout>().value_or(inherited)};
}

std::optional<int64_t> exactInteger(Scalar number) {
  if (isInteger(number.type))
    return number.integer();
  const double value = number.toDouble();
  if (std::trunc(value) != value || std::fabs(value) >= 0x1p63)
    return std::nullopt;
  return static_cast<int64_t>(value);
}

bool fitsWidth(int64_t value, unsigned bits) {
  return llvm::isIntN(bits, value) || llvm::isUIntN(bits, static_cast<uint64_t>(value));
}

bool canHold(ElementType type, Scalar number) {
  if (isFloat(type))
    return true;
  const std::optional<int64_t> integer = exactInteger(number);
  return integer && fitsWidth(*integer, bitsOf(type));
}

std::string describeForms(Opcode opcode) {
  std::string text;
  for (const OperandForm &form : signatureOf(opcode).forms) {
    text.append(text.empty() ? "" : "  or  ").append(infoOf(opcode).mnemonic);
    for (const OperandSpec &spec : form.operands) {
      const bool mayLack = spec.optional || spec.repeated;
      text.append(mayLack ? " [" : "");
      text.append(&spec != form.operands.data() ? ", " : mayLack ? "" : " ");
      text.append(spec.kind == OperandKind::None ? "none" : spec.name);
      text.append(spec.repeated ? "..." : "").append(mayLack ? "]" : "");
    }
  }
  return text;
}

} // namespace ptovm
