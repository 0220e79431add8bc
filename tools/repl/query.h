// Operands and expressions that the user types, read against the machine as it stands. Whatever is
// wrong with one is a `Fault`.
#pragma once

#include "assembler/text/operand_query.h"
#include "interp/debug/subject.h"

namespace ptovm {

/// Empty if the text is not a plain register, or part of a tile or a tensor.
std::optional<Subject> findSubject(const Machine &machine, CoreId core, llvm::StringRef text);
Subject requireSubject(const Machine &machine, CoreId core, llvm::StringRef text);

/// A C expression over constants, registers and single elements: `%i % 4 == 0 && x[%i] > 2`.
class TypedExpression {
public:
  TypedExpression(const Module &module, llvm::StringRef text);
  Scalar evaluate(const Machine &machine, CoreId core) const;
  /// Refuses what no values of its operands could make right.
  void checkSyntax(const Module &module) const;

private:
  Scalar evaluateWith(const Module &module, llvm::ArrayRef<Scalar> values) const;

  struct Piece {
    std::string before;
    std::string name;
    TypedOperand operand;
  };
  std::vector<Piece> pieces_;
  std::string tail_;
};

} // namespace ptovm
