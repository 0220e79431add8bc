// The arith dialect, and the other ops that only make or show a scalar.
#include "assembler/pto/lower/handlers.h"
#include "assembler/pto/lower/memory.h"
#include "assembler/pto/lower/parameters.h"
#include "assembler/pto/syntax/literal.h"
#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace ptovm::ir {
namespace {

ElementType unsignedTwin(ElementType type) {
  return type <= ElementType::U64 ? static_cast<ElementType>(indexOf(type) | 1U) : type;
}

const Type &scalarTypeOf(const Lowering &lowering, const Use &use) {
  lowering.scalar(use);
  return *lowering.lookUp(use).type;
}

/// An operand that must be a float if `wantsFloat`, and an integer if not.
Value numberOperand(const Lowering &lowering, const Use &use, bool wantsFloat) {
  if (!wantsFloat)
    return lowering.integer(use);
  const Type &type = scalarTypeOf(lowering, use);
  if (type.kind != Type::Kind::Scalar || !isFloat(type.element))
    throw Error(use.name, formatText("expected a float, but {} is {}", use.name, describe(type)));
  return lowering.scalar(use);
}

/// Defines the op's result from `value`, a number of type `from`.
void defineAs(Lowering &lowering, const Op &op, const Type &type, Value value, ElementType from) {
  if (type.kind != Type::Kind::Scalar)
    lowering.fail(formatText("the result of {} must be a scalar", op.name));
  lowering.defineResult(op, {&type, type.isBool
                                        ? lowering.arithmetic(Opcode::And, value, integerValue(1))
                                        : lowering.converted(value, from, type.element)});
}

void lowerConstant(Lowering &lowering, const Op &op) {
  const Attr &literal = op.get("value", 0);
  const bool isTruth = literal.text == "true" || literal.text == "false";
  const Type &type = isTruth ? boolType : op.resultType();
  if (type.kind == Type::Kind::Array) {
    llvm::StringRef elements = literal.text;
    if (!elements.consume_front("dense<") || isFloat(type.element))
      throw Error(literal.text, "a vector constant is dense<...> of integers");
    const std::vector<llvm::StringRef> numbers = Attr{{}, elements}.items();
    const Binding array = blankValue(lowering, type, lowering.resultName());
    const Registers &cells = std::get<Registers>(array.content);
    if (numbers.size() != 1 && numbers.size() != cells.size())
      throw Error(literal.text, formatText("expected 1 or {} numbers", cells.size()));
    for (size_t index = 0; index < cells.size(); ++index)
      lowering.emit(Opcode::Mov,
                    {Value::ofRegister(cells[index]),
                     constantValue(literalValue(numbers[index % numbers.size()], type))});
    lowering.defineResult(op, array);
    return;
  }
  if (type.kind != Type::Kind::Scalar)
    lowering.fail(formatText("a constant cannot be {}", describe(type)));
  lowering.defineResult(op, {&type, constantValue(literalValue(literal.text, type))});
}

/// `name` ends in `f` for floats, in `ui` for unsigned integers, and else in `i` or `si`.
void lowerBinary(Lowering &lowering, const Op &op) {
  const llvm::StringRef name = op.shortName();
  const Opcode opcode = llvm::StringSwitch<Opcode>(name)
                            .StartsWith("add", Opcode::Add)
                            .StartsWith("sub", Opcode::Sub)
                            .StartsWith("mul", Opcode::Mul)
                            .StartsWith("div", Opcode::Div)
                            .StartsWith("rem", Opcode::Rem)
                            .StartsWith("and", Opcode::And)
                            .StartsWith("or", Opcode::Or)
                            .StartsWith("xor", Opcode::Xor)
                            .StartsWith("min", Opcode::Min)
                            .StartsWith("max", Opcode::Max)
                            .Case("shli", Opcode::Shl)
                            .Case("shrui", Opcode::Shr)
                            .Default(Opcode::Sar);
  const Type &type = scalarTypeOf(lowering, op.operand(0));
  const ElementType as = name.ends_with("ui") ? unsignedTwin(type.element) : type.element;
  const Value result =
      lowering.arithmetic(opcode, numberOperand(lowering, op.operand(0), name.ends_with("f")),
                          numberOperand(lowering, op.operand(1), name.ends_with("f")), as);
  if (name == "shrui")
    lowering.roles.noteHalfTaken(lowering.scalar(op.operand(0)));
  const bool staysInRange = opcode == Opcode::And || opcode == Opcode::Or || opcode == Opcode::Xor;
  if (staysInRange)
    lowering.defineResult(op, {&type, result});
  else
    defineAs(lowering, op, type, result, as);
}

/// `maxnumf` and `minnumf`, which prefer a number to a NaN.
void lowerNumberExtreme(Lowering &lowering, const Op &op) {
  const Type &type = scalarTypeOf(lowering, op.operand(0));
  const Value left = numberOperand(lowering, op.operand(0), true);
  const Value right = numberOperand(lowering, op.operand(1), true);
  const auto unlessNan = [&](Value value, Value other) {
    const Value isNumber = lowering.compare(Comparison::Eq, value, value, type.element);
    return lowering.compute(Opcode::Sel, {isNumber, value, other});
  };
  const Value first = unlessNan(left, right);
  const Value second = unlessNan(right, left);
  const Opcode opcode = op.name == "arith.maxnumf" ? Opcode::Max : Opcode::Min;
  lowering.defineResult(op, {&type, lowering.arithmetic(opcode, first, second, type.element)});
}

/// The truncated quotient, moved by one if it was inexact on the side that the op rounds to.
void lowerRoundedDivision(Lowering &lowering, const Op &op) {
  const Type &type = scalarTypeOf(lowering, op.operand(0));
  const bool isSigned = op.name.ends_with("si");
  const bool roundsUp = op.name.starts_with("arith.ceil");
  const ElementType as = isSigned ? type.element : unsignedTwin(type.element);
  const Value left = lowering.integer(op.operand(0));
  const Value right = lowering.integer(op.operand(1));
  const Value quotient = lowering.arithmetic(Opcode::Div, left, right, as);
  const Value rest = lowering.arithmetic(Opcode::Rem, left, right, as);
  Value moves = lowering.compare(Comparison::Ne, rest, integerValue(0), as);
  if (isSigned) {
    const Value signs = lowering.arithmetic(Opcode::Xor, left, right, as);
    const Value onSide =
        lowering.compare(roundsUp ? Comparison::Ge : Comparison::Lt, signs, integerValue(0), as);
    moves = lowering.arithmetic(Opcode::And, moves, onSide);
  }
  defineAs(lowering, op, type,
           lowering.arithmetic(roundsUp ? Opcode::Add : Opcode::Sub, quotient, moves, as), as);
}

void lowerUnary(Lowering &lowering, const Op &op) {
  const Type &type = scalarTypeOf(lowering, op.operand(0));
  const Opcode opcode = op.name == "arith.negf"  ? Opcode::Neg
                        : op.name == "math.sqrt" ? Opcode::Sqrt
                                                 : Opcode::Abs;
  const Value value = numberOperand(lowering, op.operand(0), op.name != "math.absi");
  lowering.defineResult(op, {&type, lowering.compute(opcode, {value}, {typeSuffix(type.element)})});
}

/// A signed `i1` is 0 or -1.
Value signedValue(Lowering &lowering, const Use &use) {
  const Value value = lowering.scalar(use);
  return lowering.lookUp(use).type->isBool
             ? lowering.arithmetic(Opcode::Sub, integerValue(0), value)
             : value;
}

void lowerIntegerComparison(Lowering &lowering, const Op &op) {
  const size_t predicate = op.get("predicate", 0).choice("eq ne slt sle sgt sge ult ule ugt uge");
  const bool isOrdering = predicate >= 2;
  const bool isUnsignedTest = predicate >= 6;
  const Type &type = scalarTypeOf(lowering, op.operand(0));
  const auto operand = [&](size_t position) {
    const Value value = lowering.integer(op.operand(position));
    return isOrdering && !isUnsignedTest ? signedValue(lowering, op.operand(position)) : value;
  };
  const Value left = operand(0);
  const Value right = operand(1);
  const auto test = static_cast<Comparison>(isUnsignedTest ? predicate - 4 : predicate);
  const ElementType as = isUnsignedTest ? unsignedTwin(type.element) : ElementType::I64;
  lowering.defineResult(op, {&boolType, lowering.compare(test, left, right, as)});
}

void lowerFloatComparison(Lowering &lowering, const Op &op) {
  // In MLIR's order, the number of an ordered predicate is the set of outcomes that make it true.
  // One that a NaN satisfies is the negation of an ordered one.
  constexpr llvm::StringLiteral predicates =
      "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true";
  constexpr unsigned equal = 1, greater = 2, less = 4, all = 7;
  const auto predicate = static_cast<unsigned>(op.get("predicate", 0).choice(predicates));
  const bool acceptsNan = predicate > all;
  constexpr unsigned negated[] = {6, 5, 4, 3, 2, 1, 7, 0};
  const unsigned outcomes = acceptsNan ? negated[predicate - all - 1] : predicate;
  const ElementType type = scalarTypeOf(lowering, op.operand(0)).element;
  const Value left = numberOperand(lowering, op.operand(0), true);
  const Value right = numberOperand(lowering, op.operand(1), true);
  Value result = integerValue(0);
  for (const auto &[outcome, test] :
       {std::pair(equal, Comparison::Eq), std::pair(greater, Comparison::Gt),
        std::pair(less, Comparison::Lt)})
    if ((outcomes & outcome) != 0) {
      const Value holds = lowering.compare(test, left, right, type);
      result = result.reg ? lowering.arithmetic(Opcode::Or, result, holds) : holds;
    }
  if (acceptsNan)
    result = lowering.arithmetic(Opcode::Sub, integerValue(1), result);
  lowering.defineResult(op, {&boolType, result});
}

void lowerCast(Lowering &lowering, const Op &op) {
  const llvm::StringRef name = op.shortName();
  const Type &to = op.resultType();
  if (to.kind == Type::Kind::Pointer && name == "unrealized_conversion_cast") {
    lowerPointerCast(lowering, op);
    return;
  }
  const Type &from = scalarTypeOf(lowering, op.operand(0));
  Value value = lowering.scalar(op.operand(0));
  ElementType type = from.element;
  if (to.element == ElementType::I32)
    lowering.roles.noteHalfTaken(value);
  if (name == "extui" || name == "uitofp" || name == "index_castui") {
    type = unsignedTwin(type);
    value = lowering.converted(value, from.element, type);
  } else if (from.isBool && name != "unrealized_conversion_cast") {
    type = ElementType::I64;
    value = signedValue(lowering, op.operand(0));
  } else if (name == "fptoui") {
    type = unsignedTwin(to.element);
    value = lowering.converted(value, from.element, type);
  }
  defineAs(lowering, op, to, value, type);
}

void lowerScalarBitcast(Lowering &lowering, const Op &op) {
  const Type &to = op.resultType();
  const Type &from = scalarTypeOf(lowering, op.operand(0));
  if (to.kind != Type::Kind::Scalar || bitsOf(from.element) != bitsOf(to.element))
    lowering.fail("arith.bitcast needs two scalar types of one width");
  // A float constant is held as a double, and only a register has the type's own encoding.
  const Value typed =
      lowering.compute(Opcode::Mov, {lowering.scalar(op.operand(0))}, {typeSuffix(from.element)});
  lowering.defineResult(
      op, {&to, lowering.compute(Opcode::Bitcast, {typed}, {typeSuffix(to.element)})});
}

void lowerCoreQuery(Lowering &lowering, const Op &op) {
  const auto special = *findWordAs<SpecialRegister>(
      "get_block_idx get_block_num get_subblock_idx get_subblock_num", op.shortName());
  lowering.defineResult(op, {&indexType, Value::ofRegister(registerOf(special))});
}

/// Turns the conversions of a printf format into the `{}` of `print`.
std::string printFormatOf(llvm::StringRef format) {
  std::string text;
  for (format.consume_back("\n"); !format.empty(); format = format.substr(1)) {
    const llvm::StringRef letter = format.substr(1).ltrim("-+ #0123456789.lhz");
    if (format[0] == '%' && !letter.empty() && llvm::isAlpha(letter[0])) {
      text += letter.starts_with_insensitive("x") ? "{:x}" : "{}";
      format = letter;
    } else {
      text += format[0];
      format = format.substr(format.starts_with("%%") ? 1 : 0);
    }
  }
  return text;
}

void lowerPrint(Lowering &lowering, const Op &op) {
  const Attr &format = op.get("format", 0);
  if (!format.text.starts_with("\""))
    throw Error(format.text, "expected a format string");
  const std::string text = printFormatOf(unquote(format.text));
  std::vector<Operand> operands{text};
  const bool showsValues =
      llvm::StringRef(text).contains("{}") || llvm::StringRef(text).contains("{:x}");
  for (const Use &use : op.operands)
    if (const Value value = lowering.scalar(use); showsValues)
      operands.emplace_back(value);
  lowering.emit(Opcode::Print, std::move(operands));
}

constexpr Handler arithmeticTable[] = {
    {"arith.constant", lowerConstant},
    {"arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi arith.remui arith.andi "
     "arith.ori arith.xori arith.shli arith.shrsi arith.shrui arith.minsi arith.minui arith.maxsi "
     "arith.maxui arith.addf arith.subf arith.mulf arith.divf arith.remf arith.minimumf "
     "arith.maximumf",
     lowerBinary},
    {"arith.minnumf arith.maxnumf", lowerNumberExtreme},
    {"arith.ceildivsi arith.ceildivui arith.floordivsi", lowerRoundedDivision},
    {"arith.negf math.sqrt math.absf math.absi", lowerUnary},
    {"arith.cmpi", lowerIntegerComparison},
    {"arith.cmpf", lowerFloatComparison},
    {"arith.index_cast arith.index_castui arith.extsi arith.extui arith.trunci arith.extf "
     "arith.truncf arith.sitofp arith.uitofp arith.fptosi arith.fptoui "
     "builtin.unrealized_conversion_cast",
     lowerCast},
    {"arith.bitcast", lowerScalarBitcast},
    {"pto.get_block_idx pto.get_block_num pto.get_subblock_idx pto.get_subblock_num",
     lowerCoreQuery},
    {"pto.print", lowerPrint},
};

} // namespace

llvm::ArrayRef<Handler> arithmeticHandlers() { return arithmeticTable; }

} // namespace ptovm::ir
