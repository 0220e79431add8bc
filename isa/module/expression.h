// A constant expression that may still depend on the rank, as a tensor's initial value does.
#pragma once

#include "isa/numeric/scalar.h"
#include "isa/support/ids.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace ptovm {

/// C's operators. Bytecode stores these numbers.
enum class Operator : uint8_t {
  Constant,
  Rank,
  Ranks,
  Negate,
  Not,
  Complement,
  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  BitAnd,
  BitXor,
  BitOr,
  And,
  Or,
  Select,
};

struct OperatorInfo {
  Operator op;
  llvm::StringLiteral spelling;
  uint8_t operands;
  uint8_t precedence; ///< Higher binds tighter.
};

/// In the order of `Operator`.
llvm::ArrayRef<OperatorInfo> allOperators();
inline const OperatorInfo &infoOf(Operator op) { return allOperators()[indexOf(op)]; }

struct Expression {
  struct Term {
    Operator op = Operator::Constant;
    Scalar constant; ///< `I64` or `F64`.

    bool operator==(const Term &) const = default;
  };
  std::vector<Term> postfix;

  /// Whether every operator is known and has its operands, as `evaluate` needs.
  bool isWellFormed() const;
  /// Fails on a division by zero, a bad shift, or a bit operation on a float.
  llvm::Expected<Scalar> evaluate(RankId rank, uint32_t ranks) const;
  bool operator==(const Expression &) const = default;
};

} // namespace ptovm
