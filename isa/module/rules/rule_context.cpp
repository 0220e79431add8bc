#include "isa/module/rules/rule_context.h"

#include "isa/module/operands.h"
#include "isa/support/format.h"

namespace ptovm {

bool RuleContext::isTile(size_t position) const {
  return has(position) && std::holds_alternative<TileRef>(instruction.operands[position]);
}

const TileType &RuleContext::tile(size_t position) const {
  return module.tiles[std::get<TileRef>(instruction.operands[position]).tile].type;
}

const TensorRef &RuleContext::tensor(size_t position) const {
  return std::get<TensorRef>(instruction.operands[position]);
}

ElementType RuleContext::typeOf(size_t position) const {
  return isTile(position) ? tile(position).element : module.typeOf(tensor(position), instruction);
}

std::string RuleContext::nameOf(size_t position) const {
  if (isTile(position))
    return "%" + module.tiles[std::get<TileRef>(instruction.operands[position]).tile].name;
  return nameOfBase(module, tensor(position));
}

void RuleContext::fail(std::string message, std::string help) {
  if (!failure_)
    failure_.emplace(Code::Assembly, std::move(message)).withHelp(std::move(help));
}

void RuleContext::requireListedType(ElementType type) {
  const OpcodeInfo &info = infoOf(instruction.opcode);
  auto takesIt = [&](const Profile &candidate) {
    return info.availableOn(candidate) && info.typesOn(candidate).contains(type);
  };
  if (!takesIt(profile))
    fail(formatText("{} does not take type {} on {}{}", mnemonic(), ptovm::nameOf(type),
                    profile.name, adviseProfiles(takesIt)),
         formatText("on {} it takes {}", profile.name, info.typesOn(profile).str()));
}

void RuleContext::requireType(size_t position, TypeSet allowed) {
  if (!allowed.contains(typeOf(position)))
    fail(formatText("{} has type {}, but {} takes only {} there", nameOf(position),
                    ptovm::nameOf(typeOf(position)), mnemonic(), allowed.str()));
}

void RuleContext::requireSameType(size_t position, size_t other) {
  if (typeOf(position) != typeOf(other))
    fail(formatText("{} needs one element type, but {} is {} and {} is {}", mnemonic(),
                    nameOf(other), ptovm::nameOf(typeOf(other)), nameOf(position),
                    ptovm::nameOf(typeOf(position))));
}

void RuleContext::requireSpace(size_t position, Space space) {
  if (tile(position).space != space)
    fail(formatText("{} needs {} in {}, but it is in {}", mnemonic(), nameOf(position),
                    ptovm::nameOf(space), ptovm::nameOf(tile(position).space)));
}

void RuleContext::requireFeature(Feature feature, llvm::StringRef what) {
  if (!profile.has(feature))
    fail(formatText(
        "{} is not available on {}{}", what, profile.name,
        adviseProfiles([&](const Profile &candidate) { return candidate.has(feature); })));
}

void checkPlain(RuleContext & /*context*/) {}

std::optional<Diagnostic> checkRules(const Module &module, const Instruction &instruction) {
  using Rule = void (*)(RuleContext &);
  static constexpr Rule rules[] = {
#define INSN(id, number, mnemonic, pipe, needs, rule, ...) check##rule,
#include "isa/table/instructions.def"
  };
  RuleContext context(module, instruction);
  const OpcodeInfo &info = infoOf(instruction.opcode);
  auto hasIt = [&](const Profile &candidate) { return info.availableOn(candidate); };
  if (hasIt(context.profile))
    rules[&info - allOpcodes().data()](context);
  else
    context.fail(formatText("{} is not available on {}{}", info.mnemonic, context.profile.name,
                            adviseProfiles(hasIt)));
  return context.failure();
}

} // namespace ptovm
