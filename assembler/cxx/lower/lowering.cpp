#include "assembler/cxx/lower/lowering.h"

#include "assembler/cxx/ir/markers.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Operator.h>

#include <cmath>

namespace ptovm::cxx {
namespace {

constexpr size_t mostParts = 4096;

void addParts(std::vector<Part> &parts, Part whole, const llvm::DataLayout &layout) {
  if (parts.size() > mostParts)
    throw Error(formatText("a value holds at most {} numbers", mostParts));
  const auto addElements = [&](llvm::Type *element, uint64_t count) {
    const auto step = static_cast<int64_t>(layout.getTypeAllocSize(element));
    for (int64_t index = 0; index < static_cast<int64_t>(count); ++index)
      addParts(parts, {element, whole.offset + index * step}, layout);
  };
  if (auto *record = llvm::dyn_cast<llvm::StructType>(whole.type)) {
    for (unsigned index = 0; index < record->getNumElements(); ++index) {
      const uint64_t offset = layout.getStructLayout(record)->getElementOffset(index);
      addParts(parts, {record->getElementType(index), whole.offset + static_cast<int64_t>(offset)},
               layout);
    }
  } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(whole.type)) {
    addElements(array->getElementType(), array->getNumElements());
  } else if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(whole.type)) {
    addElements(vector->getElementType(), vector->getNumElements());
  } else if (whole.type->isIntegerTy() ? widthOf(whole.type) <= 64
                                       : elementTypeOf(whole.type).has_value()) {
    parts.push_back(whole);
  } else {
    throw Error("a kernel has no numbers of more than 64 bits, such as __int128 or long double");
  }
}

/// Inlining adds `.i` and numbers to a name each time.
std::string registerNameOf(const llvm::Value *value) {
  const llvm::StringRef stem = value->getName().split('.').first;
  return stem.empty() ? "t" : stem.str();
}

} // namespace

unsigned widthOf(const llvm::Type *type) {
  return type->isPointerTy() ? 64 : type->getScalarSizeInBits();
}

std::optional<ElementType> integerType(unsigned bits, bool isSigned) {
  switch (bits) {
  case 8:
    return isSigned ? ElementType::I8 : ElementType::U8;
  case 16:
    return isSigned ? ElementType::I16 : ElementType::U16;
  case 32:
    return isSigned ? ElementType::I32 : ElementType::U32;
  case 64:
    return isSigned ? ElementType::I64 : ElementType::U64;
  default:
    return std::nullopt;
  }
}

std::optional<ElementType> elementTypeOf(const llvm::Type *type) {
  switch (type->getTypeID()) {
  case llvm::Type::HalfTyID:
    return ElementType::F16;
  case llvm::Type::BFloatTyID:
    return ElementType::BF16;
  case llvm::Type::FloatTyID:
    return ElementType::F32;
  case llvm::Type::DoubleTyID:
    return ElementType::F64;
  case llvm::Type::IntegerTyID:
  case llvm::Type::PointerTyID:
    return integerType(widthOf(type));
  default:
    return std::nullopt;
  }
}

/// How a register holds a number of this type that has these bits.
static Scalar scalarOfBits(uint64_t bits, const llvm::Type *type) {
  if (type->isFloatingPointTy())
    return Scalar::fromBits(bits, *elementTypeOf(type));
  const unsigned width = widthOf(type);
  return Scalar::ofInteger(width == 1 ? static_cast<int64_t>(bits & 1)
                                      : llvm::SignExtend64(bits, width));
}

Lowering::Lowering(Translation &translation, CompiledFile &file, llvm::Function &function,
                   CoreKind kind, llvm::ArrayRef<Parameter> parameters, LocationId start)
    : translation(translation), builder(translation.builder), file(file), function(function),
      layout(file.module().getDataLayout()), kind(kind), parameters(parameters), location(start) {}

std::vector<Part> Lowering::partsOf(llvm::Type *type) const {
  std::vector<Part> parts;
  addParts(parts, {type, 0}, layout);
  return parts;
}

void Lowering::addConstant(ValueList &values, const llvm::Constant *constant) {
  llvm::Type *type = constant->getType();
  if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned index = 0; const llvm::Constant *part = constant->getAggregateElement(index);
         ++index)
      addConstant(values, part);
    return;
  }
  const Scalar number = scalarOfBits(objects.bitsOf(*constant), type);
  if (isInteger(number.type))
    return values.push_back({std::nullopt, number});
  // A literal is a double, which would lose the sign and the payload of a NaN.
  values.push_back(std::isnan(number.toDouble())
                       ? compute(Opcode::Bitcast, {Value::ofInteger(number.integer())}, number.type)
                       : Value{std::nullopt, Scalar::ofDouble(number.toDouble())});
}

bool Lowering::isAlias(const llvm::Value *value) const {
  if (markerOf(value) == Marker::Hidden)
    return true;
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (!instruction || instruction->getType()->isVectorTy())
    return false;
  switch (instruction->getOpcode()) {
  case llvm::Instruction::Freeze:
  case llvm::Instruction::AddrSpaceCast:
    return true;
  case llvm::Instruction::SExt:
    return widthOf(instruction->getOperand(0)->getType()) > 1;
  case llvm::Instruction::ZExt:
    return widthOf(instruction->getOperand(0)->getType()) == 1;
  case llvm::Instruction::PtrToInt:
  case llvm::Instruction::IntToPtr:
    return widthOf(instruction->getOperand(0)->getType()) == widthOf(value->getType());
  default:
    return markerOf(value) == Marker::IntOf;
  }
}

ValueList Lowering::valuesOf(const llvm::Value *value) {
  const std::vector<Part> parts = partsOf(value->getType());
  ValueList values;
  if (const auto *constant = llvm::dyn_cast<llvm::Constant>(value)) {
    addConstant(values, constant);
    return values;
  }
  if (isAlias(value))
    return valuesOf(llvm::cast<llvm::Instruction>(value)->getOperand(0));
  if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(value))
    return {Value::ofInteger(objects.addressOf(*slot))};
  const std::optional<Marker> marker = markerOf(value);
  if (marker == Marker::Parameter) {
    const int64_t number = constantArgument(*llvm::cast<llvm::CallInst>(value), 0);
    return {Value::ofRegister(parameters[static_cast<size_t>(number)].reg)};
  }
  if (marker == Marker::Special) {
    const llvm::StringRef name = textArgument(*llvm::cast<llvm::CallInst>(value), 0);
    if (const auto special = findWordAs<SpecialRegister>(specialRegisterWords, name))
      return {Value::ofRegister(registerOf(*special))};
    throw Error(formatText("there is no read-only register %{}", name));
  }
  const auto [entry, isNew] = registers_.try_emplace(value);
  for (size_t index = 0; isNew && index < parts.size(); ++index)
    entry->second.push_back(newRegister(registerNameOf(value)));
  return entry->second;
}

std::optional<Value> Lowering::findValue(const llvm::Value *value) {
  if (!value->getType()->isIntegerTy(1) && !elementTypeOf(value->getType()))
    return std::nullopt;
  if (isAlias(value))
    return findValue(llvm::cast<llvm::Instruction>(value)->getOperand(0));
  const auto *real = llvm::dyn_cast<llvm::ConstantFP>(value);
  const std::optional<Marker> marker = markerOf(value);
  if (llvm::isa<llvm::ConstantInt, llvm::ConstantPointerNull>(value) || (real && !real->isNaN()) ||
      marker == Marker::Parameter || marker == Marker::Special || registers_.contains(value))
    return valueOf(value);
  return std::nullopt;
}

Value Lowering::addressOf(const llvm::Value *pointer) {
  llvm::APInt offset(64, 0);
  while (const auto *step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
    if (!step->hasAllConstantIndices())
      break;
    step->accumulateConstantOffset(layout, offset);
    pointer = step->getPointerOperand();
  }
  Value address = valueOf(pointer);
  address.constant.bits += offset.getZExtValue();
  return address;
}

Value Lowering::newRegister(llvm::StringRef name) {
  return Value::ofRegister(builder.addRegister(name));
}

void Lowering::emit(Opcode opcode, std::vector<Operand> operands,
                    std::vector<AttributeValue> attributes) {
  builder.emit(opcode, std::move(operands), location, std::move(attributes));
}

void Lowering::emitInto(Value result, Opcode opcode, ValueList operands,
                        std::optional<ElementType> type, std::vector<AttributeValue> attributes) {
  std::vector<Operand> all{result};
  llvm::append_range(all, operands);
  if (type && (type != ElementType::I64 || opcode == Opcode::Cvt))
    attributes.push_back(wordAttribute<Attribute::Type>(*type));
  emit(opcode, std::move(all), std::move(attributes));
}

Value Lowering::compute(Opcode opcode, ValueList operands, std::optional<ElementType> type,
                        std::vector<AttributeValue> attributes) {
  const Value result = newRegister();
  emitInto(result, opcode, std::move(operands), type, std::move(attributes));
  return result;
}

Value Lowering::compare(Comparison comparison, Value a, Value b, std::optional<ElementType> type) {
  return compute(Opcode::Cmp, {a, b}, type, {wordAttribute<Attribute::Compare>(comparison)});
}

Value Lowering::emitLoop(std::optional<Value> rounds,
                         llvm::function_ref<void(Value, const Operand &)> body, int64_t step) {
  const Value done = newRegister("done");
  const LabelId loop = builder.newLabel();
  const LabelId end = builder.newLabel();
  emitInto(done, Opcode::Mov, {Value::ofInteger(0)});
  builder.bind(loop);
  if (rounds)
    emit(Opcode::Beq, {done, *rounds, ModuleBuilder::target(end)});
  body(done, ModuleBuilder::target(end));
  emitInto(done, Opcode::Add, {done, Value::ofInteger(step)});
  emit(Opcode::Jmp, {ModuleBuilder::target(loop)});
  builder.bind(end);
  return done;
}

void Lowering::stopRun(std::string why) {
  emit(Opcode::Assert, {Value::ofInteger(0), std::move(why)});
}

void Lowering::move(Value result, Value source, llvm::Type *type) {
  const bool needsType = !source.reg && type->isFloatingPointTy();
  emitInto(result, Opcode::Mov, {source}, needsType ? elementTypeOf(type) : std::nullopt);
}

void Lowering::narrowInto(Value result, Value source, unsigned bits) {
  if (const std::optional<ElementType> type = integerType(bits))
    return emitInto(result, Opcode::Mov, {source}, type);
  if (bits == 1)
    return emitInto(result, Opcode::And, {source, Value::ofInteger(1)});
  const Value unused = Value::ofInteger(64 - bits);
  emitInto(result, Opcode::Sar, {compute(Opcode::Shl, {source, unused}), unused});
}

Value Lowering::asUnsigned(Value value, unsigned bits) {
  if (bits == 1 || bits == 64)
    return value;
  const auto mask = static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(bits));
  if (!value.reg)
    return Value::ofInteger(value.constant.integer() & mask);
  if (const std::optional<ElementType> type = integerType(bits, false))
    return compute(Opcode::Mov, {value}, type);
  return compute(Opcode::And, {value, Value::ofInteger(mask)});
}

Value Lowering::asSigned(Value value, unsigned bits) {
  return bits == 1 ? compute(Opcode::Sub, {Value::ofInteger(0), value}) : value;
}

Value Lowering::encodingOf(Value value, const llvm::Type *type) {
  if (!type->isFloatingPointTy())
    return asUnsigned(value, widthOf(type));
  // A register that was chosen from a literal still holds a float of another type.
  const Value typed = compute(Opcode::Mov, {value}, elementTypeOf(type));
  return compute(Opcode::Mov, {typed}, integerType(widthOf(type), false));
}

void Lowering::decodeInto(Value result, Value encoding, const llvm::Type *type) {
  if (type->isFloatingPointTy())
    emitInto(result, Opcode::Bitcast, {encoding}, elementTypeOf(type));
  else
    narrowInto(result, encoding, widthOf(type));
}

} // namespace ptovm::cxx
