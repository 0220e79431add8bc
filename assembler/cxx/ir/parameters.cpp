#include "assembler/cxx/ir/parameters.h"

#include "assembler/cxx/ir/debug_types.h"
#include "assembler/cxx/ir/error.h"
#include "assembler/cxx/ir/markers.h"
#include "isa/support/format.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace ptovm::cxx {
namespace {

constexpr size_t mostFields = 4096;

/// Each project declares the struct itself, under a name of its own.
bool isCommunicationContext(const llvm::DIType *type) {
  const auto has = [members = membersOf(bareType(type))](llvm::StringRef name, uint64_t byte) {
    return llvm::any_of(members, [&](const llvm::DIDerivedType *member) {
      return member->getName() == name && member->getOffsetInBits() == byte * 8;
    });
  };
  return has("rankId", 16) && has("rankNum", 20) && has("windowsIn", 32);
}

void describePointer(Field &field, const llvm::DIType *pointee) {
  while (const std::optional<ArrayShape> shape = arrayShapeOf(pointee))
    pointee = shape->element;
  const std::optional<ElementType> element =
      isPointerType(pointee) ? ElementType::U64 : numberTypeOf(pointee);
  field.isPointer = true;
  field.isContext = isCommunicationContext(pointee);
  field.bits = 64;
  field.takesAnyType = !element || element == ElementType::U8 || element == ElementType::F64;
  field.type = field.takesAnyType ? ElementType::U8 : *element;
}

/// `field` has the name and the place of an object of this type, and its width if it is a
/// bit-field.
void addFields(std::vector<Field> &fields, Field field, const llvm::DIType *type) {
  if (fields.size() == mostFields)
    throw Error(formatText("the parameters of a kernel hold at most {} numbers", mostFields),
                "pass a pointer to GM instead");
  type = bareType(type);
  if (isPointerType(type)) {
    describePointer(field, pointeeOf(type));
    return fields.push_back(std::move(field));
  }
  if (const std::optional<ElementType> number = numberTypeOf(type)) {
    const auto *basic = llvm::dyn_cast<llvm::DIBasicType>(type);
    field.isBool = basic && basic->getEncoding() == llvm::dwarf::DW_ATE_boolean;
    field.type = *number;
    field.bits = field.bits != 0 ? field.bits : bitsOf(*number);
    return fields.push_back(std::move(field));
  }
  if (const std::optional<ArrayShape> shape = arrayShapeOf(type)) {
    const uint64_t step = shape->element->getSizeInBits();
    for (uint64_t position = 0; position * step < type->getSizeInBits(); ++position) {
      Field element = field;
      element.name += shape->subscriptsOf(position);
      element.bitOffset += position * step;
      addFields(fields, std::move(element), shape->element);
    }
    return;
  }
  if (!llvm::isa_and_nonnull<llvm::DICompositeType>(type) || type->isForwardDecl())
    throw Error(formatText("parameter {} has a type that a kernel cannot take", field.name));
  std::vector<const llvm::DIDerivedType *> members = membersOf(type);
  if (type->getTag() == llvm::dwarf::DW_TAG_union_type && !members.empty())
    members = {*std::ranges::max_element(members, {}, &llvm::DIType::getSizeInBits)};
  for (const llvm::DIDerivedType *member : members) {
    Field part = field;
    part.name += member->getName().empty() ? "" : "." + member->getName().str();
    part.bitOffset += member->getOffsetInBits();
    part.bits = member->isBitField() ? static_cast<unsigned>(member->getSizeInBits()) : 0;
    addFields(fields, std::move(part), member->getBaseType());
  }
}

/// An object that is passed by its address may be described through a copy of that address.
llvm::Value *objectOf(const llvm::DbgVariableRecord &record) {
  if (record.getExpression()->startsWithDeref())
    for (llvm::User *user : record.getAddress()->users())
      if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user))
        return store->getValueOperand();
  return record.getAddress();
}

llvm::Type *registerTypeOf(const Field &field, llvm::IRBuilder<> &ir) {
  if (field.isPointer)
    return ir.getPtrTy();
  switch (field.type) {
  case ElementType::F16:
    return ir.getHalfTy();
  case ElementType::BF16:
    return ir.getBFloatTy();
  case ElementType::F32:
    return ir.getFloatTy();
  case ElementType::F64:
    return ir.getDoubleTy();
  default:
    return ir.getInt64Ty();
  }
}

/// The whole bytes that hold a field.
struct FieldBytes {
  llvm::Value *address;
  llvm::IntegerType *type;
  unsigned shift;

  FieldBytes(const Field &field, llvm::IRBuilder<> &ir)
      : address(ir.CreateConstGEP1_64(ir.getInt8Ty(), field.object, field.bitOffset / 8)),
        type(ir.getIntNTy(static_cast<unsigned>(field.bitOffset % 8 + field.bits + 7) / 8 * 8)),
        shift(static_cast<unsigned>(field.bitOffset % 8)) {}

  llvm::Value *load(llvm::IRBuilder<> &ir) const {
    return ir.CreateAlignedLoad(type, address, llvm::Align(1));
  }
};

void storeField(const Field &field, llvm::Value *value, llvm::IRBuilder<> &ir) {
  const FieldBytes bytes(field, ir);
  if (field.isBool)
    value = ir.CreateZExt(ir.CreateIsNotNull(value), bytes.type);
  else if (value->getType()->isIntegerTy())
    value = ir.CreateZExt(ir.CreateTrunc(value, ir.getIntNTy(field.bits)), bytes.type);
  if (const unsigned width = bytes.type->getBitWidth(); width != field.bits) {
    const auto others = ~llvm::APInt::getBitsSet(width, bytes.shift, bytes.shift + field.bits);
    value = ir.CreateOr(ir.CreateAnd(bytes.load(ir), others), ir.CreateShl(value, bytes.shift));
  }
  ir.CreateAlignedStore(value, bytes.address, llvm::Align(1));
}

} // namespace

Prologue readPrologue(llvm::Function &kernel) {
  Prologue prologue{.end = &*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
  for (llvm::Instruction &instruction : kernel.getEntryBlock())
    for (const llvm::DbgVariableRecord &record :
         llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable *variable = record.getVariable();
      if (!variable->isParameter())
        continue;
      prologue.end = &instruction;
      // The members of a parameter pack share a name.
      const bool isNamed =
          !variable->getName().empty() && llvm::none_of(prologue.fields, [&](const Field &field) {
            return field.name == variable->getName();
          });
      addFields(prologue.fields,
                {.name = isNamed ? variable->getName().str()
                                 : formatText("arg{}", variable->getArg() - 1),
                 .object = objectOf(record)},
                variable->getType());
    }
  return prologue;
}

void readFieldsFromMarkers(llvm::Function &kernel, const Prologue &prologue) {
  llvm::IRBuilder<> ir(prologue.end);
  llvm::DenseMap<const llvm::Value *, uint64_t> objectBytes;
  for (const auto &[number, field] : llvm::enumerate(prologue.fields)) {
    storeField(field,
               callMarker(ir, Marker::Parameter, registerTypeOf(field, ir), {ir.getInt64(number)}),
               ir);
    objectBytes[field.object] = (field.bitOffset + field.bits + 7) / 8;
  }
  ir.SetInsertPoint(&kernel.getEntryBlock().front());
  for (llvm::Argument &argument : kernel.args()) {
    constexpr uint64_t mostPadding = 64;
    llvm::Value *standIn = llvm::Constant::getNullValue(argument.getType());
    if (const auto bytes = objectBytes.find(&argument); bytes != objectBytes.end())
      standIn = ir.CreateAlloca(
          llvm::ArrayType::get(ir.getInt8Ty(), std::max(argument.getPassPointeeByValueCopySize(
                                                            kernel.getParent()->getDataLayout()),
                                                        llvm::alignTo(bytes->second, mostPadding))),
          nullptr, argument.getName());
    argument.replaceAllUsesWith(standIn);
  }
}

std::vector<llvm::Value *> loadFields(const Prologue &prologue) {
  llvm::IRBuilder<> ir(prologue.end);
  std::vector<llvm::Value *> words;
  for (const Field &field : prologue.fields) {
    const FieldBytes bytes(field, ir);
    llvm::Value *value =
        ir.CreateTrunc(ir.CreateLShr(bytes.load(ir), bytes.shift), ir.getIntNTy(field.bits));
    const bool isSigned = !field.isPointer && isInteger(field.type) && !isUnsigned(field.type);
    words.push_back(ir.CreateIntCast(value, ir.getInt64Ty(), isSigned));
  }
  return words;
}

} // namespace ptovm::cxx
