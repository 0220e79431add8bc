#include "assembler/text/operand_advice.h"

#include "assembler/builder/forms.h"
#include "assembler/text/operand_parser.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"

#include <tuple>

namespace ptovm {
namespace {

/// Whether the error says only that another kind of operand belongs there.
bool isWrongKind(const SyntaxError &error) {
  const llvm::StringRef message = error.message;
  return message.starts_with("expected") || message.ends_with("expected here");
}

/// The first token that starts an operand directly after the end of another; empty if none does.
llvm::StringRef findMissingComma(llvm::ArrayRef<llvm::StringRef> operands) {
  auto isValue = [](const Token &token) {
    return token.kind != Token::Kind::Punctuation && token.kind != Token::Kind::End;
  };
  for (const llvm::StringRef operand : operands) {
    for (Cursor cursor(operand); !cursor.atEnd();) {
      const Token last = cursor.next();
      const Token &next = cursor.peek();
      // Only the spacing tells `%a [%p]` from a subscript, and `%a -1` from a difference.
      const bool opens = (next.is("[") || next.is("-")) && last.text.end() != next.text.begin() &&
                         next.text.end() == cursor.peekSecond().text.begin();
      if ((isValue(last) || last.is("]") || last.is(")")) && (isValue(next) || opens))
        return next.text;
    }
  }
  return {};
}

/// Whether one pair of parentheses holds the whole text.
bool isParenthesised(llvm::StringRef text) {
  Cursor cursor(text);
  if (!cursor.accept("("))
    return false;
  int64_t depth = 1;
  while (depth > 0 && !cursor.atEnd()) {
    const Token token = cursor.next();
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
  }
  return depth == 0 && cursor.atEnd();
}

bool takesOperands(Opcode opcode, llvm::ArrayRef<llvm::StringRef> operands, Names &names) {
  auto fits = [&](size_t index, const OperandSpec &spec) {
    try {
      OperandParser parser(operands[index], names);
      parser.parseOperand(spec);
      return parser.atEnd();
    } catch (const SyntaxError &) {
      return false;
    }
  };
  return matchForm(signatureOf(opcode), operands.size(), fits).has_value();
}

/// `tadd`, `tadds` and `add` do the same to other kinds of operand.
bool areKindred(llvm::StringRef a, llvm::StringRef b) {
  auto stem = [](llvm::StringRef name) {
    name.consume_front("t");
    name.consume_back("s");
    return name;
  };
  return a != b && stem(a) == stem(b);
}

/// A small change after which the operands fit, to start the help with; or nothing.
std::string suggestNearStatement(Opcode opcode, llvm::ArrayRef<llvm::StringRef> operands,
                                 const Names &names) {
  Names lookUpOnly(names.module, names.symbols); // A guess must not declare registers.
  for (const OpcodeInfo &other : allOpcodes())
    if (areKindred(infoOf(opcode).mnemonic, other.mnemonic) &&
        takesOperands(other.opcode, operands, lookUpOnly))
      return formatText("did you mean {}? Otherwise ", other.mnemonic);
  if (operands.size() == 2 && takesOperands(opcode, {operands[1], operands[0]}, lookUpOnly))
    return "the operands fit the other way round; ";
  return "";
}

} // namespace

bool explainsBetter(const SyntaxError &a, const SyntaxError &b) {
  auto merit = [](const SyntaxError &error) {
    const llvm::StringRef message = error.message;
    return std::tuple(error.where.end(), message.empty(), message.contains("did you mean"),
                      !isWrongKind(error));
  };
  return merit(a) > merit(b);
}

SyntaxError explainOperands(Opcode opcode, const Statement &statement,
                            llvm::ArrayRef<llvm::StringRef> operands,
                            const std::optional<SyntaxError> &failure, const Names &names) {
  if (failure && failure->message.empty())
    return *failure;
  const std::string form = "the form is " + describeForms(opcode);
  const bool isOfKind = failure && isWrongKind(*failure);

  if (operands.size() == 1 && isParenthesised(operands[0]) && (!failure || isOfKind))
    return {operands[0], "the operands of an instruction stand without parentheses", form};
  if (const llvm::StringRef next = findMissingComma(operands);
      !next.empty() &&
      (!failure || (failure->where.begin() == next.begin() && failure->help.empty())))
    return {next, formatText("unexpected {}; is a comma missing before it?", quoteSource(next)),
            form};
  if (!failure)
    return {operands.empty() ? statement.head : statement.operands,
            formatText("wrong number of operands: {} does not take {}", infoOf(opcode).mnemonic,
                       operands.size()),
            suggestNearStatement(opcode, operands, names) + form};
  if (!isOfKind)
    return *failure;
  const std::string near = suggestNearStatement(opcode, operands, names);
  return {failure->where, failure->message,
          near.empty() && !failure->help.empty() ? failure->help : near + form};
}

} // namespace ptovm
