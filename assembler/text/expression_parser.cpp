#include "assembler/text/expression_parser.h"

#include "assembler/builder/vendor_names.h"
#include "isa/module/operands.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"
#include "isa/table/private_address.h"

#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>
#include <utility>

namespace ptovm {
namespace {

const OperatorInfo *findOperator(const Token &token, uint8_t operands) {
  if (token.kind == Token::Kind::Punctuation)
    for (const OperatorInfo &info : allOperators())
      if (info.operands == operands && info.spelling == token.text)
        return &info;
  return nullptr;
}

bool dependsOnMachine(const Expression &expression) {
  return std::ranges::any_of(expression.postfix, [](const Expression::Term &term) {
    return term.op == Operator::Rank || term.op == Operator::Ranks;
  });
}

} // namespace

Scalar ExpressionParser::parseConstant() { return parseValue(Mode::Constant, 0).constant; }
int64_t ExpressionParser::parseInteger() { return parseIndex(false).constant.integer(); }
Value ExpressionParser::parseValue() { return parseValue(Mode::Register, 0); }

int64_t ExpressionParser::parseInteger(llvm::StringRef what, int64_t lowest, int64_t highest) {
  const Token first = peek();
  const int64_t value = parseInteger();
  if (value < lowest || value > highest)
    throw SyntaxError{since(first), formatText("{} must be at least {} and at most {}, not {}",
                                               what, lowest, highest, value)};
  return value;
}

Value ExpressionParser::parseIndex(bool registers) {
  const Token first = peek();
  return requireInteger(parseValue(registers ? Mode::Register : Mode::Constant, 0), first);
}

Value ExpressionParser::parseRank(bool registers) {
  const Token first = peek();
  const Mode mode = registers ? Mode::Register : Mode::Constant;
  return requireInteger(parseValue(mode, infoOf(Operator::Add).precedence), first);
}

Expression ExpressionParser::parseInitialValue() {
  const Token first = peek();
  parseWhole(Mode::Initial, 0);
  if (dependsOnMachine(expression_))
    return expression_;
  return {{{Operator::Constant, evaluate(expression_, first)}}};
}

void ExpressionParser::parseWhole(Mode mode, uint8_t precedence) {
  mode_ = mode;
  expression_.postfix.clear();
  register_.reset();
  parseOperation(precedence);
}

Value ExpressionParser::parseValue(Mode mode, uint8_t precedence) {
  const Token first = peek();
  parseWhole(mode, precedence);
  const Value value{register_, evaluate(expression_, first)};
  return value.reg ? requireInteger(value, first) : value;
}

Value ExpressionParser::requireInteger(Value value, const Token &first) const {
  if (const std::optional<int64_t> integer = exactInteger(value.constant))
    return {value.reg, Scalar::ofInteger(*integer)};
  throw SyntaxError{since(first), "expected an integer, found " + toString(value.constant)};
}

Scalar ExpressionParser::evaluate(const Expression &expression, const Token &first) const {
  llvm::Expected<Scalar> value = expression.evaluate({}, 0);
  if (!value)
    throw SyntaxError{since(first), llvm::toString(value.takeError())};
  return *value;
}

void ExpressionParser::failOnRegister(const Token &first) const {
  throw SyntaxError{since(first),
                    "an operand can only add a constant to a register, or subtract one from it",
                    "compute the value into a register first"};
}

bool ExpressionParser::parseOperation(uint8_t precedence) {
  const llvm::SaveAndRestore depth(depth_, depth_ + 1);
  const Token first = peek();
  bool hasRegister = parseUnary();
  for (const OperatorInfo *info = nullptr;
       (info = findOperator(peek(), 2)) != nullptr && info->precedence >= precedence;) {
    next();
    const bool onRight = parseOperation(info->precedence + 1);
    const bool isOffset = info->op == Operator::Add ? !(hasRegister && onRight)
                                                    : info->op == Operator::Subtract && !onRight;
    hasRegister |= onRight;
    if (hasRegister && !isOffset)
      failOnRegister(first);
    expression_.postfix.push_back({info->op});
  }
  if (precedence <= infoOf(Operator::Select).precedence && accept("?")) {
    hasRegister |= parseOperation(0);
    expect(":");
    if (parseOperation(0) || hasRegister)
      failOnRegister(first);
    expression_.postfix.push_back({Operator::Select});
  }
  return hasRegister;
}

bool ExpressionParser::parseUnary() {
  const Token first = peek();
  if (depth_ > names_.nestingLimit)
    throw SyntaxError{first.text, limitExceeded({.nesting = names_.nestingLimit},
                                                &ResourceLimits::nesting, "this expression")
                                      .message};
  std::vector<Expression::Term> &terms = expression_.postfix;
  const uint8_t unary = infoOf(Operator::Negate).precedence;
  if (accept("+"))
    return parseOperation(unary);
  if (const OperatorInfo *info = findOperator(first, 1)) {
    next();
    if (parseOperation(unary))
      failOnRegister(first);
    // A negative constant is one term however it was written, so that disassembly is exact.
    if (info->op == Operator::Negate && terms.back().op == Operator::Constant)
      terms.back().constant = evaluate({{terms.back(), {info->op}}}, first);
    else
      terms.push_back({info->op});
    return false;
  }
  if (accept("(")) {
    const bool hasRegister = parseOperation(0);
    expect(")");
    return hasRegister;
  }
  if (first.kind == Token::Kind::Local)
    return parseLocal();
  if (accept("&"))
    terms.push_back({Operator::Constant, Scalar::ofInteger(privateAddress(names_.privateObject(
                                             expect(Token::Kind::Name, "a private object"))))});
  else if (first.kind == Token::Kind::Number)
    terms.push_back({Operator::Constant, next().number()});
  else if (first.kind == Token::Kind::Name && peekSecond().is("("))
    parseCall();
  else if (first.kind == Token::Kind::Name)
    terms.push_back({Operator::Constant, names_.constant(next())});
  else
    failExpecting(mode_ == Mode::Register ? "a register or a constant" : "a constant");
  return false;
}

bool ExpressionParser::parseLocal() {
  const Token name = next();
  Expression::Term &term = expression_.postfix.emplace_back();
  if (mode_ == Mode::Register)
    register_ = names_.reg(name);
  else if (mode_ == Mode::Initial && (name.text == "%rank" || name.text == "%ranks"))
    term.op = name.text == "%rank" ? Operator::Rank : Operator::Ranks;
  else if (names_.knowsMachine && (name.text == "%ranks" || name.text == "%blocks"))
    term.constant =
        Scalar::ofInteger(name.text == "%ranks" ? names_.module.ranks : names_.module.blocks);
  else
    throw SyntaxError{name.text,
                      formatText("expected a constant, but {} has a value only when the program "
                                 "runs",
                                 name.text)};
  return mode_ == Mode::Register;
}

/// `f32_bits(0.25)` is an encoding, and `f32_from_bits(0x3E800000)` the reverse.
void ExpressionParser::parseCall() {
  const Token name = next();
  const auto [typeName, suffix] = name.text.split('_');
  const std::optional<ElementType> type = findElementType(typeName);
  const bool toBits = suffix.equals_insensitive("bits");
  if (!type || isInteger(*type) || !(toBits || suffix.equals_insensitive("from_bits"))) {
    std::string hint = hintForVendorOperation(name.text);
    if (hint.empty())
      hint = Suggester(name.text).considerWords("f32_bits f32_from_bits").hint();
    throw SyntaxError{name.text, formatText("unknown function {}{}", quoteSource(name.text), hint)};
  }
  const llvm::SaveAndRestore mode(mode_, Mode::Constant);
  Expression outer = std::exchange(expression_, {});
  expect("(");
  parseOperation(0);
  expect(")");
  const Scalar argument = evaluate(std::exchange(expression_, std::move(outer)), name);
  Scalar result{coerce(argument, *type).bits, ElementType::I64};
  if (!toBits) {
    const Scalar bits = requireInteger({{}, argument}, name).constant;
    if (!fitsWidth(bits.integer(), bitsOf(*type)))
      throw SyntaxError{since(name), formatText("this does not fit in the {} bits of {}",
                                                bitsOf(*type), nameOf(*type))};
    result = coerce(Scalar::fromBits(bits.bits, *type), ElementType::F64);
  }
  expression_.postfix.push_back({Operator::Constant, result});
}

} // namespace ptovm
