#include "assembler/cxx/ir/debug_types.h"

#include "isa/support/format.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>

namespace ptovm::cxx {

const llvm::DIType *bareType(const llvm::DIType *type) {
  while (type) {
    switch (type->getTag()) {
    case llvm::dwarf::DW_TAG_typedef:
    case llvm::dwarf::DW_TAG_const_type:
    case llvm::dwarf::DW_TAG_volatile_type:
    case llvm::dwarf::DW_TAG_restrict_type:
    case llvm::dwarf::DW_TAG_atomic_type:
      type = llvm::cast<llvm::DIDerivedType>(type)->getBaseType();
      break;
    case llvm::dwarf::DW_TAG_enumeration_type:
      if (!llvm::cast<llvm::DICompositeType>(type)->getBaseType())
        return type;
      type = llvm::cast<llvm::DICompositeType>(type)->getBaseType();
      break;
    default:
      return type;
    }
  }
  return nullptr;
}

std::optional<ElementType> numberTypeOf(const llvm::DIType *type) {
  type = bareType(type);
  if (!type)
    return std::nullopt;
  const uint64_t bits = type->getSizeInBits();
  if (type->getTag() == llvm::dwarf::DW_TAG_enumeration_type)
    return findElementType(formatText("i{}", bits));
  const auto *basic = llvm::dyn_cast<llvm::DIBasicType>(type);
  if (!basic)
    return std::nullopt;
  switch (basic->getEncoding()) {
  case llvm::dwarf::DW_ATE_float:
    return basic->getName() == "__bf16" ? ElementType::BF16
                                        : findElementType(formatText("f{}", bits));
  case llvm::dwarf::DW_ATE_signed:
  case llvm::dwarf::DW_ATE_signed_char:
    return findElementType(formatText("i{}", bits));
  default:
    return findElementType(formatText("u{}", bits));
  }
}

bool isPointerType(const llvm::DIType *type) {
  type = bareType(type);
  return type && (type->getTag() == llvm::dwarf::DW_TAG_pointer_type ||
                  type->getTag() == llvm::dwarf::DW_TAG_reference_type ||
                  type->getTag() == llvm::dwarf::DW_TAG_rvalue_reference_type);
}

const llvm::DIType *pointeeOf(const llvm::DIType *type) {
  return llvm::cast<llvm::DIDerivedType>(bareType(type))->getBaseType();
}

std::vector<const llvm::DIDerivedType *> membersOf(const llvm::DIType *type) {
  std::vector<const llvm::DIDerivedType *> members;
  if (const auto *composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(bareType(type)))
    for (const llvm::DINode *node : composite->getElements())
      if (const auto *member = llvm::dyn_cast<llvm::DIDerivedType>(node);
          member && !member->isStaticMember() &&
          (member->getTag() == llvm::dwarf::DW_TAG_member ||
           member->getTag() == llvm::dwarf::DW_TAG_inheritance))
        members.push_back(member);
  return members;
}

std::string ArrayShape::subscriptsOf(uint64_t position) const {
  std::string text;
  for (const uint64_t extent : llvm::reverse(extents)) {
    text.insert(0, formatText("[{}]", position % extent));
    position /= extent;
  }
  return text;
}

std::optional<ArrayShape> arrayShapeOf(const llvm::DIType *type) {
  const auto *array = llvm::dyn_cast_or_null<llvm::DICompositeType>(bareType(type));
  if (!array || array->getTag() != llvm::dwarf::DW_TAG_array_type)
    return std::nullopt;
  ArrayShape shape{bareType(array->getBaseType())};
  for (const llvm::DINode *node : array->getElements()) {
    const auto *count = llvm::dyn_cast_if_present<llvm::ConstantInt *>(
        llvm::cast<llvm::DISubrange>(node)->getCount());
    if (!count || count->getSExtValue() < 1)
      return std::nullopt;
    shape.extents.push_back(count->getZExtValue());
  }
  if (!shape.element || (shape.element->getSizeInBits() == 0 && !isPointerType(shape.element)))
    return std::nullopt;
  return shape;
}

} // namespace ptovm::cxx
