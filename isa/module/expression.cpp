#include "isa/module/expression.h"

#include "isa/table/attributes.h"

#include <llvm/ADT/SmallVector.h>

#include <cmath>

namespace ptovm {
namespace {

/// A failure travels as a value, so that `&&`, `||` and `?:` can leave it unused.
struct Evaluated {
  Scalar value;
  const char *failure = nullptr;

  static Evaluated of(uint64_t bits) { return {{bits, ElementType::I64}}; }
  static Evaluated failing(const char *why) { return {{}, why}; }
  bool isReal() const { return isFloat(value.type); }
  bool isTrue() const { return isReal() ? value.toDouble() != 0 : value.bits != 0; }
};

constexpr const char *floatBitsFailure = "a bit operation needs integers, not a float";

std::optional<Comparison> comparisonOf(Operator op) {
  constexpr Comparison comparisons[] = {Comparison::Lt, Comparison::Le, Comparison::Gt,
                                        Comparison::Ge, Comparison::Eq, Comparison::Ne};
  if (op < Operator::Less || op > Operator::NotEqual)
    return std::nullopt;
  return comparisons[indexOf(op) - indexOf(Operator::Less)];
}

Evaluated evaluateUnary(Operator op, Evaluated a) {
  if (a.failure)
    return a;
  if (op == Operator::Not)
    return Evaluated::of(!a.isTrue());
  if (op == Operator::Complement)
    return a.isReal() ? Evaluated::failing(floatBitsFailure) : Evaluated::of(~a.value.bits);
  return a.isReal() ? Evaluated{Scalar::ofDouble(-a.value.toDouble())}
                    : Evaluated::of(0 - a.value.bits);
}

Evaluated evaluateReals(Operator op, double a, double b) {
  auto result = [](double value) {
    return Evaluated{std::isnan(value) ? canonicalNaN : Scalar::ofDouble(value)};
  };
  if (const auto comparison = comparisonOf(op))
    return Evaluated::of(holds(*comparison, a, b));
  switch (op) {
  case Operator::Multiply:
    return result(a * b);
  case Operator::Divide:
    return result(a / b);
  case Operator::Remainder:
    return Evaluated::failing("% needs integers, not a float");
  case Operator::Add:
    return result(a + b);
  case Operator::Subtract:
    return result(a - b);
  default:
    return Evaluated::failing(floatBitsFailure);
  }
}

Evaluated evaluateIntegers(Operator op, Scalar a, Scalar b) {
  if (const auto comparison = comparisonOf(op))
    return Evaluated::of(holds(*comparison, a.integer(), b.integer()));
  switch (op) {
  case Operator::Multiply:
    return Evaluated::of(a.bits * b.bits);
  case Operator::Divide:
  case Operator::Remainder:
    if (b.bits == 0)
      return Evaluated::failing("division by zero in a constant expression");
    if (b.integer() == -1) // The host would trap on the lowest integer.
      return Evaluated::of(op == Operator::Divide ? 0 - a.bits : 0);
    return {Scalar::ofInteger(op == Operator::Divide ? a.integer() / b.integer()
                                                     : a.integer() % b.integer())};
  case Operator::Add:
    return Evaluated::of(a.bits + b.bits);
  case Operator::Subtract:
    return Evaluated::of(a.bits - b.bits);
  case Operator::ShiftLeft:
  case Operator::ShiftRight:
    if (b.bits > 63)
      return Evaluated::failing("a shift count must be from 0 to 63");
    return op == Operator::ShiftLeft ? Evaluated::of(a.bits << b.bits)
                                     : Evaluated{Scalar::ofInteger(a.integer() >> b.bits)};
  case Operator::BitAnd:
    return Evaluated::of(a.bits & b.bits);
  case Operator::BitXor:
    return Evaluated::of(a.bits ^ b.bits);
  default:
    return Evaluated::of(a.bits | b.bits);
  }
}

Evaluated evaluateBinary(Operator op, Evaluated a, Evaluated b) {
  if (a.failure)
    return a;
  const bool isLogical = op == Operator::And || op == Operator::Or;
  if (isLogical && a.isTrue() == (op == Operator::Or))
    return Evaluated::of(a.isTrue());
  if (b.failure)
    return b;
  if (isLogical)
    return Evaluated::of(b.isTrue());
  if (a.isReal() || b.isReal())
    return evaluateReals(op, a.value.toDouble(), b.value.toDouble());
  return evaluateIntegers(op, a.value, b.value);
}

Evaluated evaluateChoice(Evaluated condition, Evaluated a, Evaluated b) {
  if (condition.failure)
    return condition;
  Evaluated chosen = condition.isTrue() ? a : b;
  if (!chosen.isReal() && (a.isReal() || b.isReal()))
    chosen.value = Scalar::ofDouble(chosen.value.toDouble());
  return chosen;
}

} // namespace

llvm::ArrayRef<OperatorInfo> allOperators() {
  using enum Operator;
  static constexpr OperatorInfo operators[] = {
      {Constant, "", 0, 13},    {Rank, "%rank", 0, 13},     {Ranks, "%ranks", 0, 13},
      {Negate, "-", 1, 12},     {Not, "!", 1, 12},          {Complement, "~", 1, 12},
      {Multiply, "*", 2, 11},   {Divide, "/", 2, 11},       {Remainder, "%", 2, 11},
      {Add, "+", 2, 10},        {Subtract, "-", 2, 10},     {ShiftLeft, "<<", 2, 9},
      {ShiftRight, ">>", 2, 9}, {Less, "<", 2, 8},          {LessEqual, "<=", 2, 8},
      {Greater, ">", 2, 8},     {GreaterEqual, ">=", 2, 8}, {Equal, "==", 2, 7},
      {NotEqual, "!=", 2, 7},   {BitAnd, "&", 2, 6},        {BitXor, "^", 2, 5},
      {BitOr, "|", 2, 4},       {And, "&&", 2, 3},          {Or, "||", 2, 2},
      {Select, "?", 3, 1},
  };
  return operators;
}

bool Expression::isWellFormed() const {
  size_t depth = 0;
  for (const Term &term : postfix) {
    if (indexOf(term.op) >= allOperators().size() || depth < infoOf(term.op).operands ||
        (term.constant.type != ElementType::I64 && term.constant.type != ElementType::F64))
      return false;
    depth = depth + 1 - infoOf(term.op).operands;
  }
  return depth == 1;
}

llvm::Expected<Scalar> Expression::evaluate(RankId rank, uint32_t ranks) const {
  llvm::SmallVector<Evaluated, 8> stack;
  for (const Term &term : postfix) {
    const size_t count = infoOf(term.op).operands;
    const Evaluated *operands = stack.end() - count;
    Evaluated result{term.constant};
    if (term.op == Operator::Rank || term.op == Operator::Ranks)
      result = Evaluated::of(term.op == Operator::Rank ? indexOf(rank) : ranks);
    else if (count == 1)
      result = evaluateUnary(term.op, operands[0]);
    else if (count == 2)
      result = evaluateBinary(term.op, operands[0], operands[1]);
    else if (count == 3)
      result = evaluateChoice(operands[0], operands[1], operands[2]);
    stack.pop_back_n(count);
    stack.push_back(result);
  }
  if (stack.back().failure)
    return llvm::createStringError(stack.back().failure);
  return stack.back().value;
}

} // namespace ptovm
