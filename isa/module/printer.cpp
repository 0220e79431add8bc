#include "isa/module/printer.h"

#include "isa/support/format.h"
#include "isa/support/overloaded.h"
#include "isa/support/text.h"
#include "isa/table/private_address.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

namespace ptovm {
namespace {

std::string spellQuoted(llvm::StringRef text, char quote) {
  std::string spelled(1, quote);
  for (char c : text) {
    if (c == quote || c == '\\')
      spelled.append({'\\', c});
    else if (c == '\n' || c == '\t')
      spelled += c == '\n' ? "\\n" : "\\t";
    else if (llvm::isASCII(c) && !llvm::isPrint(c))
      spelled += "\\x" + llvm::toHex(llvm::StringRef(&c, 1));
    else
      spelled += c;
  }
  return spelled + quote;
}

/// Whether `.word` would be read as this attribute, and not as an earlier one that is absent.
bool readsBackAsSuffix(const Instruction &instruction, Attribute attribute, llvm::StringRef word) {
  for (const AttributeSpec &spec : signatureOf(instruction.opcode).attributes) {
    const AttributeInfo &info = infoOf(spec.attribute);
    if (spec.attribute == attribute)
      return info.style == AttributeStyle::Suffix;
    if (info.style == AttributeStyle::Suffix && findWord(info.words, word) &&
        !instruction.has(spec.attribute))
      break;
  }
  return false;
}

} // namespace

std::string spellName(llvm::StringRef name) {
  const bool isPlain = !name.empty() && (llvm::isAlpha(name[0]) || name[0] == '_') &&
                       !name.equals_insensitive("none") && llvm::all_of(name, isNameCharacter);
  return isPlain ? name.str() : spellQuoted(name, '`');
}

std::string spellText(llvm::StringRef text) { return spellQuoted(text, '"'); }

std::string Printer::number(Scalar number) const {
  constexpr int64_t largestDecimal = int64_t{1} << 40;
  if (isInteger(number.type))
    return number.integer() > largestDecimal || number.integer() < -largestDecimal
               ? "0x" + llvm::utohexstr(number.bits)
               : std::to_string(number.integer());
  const double value = number.toDouble();
  if (std::isfinite(value))
    return toString(number);
  const llvm::StringRef word = std::isnan(value) ? "nan" : "inf";
  if ((std::isnan(value) && number.bits != canonicalNaN.bits) ||
      std::ranges::count(module_.constants, word.str(), &Constant::name) != 0)
    return formatText("f64_from_bits(0x{})", llvm::utohexstr(number.bits));
  return formatText("{}{}", value < 0 ? "-" : "", word);
}

std::string Printer::expression(const Expression &expression) const {
  struct Part {
    std::string text;
    uint8_t precedence;
  };
  std::vector<Part> stack;
  auto take = [&](int precedence) {
    Part part = std::move(stack.back());
    stack.pop_back();
    return part.precedence < precedence ? "(" + part.text + ")" : std::move(part.text);
  };
  for (const Expression::Term &term : expression.postfix) {
    const OperatorInfo &info = infoOf(term.op);
    std::string text = term.op == Operator::Constant ? number(term.constant) : info.spelling.str();
    if (info.operands == 1) {
      text += take(info.precedence);
    } else if (info.operands == 2) {
      const std::string right = take(info.precedence + 1);
      text = take(info.precedence);
      text.append(" ").append(info.spelling).append(" ").append(right);
    } else if (info.operands == 3) {
      const std::string otherwise = take(0);
      const std::string chosen = take(0);
      text = formatText("{} ? {} : {}", take(info.precedence + 1), chosen, otherwise);
    }
    stack.push_back({std::move(text), info.precedence});
  }
  return take(0);
}

std::string Printer::numberOrAddress(Scalar constant) const {
  const auto id = isInteger(constant.type) ? module_.privateAt(constant.integer()) : std::nullopt;
  if (!id)
    return number(constant);
  const int64_t offset = constant.integer() - privateAddress(*id);
  return "&" + spellName(module_.privates[*id].name) +
         (offset == 0 ? "" : formatText(" + {}", offset));
}

std::string Printer::value(const Value &value) const {
  if (!value.reg)
    return numberOrAddress(value.constant);
  std::string name = "%" + spellName(module_.registers[*value.reg]);
  const int64_t offset = value.constant.integer();
  if (offset == 0)
    return name;
  if (module_.privateAt(offset))
    return numberOrAddress(value.constant) + " + " + name;
  return formatText("{} {} {}", name, offset < 0 ? "-" : "+",
                    offset < 0 ? 0 - value.constant.bits : value.constant.bits);
}

std::string Printer::list(llvm::ArrayRef<Value> values) const {
  std::string text;
  for (const Value &element : values)
    text.append(text.empty() ? "" : ", ").append(value(element));
  return "[" + text + "]";
}

std::string Printer::tensor(const TensorRef &tensor) const {
  std::string text =
      std::visit(Overloaded{[&](GlobalId id) { return spellName(module_.globals[id].name); },
                            [&](ViewId id) { return "%" + spellName(module_.views[id].name); },
                            [&](const Pointer &pointer) { return list(pointer.address); }},
                 tensor.base);
  for (const Subscript &subscript : tensor.subscripts) {
    text += &subscript == tensor.subscripts.data() ? "[" : ", ";
    if (subscript.kind != Subscript::Kind::Rest || subscript.start != Value{})
      text += value(subscript.start);
    if (subscript.kind != Subscript::Kind::Index)
      text += subscript.kind == Subscript::Kind::Length ? ":+" : ":";
    if (subscript.kind == Subscript::Kind::Until || subscript.kind == Subscript::Kind::Length)
      text += value(subscript.bound);
  }
  text += tensor.subscripts.empty() ? "" : "]";
  if (!tensor.rank)
    return text;
  const bool isSum = (tensor.rank->reg && tensor.rank->constant != Scalar{}) ||
                     module_.privateAt(tensor.rank->constant.integer());
  return formatText(isSum ? "{}@({})" : "{}@{}", text, value(*tensor.rank));
}

std::string Printer::target(CodeIndex index, Opcode user) const {
  if (!targets_) {
    targets_.emplace();
    for (const Function &function : module_.functions)
      targets_->emplace(std::pair(true, function.begin), function.name);
    for (const Label &label : module_.labels)
      targets_->emplace(std::pair(false, label.target), label.name);
  }
  const auto found = targets_->find({hasTrait(user, Trait::Call), index});
  return found == targets_->end() ? formatText(".L{}", indexOf(index)) : spellName(found->second);
}

std::string Printer::operand(const Operand &operand) const {
  return std::visit(Overloaded{[&](Absent) { return std::string("none"); },
                               [&](const Value &plain) { return value(plain); },
                               [&](const TileRef &tile) {
                                 return formatText("%{}{}{}",
                                                   spellName(module_.tiles[tile.tile].name),
                                                   tile.slot ? list(*tile.slot) : "",
                                                   tile.cell ? list(*tile.cell) : "");
                               },
                               [&](const TensorRef &reference) { return tensor(reference); },
                               [&](CodeIndex index) { return target(index, Opcode::Jmp); },
                               [&](const std::string &text) { return spellText(text); },
                               [&](Pipe pipe) { return nameOf(pipe).str(); },
                               [&](EventId id) { return "%" + spellName(module_.events[id].name); },
                               [&](FifoId id) { return "%" + spellName(module_.fifos[id].name); },
                               [&](const ValueList &values) { return list(values); },
                               [&](Word word) { return std::to_string(indexOf(word)); }},
                    operand);
}

std::string Printer::instruction(const Instruction &instruction) const {
  size_t shown = instruction.operands.size();
  while (shown > 0 && std::holds_alternative<Absent>(instruction.operands[shown - 1]) &&
         instruction.operandForm().at(shown - 1).optional)
    --shown;
  std::vector<std::string> parts;
  for (const Operand &each : llvm::ArrayRef(instruction.operands).take_front(shown)) {
    const auto *index = std::get_if<CodeIndex>(&each);
    parts.push_back(index ? target(*index, instruction.opcode) : operand(each));
  }
  std::string text = infoOf(instruction.opcode).mnemonic.str();
  for (const AttributeSpec &spec : signatureOf(instruction.opcode).attributes) {
    const AttributeInfo &info = infoOf(spec.attribute);
    for (const AttributeValue &entry : instruction.attributes) {
      if (entry.attribute != spec.attribute)
        continue;
      const auto *index = std::get_if<Word>(&entry.value);
      const llvm::StringRef word =
          index ? wordAt(info.words, indexOf(*index)) : llvm::StringRef(info.key);
      if (info.style == AttributeStyle::Switch ||
          (index && readsBackAsSuffix(instruction, spec.attribute, word)))
        text.append(".").append(word);
      else
        parts.push_back(formatText("{}={}", info.key, index ? word.str() : operand(entry.value)));
    }
  }
  return parts.empty() ? text : text + " " + llvm::join(parts, ", ");
}

} // namespace ptovm
