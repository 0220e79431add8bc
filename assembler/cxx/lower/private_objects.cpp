#include "assembler/cxx/lower/private_objects.h"

#include "assembler/cxx/ir/globals.h"
#include "assembler/cxx/lower/lowering.h"
#include "isa/support/format.h"
#include "isa/table/private_address.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Operator.h>

namespace ptovm::cxx {
namespace {

constexpr uint64_t mostStackBytes = 32 * 1024;
constexpr uint64_t mostGlobalBytes = 1024 * 1024;

std::string objectNameOf(const llvm::Value &object) {
  if (const llvm::DIVariable *variable = variableIn(const_cast<llvm::Value &>(object));
      variable && !variable->getName().empty())
    return variable->getName().str();
  // Clang calls the first value of `f`'s array `a` `__const.f.a`, and a string `.str`.
  const std::string readable = llvm::demangle(object.getName());
  llvm::StringRef name = readable;
  name = name.starts_with("__const.") ? name.rsplit('.').second : name.ltrim('.').split('.').first;
  return name.empty() ? "local" : name.str();
}

const llvm::DILocation *declarationOf(const llvm::AllocaInst &slot) {
  const auto records = llvm::findDVRDeclares(const_cast<llvm::AllocaInst *>(&slot));
  return records.empty() ? nullptr : records.front()->getDebugLoc().get();
}

} // namespace

uint64_t PrivateObjects::stackWith(const llvm::DILocation *place, uint64_t bytes) {
  uint64_t needed = 0;
  for (; place; place = place->getInlinedAt())
    for (const llvm::DIScope *scope = place->getScope();
         llvm::isa_and_nonnull<llvm::DILocalScope>(scope);
         scope = llvm::isa<llvm::DISubprogram>(scope) ? nullptr : scope->getScope()) {
      StackUse &use = stack_[{scope, place->getInlinedAt()}];
      use.own += std::exchange(bytes, 0);
      use.deepest = std::max(use.deepest, needed);
      needed = use.own + use.deepest;
    }
  return needed;
}

int64_t PrivateObjects::addressOf(const llvm::AllocaInst &slot) {
  // After an error it has no id, and later uses do not report it again.
  if (const auto [known, isNew] = ids_.try_emplace(&slot); !isNew)
    return known->second ? privateAddress(*known->second) : 0;
  const llvm::DILocation *place = declarationOf(slot);
  const std::optional<llvm::TypeSize> bytes = slot.getAllocationSize(lowering_.layout);
  if (!bytes || !slot.isStaticAlloca())
    throw Error("the size of a kernel's local array must be a constant", {}, place);
  if (*bytes > mostStackBytes || stackWith(place, *bytes) > mostStackBytes)
    throw Error(formatText("stack overflow: {} takes {} bytes, and a core's stack has {} in all",
                           objectNameOf(slot), bytes->getFixedValue(), mostStackBytes),
                "keep large data in GM or in a tile", place);
  const std::optional<LocationId> location =
      lowering_.translation.locator.locate(place, lowering_.file.files());
  const PrivateId id =
      lowering_.builder.addPrivate({.name = objectNameOf(slot),
                                    .bytes = std::max<int64_t>(static_cast<int64_t>(*bytes), 1),
                                    .location = location.value_or(lowering_.location)});
  ids_[&slot] = id;
  return privateAddress(id);
}

int64_t PrivateObjects::addressOf(const llvm::GlobalVariable &global) {
  if (const std::optional<PrivateId> known = find(global))
    return privateAddress(*known);
  // A table of virtual functions names its type, for which a kernel has no use.
  if (global.getName().starts_with("_ZTI"))
    return 0;
  const std::string name = objectNameOf(global);
  if (!global.hasInitializer()) {
    refuseHostFeature(global.getName());
    throw Error(formatText("{} is not defined in this file, so a kernel cannot use it", name));
  }
  if (isSetAtStartUp(global))
    throw Error(formatText("{} gets its value from code that only the host runs", name),
                "make it constexpr, or pass it to the kernel");
  const uint64_t bytes = lowering_.layout.getTypeAllocSize(global.getValueType());
  if (bytes > mostGlobalBytes)
    throw Error(formatText("{} takes {} bytes, but a kernel's variable has at most {}", name, bytes,
                           mostGlobalBytes),
                "pass it in GM instead");
  const PrivateId id =
      lowering_.builder.addPrivate({.name = name,
                                    .bytes = std::max<int64_t>(static_cast<int64_t>(bytes), 1),
                                    .isConstant = global.isConstant(),
                                    .location = lowering_.location});
  // Its contents may point to itself.
  ids_[&global] = id;
  std::vector<std::byte> contents(bytes);
  write(*global.getInitializer(), contents);
  while (!contents.empty() && contents.back() == std::byte{})
    contents.pop_back();
  lowering_.builder.privateObject(id).contents = std::move(contents);
  return privateAddress(id);
}

std::optional<PrivateId> PrivateObjects::find(const llvm::Value &object) const {
  return ids_.lookup(&object);
}

uint64_t PrivateObjects::bitsOf(const llvm::Constant &constant) {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return 0;
  if (const auto *integer = llvm::dyn_cast<llvm::ConstantInt>(&constant))
    return integer->getZExtValue();
  if (const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&constant))
    return real->getValueAPF().bitcastToAPInt().getZExtValue();
  if (const auto *global = llvm::dyn_cast<llvm::GlobalVariable>(&constant))
    return static_cast<uint64_t>(addressOf(*global));
  if (const auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(&constant))
    return bitsOf(*alias->getAliasee());
  // Past all objects. An odd pointer to a member function would stand for a virtual one.
  if (llvm::isa<llvm::Function>(constant))
    return static_cast<uint64_t>(privateAddress(PrivateId{maxPrivates})) +
           2 * functions_.try_emplace(&constant, functions_.size()).first->second;
  const auto *expression = llvm::dyn_cast<llvm::ConstantExpr>(&constant);
  if (!expression)
    throw Error("a kernel cannot take the address of a label");
  const uint64_t first = bitsOf(*expression->getOperand(0));
  switch (expression->getOpcode()) {
  case llvm::Instruction::GetElementPtr:
    if (llvm::APInt offset(64, 0); llvm::cast<llvm::GEPOperator>(expression)
                                       ->accumulateConstantOffset(lowering_.layout, offset))
      return first + offset.getZExtValue();
    break;
  case llvm::Instruction::Add:
    return first + bitsOf(*expression->getOperand(1));
  case llvm::Instruction::Sub:
    return first - bitsOf(*expression->getOperand(1));
  case llvm::Instruction::Mul:
    return first * bitsOf(*expression->getOperand(1));
  case llvm::Instruction::Xor:
    return first ^ bitsOf(*expression->getOperand(1));
  default:
    if (expression->isCast())
      return first & llvm::maskTrailingOnes<uint64_t>(widthOf(constant.getType()));
  }
  throw Error("this constant expression is not supported in a kernel");
}

void PrivateObjects::write(const llvm::Constant &constant, llvm::MutableArrayRef<std::byte> bytes) {
  if (constant.isNullValue() || llvm::isa<llvm::UndefValue>(constant))
    return;
  const llvm::DataLayout &layout = lowering_.layout;
  llvm::Type *type = constant.getType();
  if (!type->isAggregateType() && !type->isVectorTy()) {
    uint64_t bits = lowering_.partsOf(type).empty() ? 0 : bitsOf(constant);
    for (std::byte &byte : bytes.take_front(layout.getTypeStoreSize(type)))
      byte = static_cast<std::byte>(std::exchange(bits, bits >> 8));
    return;
  }
  auto *record = llvm::dyn_cast<llvm::StructType>(type);
  for (unsigned index = 0; const llvm::Constant *part = constant.getAggregateElement(index);
       ++index)
    write(*part, bytes.drop_front(record ? layout.getStructLayout(record)->getElementOffset(index)
                                         : layout.getTypeAllocSize(part->getType()) * index));
}

} // namespace ptovm::cxx
