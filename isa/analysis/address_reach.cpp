#include "isa/analysis/address_reach.h"

#include "isa/module/operands.h"
#include "isa/table/private_address.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// These keep the search in step with the length of the program.
constexpr size_t maxReachedObjects = 32;
constexpr unsigned maxReachRounds = 16;

Reach reachOfConstant(const Module &module, int64_t address) {
  const AddressSpace space = spaceOfAddress(address);
  if (space == AddressSpace::Private && module.privates.contains(nearestPrivate(address)))
    return {.objects = {nearestPrivate(address)}};
  return {.ub = true};
}

/// An offset leaves a pointer where it is.
Reach reachOfSum(const Reach &a, const Reach &b) {
  Reach sum = a;
  sum.include(b);
  sum.ub = a.ub && b.ub;
  sum.gm &= a.isShared() && b.isShared();
  return sum;
}

} // namespace

bool Reach::include(const Reach &other) {
  bool isNews = (other.ub && !ub) || (other.gm && !gm);
  ub |= other.ub;
  gm |= other.gm;
  for (const PrivateId object : other.objects)
    if (objects.size() < maxReachedObjects && !llvm::is_contained(objects, object)) {
      objects.push_back(object);
      isNews = true;
    }
  return isNews;
}

AddressReach::AddressReach(const Module &module) : module_(module) {
  if (llvm::none_of(module.code, [](const auto &each) { return each.has(Trait::ByAddress); }))
    return;
  registers_.resize(module.registers.size());
  std::fill_n(registers_.begin(), specialRegisterCount, Reach{.ub = true});
  for (const Kernel &kernel : module.kernels)
    for (const Parameter &parameter : kernel.parameters)
      if (kernel.isEntry)
        registers_[parameter.reg] = {.ub = !parameter.isPointer, .gm = parameter.isPointer};
  for (const PrivateDecl &object : module.privates) {
    Reach &held = contents_.emplace_back();
    for (int64_t word = 0; word < std::ssize(object.contents) / 8; ++word)
      if (const Scalar value = loadElement(object.contents.data(), word, ElementType::I64);
          value.bits != 0)
        held.include(reachOfConstant(module, value.integer()));
  }
  bool isNews = true;
  for (unsigned round = 0; round < maxReachRounds && std::exchange(isNews, false); ++round)
    for (const Instruction &instruction : module.code)
      isNews |= learnFrom(instruction);
}

Reach AddressReach::ofValue(const Value &value) const {
  const Reach constant = reachOfConstant(module_, value.constant.integer());
  return value.reg ? reachOfSum(registers_[*value.reg], constant) : constant;
}

Reach AddressReach::of(const Instruction &access) const {
  const auto *pointer = std::get_if<Pointer>(&tensorOperandOf(access)->base);
  return pointer ? ofValue(pointer->address) : Reach{.gm = true};
}

bool AddressReach::isPrivate(const Instruction &instruction) const {
  if (!instruction.has(Trait::ByAddress))
    return false;
  const Reach reach = of(instruction);
  return !reach.isShared() && !reach.objects.empty();
}

Reach AddressReach::resultOf(const Instruction &instruction) const {
  const auto operand = [&](size_t position) {
    return ofValue(std::get<Value>(instruction.operands[position]));
  };
  if (!types::wide.contains(instruction.word<Attribute::Type>().value_or(ElementType::I64)))
    return {.ub = true};
  Reach result;
  switch (instruction.opcode) {
  case Opcode::Mov:
    return operand(1);
  case Opcode::Sel:
    result = operand(2);
    result.include(operand(3));
    return result;
  case Opcode::Add:
  case Opcode::And:
  case Opcode::Or:
    return reachOfSum(operand(1), operand(2));
  case Opcode::Sub:
    result = operand(2).isShared() ? operand(1) : Reach{};
    result.ub |= !operand(2).objects.empty();
    return result;
  case Opcode::Ld: {
    const Reach source = of(instruction);
    result.gm = source.isShared();
    for (const PrivateId object : source.objects)
      result.include(contents_[object]);
    return result;
  }
  default:
    return {.ub = !tensorOperandOf(instruction), .gm = tensorOperandOf(instruction) != nullptr};
  }
}

bool AddressReach::learnFrom(const Instruction &instruction) {
  bool isNews = false;
  if (instruction.opcode == Opcode::St &&
      types::wide.contains(module_.typeOf(*tensorOperandOf(instruction), instruction)))
    for (const PrivateId object : of(instruction).objects)
      isNews |= contents_[object].include(ofValue(std::get<Value>(instruction.operands[1])));
  for (const RegisterId reg : resultsOf(instruction))
    isNews |= registers_[reg].include(resultOf(instruction));
  return isNews;
}

} // namespace ptovm
