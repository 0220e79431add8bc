// C's constant expressions, and the few forms in which a register may stand among them.
#pragma once

#include "assembler/text/names.h"

namespace ptovm {

class ExpressionParser : public Cursor {
public:
  ExpressionParser(llvm::StringRef text, Names &names) : Cursor(text), names_(names) {}

  Scalar parseConstant();
  int64_t parseInteger();
  /// `what` names it in the message, as in "the number of ranks".
  int64_t parseInteger(llvm::StringRef what, int64_t lowest, int64_t highest);
  /// It may use `%rank` and `%ranks`.
  Expression parseInitialValue();
  /// A constant, a register, or a register plus or minus an integer.
  Value parseValue();
  /// Like `parseValue`, but never a float. Without `registers` it is a constant.
  Value parseIndex(bool registers = true);
  /// An index that ends before any operator looser than a sum, as in `x@1 == 2`.
  Value parseRank(bool registers);

protected:
  Names &names() const { return names_; }

private:
  enum class Mode : uint8_t { Constant, Initial, Register };

  void parseWhole(Mode mode, uint8_t precedence);
  Value parseValue(Mode mode, uint8_t precedence);
  Value requireInteger(Value value, const Token &first) const;
  Scalar evaluate(const Expression &expression, const Token &first) const;
  // Each of these appends its terms, and returns whether the register is among them.
  bool parseOperation(uint8_t precedence);
  bool parseUnary();
  bool parseLocal();
  void parseCall();
  [[noreturn]] void failOnRegister(const Token &first) const;

  Names &names_;
  Mode mode_ = Mode::Constant;
  /// In `Mode::Register`, a constant 0 holds the register's place.
  Expression expression_;
  std::optional<RegisterId> register_;
  uint64_t depth_ = 0;
};

} // namespace ptovm
