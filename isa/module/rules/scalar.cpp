// Rules of the scalar unit's own instructions.
#include "isa/module/operands.h"
#include "isa/module/print_format.h"
#include "isa/module/rules/rule_context.h"
#include "isa/support/format.h"

namespace ptovm {
namespace {

void refuseFloatConstants(RuleContext &context, ElementType type, const std::string &help) {
  for (const Operand &operand : context.instruction.operands)
    if (const auto *value = std::get_if<Value>(&operand);
        value && !value->reg && isFloat(value->constant.type) && isInteger(type))
      context.fail(formatText("{} works on integers here, but {} is a float", context.mnemonic(),
                              toString(value->constant)),
                   help);
}

/// The type of the instruction's one element of GM.
ElementType checkWordOperand(RuleContext &context, size_t position) {
  const ElementType type = context.typeOf(position);
  const auto suffix = context.instruction.word<Attribute::Type>();
  if (!suffix && std::holds_alternative<Pointer>(context.tensor(position).base))
    context.fail("an access through a pointer needs a type",
                 formatText("write it as {}.i32, for example", context.mnemonic()));
  if (suffix && *suffix != type)
    context.fail(
        formatText("{} is {}, not {}", context.nameOf(position), nameOf(type), nameOf(*suffix)),
        "to read its bytes as another type, take its address with addr");
  context.requireListedType(type);
  refuseFloatConstants(context, type, "");
  return type;
}

TypeSet typesOfAtomic(AtomicOp op) {
  if (op <= AtomicOp::Max)
    return types::i32 | types::u32 | types::wide | types::f32;
  return types::i32 | types::u32 | types::wide;
}

} // namespace

void checkArithmetic(RuleContext &context) {
  const Instruction &instruction = context.instruction;
  const auto type = instruction.word<Attribute::Type>();
  const auto from = instruction.word<Attribute::From>();
  if (type)
    context.requireListedType(*type);
  if (from)
    context.requireListedType(*from);
  if (instruction.opcode != Opcode::Cvt && (type || instruction.opcode != Opcode::Mov))
    refuseFloatConstants(context, type.value_or(ElementType::I64),
                         formatText("for floats, write {}.f32", context.mnemonic()));
}

void checkMath(RuleContext &context) {
  checkArithmetic(context);
  const MathFunction function = *context.instruction.word<Attribute::Function>();
  const size_t count = argumentCountOf(function);
  if (context.has(2) != (count >= 2) || context.has(3) != (count == 3))
    context.fail(formatText("math.{} takes a result and {}",
                            wordAt(mathFunctionWords, indexOf(function)),
                            countOf(count, "argument")));
}

void checkPrint(RuleContext &context) {
  const size_t position = *findOperand(context.instruction, "format");
  const llvm::StringRef pattern = std::get<std::string>(context.instruction.operands[position]);
  const size_t places = pattern.count("{}") + pattern.count("{:x}");
  const size_t values = context.instruction.operands.size() - position - 1;
  if (places != values)
    context.fail(
        formatText("the text has {} for {}", countOf(places, "place"), countOf(values, "value")),
        "write one {} in the text for each value, or {:x} for hexadecimal");
}

void checkPrintf(RuleContext &context) {
  auto pieces = parsePrintFormat(std::get<std::string>(context.instruction.operands[0]));
  if (!pieces)
    return context.fail(llvm::toString(pieces.takeError()));
  size_t taken = 0;
  for (const FormatPiece &piece : *pieces) {
    taken += piece.valueCount();
    if (piece.conversion == 's')
      context.fail("printf has no conversion '%s'", "write the text in the format itself");
  }
  if (const size_t given = context.instruction.operands.size() - 1; taken != given)
    context.fail(formatText("the format takes {}, not {}", countOf(taken, "value"), given));
}

void checkScalarAccess(RuleContext &context) {
  checkWordOperand(context, context.instruction.has(Trait::Load) ? 1 : 0);
}

void checkAtomic(RuleContext &context) {
  const AtomicOp op = *context.instruction.word<Attribute::AtomicOp>();
  checkWordOperand(context, 1);
  context.requireType(1, typesOfAtomic(op));
  if (context.has(3) != (op == AtomicOp::Cas))
    context.fail("atomic.cas takes the expected and the new value, and the others one value");
}

void checkCacheControl(RuleContext &context) {
  const auto target = context.instruction.word<Attribute::Target>();
  if (target)
    context.requireFeature(Feature::DcciTarget, "a target on dcci");
  if (target == CacheTarget::Atomic)
    context.requireFeature(Feature::Dci, "dcci.atomic");
  if (target == CacheTarget::Ub && context.instruction.opcode == Opcode::DcciEntire &&
      context.profile.arch == Arch::A5)
    context.fail("dcci.entire.ub is not available on a5" + adviseProfiles([](const Profile &other) {
                   return other.has(Feature::DcciTarget) && other.arch != Arch::A5;
                 }));
  if (context.isTile(0) && target != CacheTarget::Ub)
    context.fail("only dcci.ub takes a tile");
}

} // namespace ptovm
