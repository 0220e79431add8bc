#include "assembler/text/instruction_parser.h"

#include "assembler/builder/forms.h"
#include "assembler/builder/vendor_names.h"
#include "assembler/text/operand_advice.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <algorithm>

namespace ptovm {
namespace {

/// Splits off the operands, and returns the options that follow them.
llvm::StringRef splitOperands(llvm::StringRef text, std::vector<llvm::StringRef> &operands) {
  Cursor cursor(text);
  for (bool more = !cursor.atEnd(); more && !cursor.atOption(); more = cursor.accept(",")) {
    const Token first = cursor.peek();
    if (cursor.atEnd() || first.is(","))
      cursor.failExpecting("an operand");
    if (operands.size() == maxOperands)
      throw SyntaxError{first.text,
                        formatText("an instruction has at most {} operands", maxOperands)};
    int64_t depth = 0;
    while (!cursor.atEnd() && (depth > 0 || !(cursor.peek().is(",") || cursor.atOption()))) {
      const Token token = cursor.next();
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
    }
    if (depth > 0)
      cursor.failExpecting("a closing ']' or ')'");
    operands.push_back(cursor.since(first));
  }
  return cursor.remaining();
}

} // namespace

InstructionParser::InstructionParser(ModuleBuilder &builder, Names &names,
                                     const Definitions &definitions)
    : builder_(builder), names_(names), definitions_(definitions) {}

const Mnemonic &InstructionParser::mnemonicOf(const Statement &statement) {
  const llvm::StringRef head = statement.head;
  if (const auto known = mnemonics_.find(head); known != mnemonics_.end())
    return known->second;
  // `AscendC::SetFlag` reads as a label, a colon and a name.
  if (llvm::StringRef rest = statement.operands; head.empty() && rest.consume_front(":")) {
    const llvm::StringRef name = takeHead(rest);
    if (const std::string hint = hintForVendorOperation(name); !hint.empty())
      throw SyntaxError{name, formatText("unknown instruction {}{}", quoteSource(name), hint)};
  }
  if (head.empty())
    Cursor(statement.operands).failExpecting("an instruction, a directive or a label");
  if (definitions_.macros.contains(head))
    throw SyntaxError{head, formatText("macro '{}' is used before its definition", head)};
  if (head.starts_with("."))
    throw SyntaxError{head, formatText("unknown directive {}{}", quoteSource(head),
                                       Suggester(head).considerWords(directiveWords).hint())};
  llvm::Expected<Mnemonic> mnemonic = findMnemonic(head);
  if (mnemonic)
    return mnemonics_[head] = std::move(*mnemonic);
  std::string message = llvm::toString(mnemonic.takeError());
  Cursor(statement.operands).peek(); // A full-width colon after a label is the better message.
  Suggester near(head);
  for (const auto &macro : definitions_.macros)
    near.consider(macro.getKey());
  if (findWord(directiveWords, "." + head.str()))
    near.consider("." + head.lower());
  if (!near.best().empty())
    message = formatText("unknown instruction {}{}", quoteSource(head), near.hint());
  throw SyntaxError{head, message};
}

ParsedInstruction InstructionParser::parse(const Statement &statement) {
  const Mnemonic &mnemonic = mnemonicOf(statement);
  ParsedInstruction parsed{.opcode = mnemonic.opcode, .attributes = mnemonic.suffixes};
  const llvm::StringRef options = splitOperands(statement.operands, parsed.operandTexts);
  parseOperands(statement, parsed);
  if (!options.empty())
    parseOptions(options, parsed);
  if (parsed.opcode == Opcode::View)
    parsed.operands[0] = TensorRef{defineView(parsed)};
  return parsed;
}

void InstructionParser::parseOperands(const Statement &statement, ParsedInstruction &parsed) {
  const size_t count = parsed.operandTexts.size();
  parsed.operands.resize(count);
  std::optional<SyntaxError> failure;
  auto fits = [&](size_t index, const OperandSpec &spec) {
    try {
      OperandParser parser(parsed.operandTexts[index], names_);
      if (parsed.opcode == Opcode::View && index == 0)
        parser.expect(Token::Kind::Local, "the view's name, which starts with %");
      else
        parsed.operands[index] = parser.parseOperand(spec);
      parser.expectEnd();
      return true;
    } catch (const SyntaxError &error) {
      if (!failure || explainsBetter(error, *failure))
        failure = error;
      return false;
    }
  };
  if (!matchForm(signatureOf(parsed.opcode), count, fits))
    throw explainOperands(parsed.opcode, statement, parsed.operandTexts, failure, names_);
}

void InstructionParser::parseOptions(llvm::StringRef text, ParsedInstruction &parsed) {
  std::string keys;
  for (const AttributeSpec &spec : signatureOf(parsed.opcode).attributes)
    if (const AttributeInfo &info = infoOf(spec.attribute); info.style != AttributeStyle::Switch)
      keys.append(keys.empty() ? "" : " ").append(info.key);
  OperandParser parser(text, names_);
  parser.parseOptions(infoOf(parsed.opcode).mnemonic, keys, [&](llvm::StringRef key) {
    const AttributeInfo &info = *findOption(parsed.opcode, key);
    parsed.attributes.push_back({info.attribute, parser.parseOptionValue(info)});
  });
}

ViewId InstructionParser::defineView(const ParsedInstruction &parsed) {
  const Token token = Cursor(parsed.operandTexts[0]).peek();
  const std::string name = token.content();
  if (names_.findLocal(token) && !madeViews_.contains(name))
    return names_.local<ViewId>(token);
  const Instruction instruction{.opcode = parsed.opcode, .attributes = parsed.attributes};
  const auto &base = std::get<TensorRef>(parsed.operands[1]);
  if (std::holds_alternative<Pointer>(base.base) && !instruction.has(Attribute::Type))
    throw SyntaxError{parsed.operandTexts[1], "a view of a pointer needs a type",
                      "write it as view.f32, for example"};
  ViewDecl made = viewMadeBy(names_.module, instruction, base);
  made.name = name;
  std::vector<ViewId> &known = madeViews_[name];
  const auto same = std::ranges::find_if(known, [&](ViewId id) {
    const ViewDecl &view = names_.module.views[id];
    return view.type == made.type && view.dimensions == made.dimensions &&
           view.layout == made.layout;
  });
  return names_.currentViews[name] =
             same != known.end() ? *same : known.emplace_back(builder_.addView(std::move(made)));
}

void InstructionParser::declareViews(const Expansion &expansion) {
  std::vector<StatementId> pending;
  for (StatementId id : IdRange(expansion.statements.nextId()))
    if (const Statement &statement = expansion.statements[id];
        statement.directive == Directive::Instruction &&
        statement.head.contains_insensitive("view"))
      pending.push_back(id);
  // A view of a view that stands later needs another round.
  constexpr int mostRounds = 8;
  size_t failures = 0;
  for (int round = 0; round < mostRounds; ++round) {
    std::erase_if(pending, [&](StatementId id) {
      const Statement &statement = expansion.statements[id];
      names_.position = id;
      try {
        if (failures < mostRounds * maxReportedErrors &&
            mnemonicOf(statement).opcode == Opcode::View &&
            !names_.findLocal(Cursor(statement.operands).peek()))
          parse(statement);
        return true;
      } catch (const SyntaxError &) {
        ++failures;
        return false;
      }
    });
  }
  for (StatementId id : pending)
    names_.failed.insert(expansion.statements[id].operands.split(',').first.rtrim());
}

} // namespace ptovm
