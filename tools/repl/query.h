// Operands and expressions that the user types, read against the machine as it stands. Whatever is
// wrong with one is a `Fault`.
#pragma once

#include "assembler/text/operand_query.h"
#include "interp/debug/subject.h"

namespace ptovm {

/// Empty if the text is not a plain register, or part of a tile or a tensor.
std::optional<Subject> findSubject(const Machine &machine, CoreId core, llvm::StringRef text);
Subject requireSubject(const Machine &machine, CoreId core, llvm::StringRef text);
/// Of a subject in GM, as NumPy would give it: a single index leaves no dimension.
std::vector<int64_t> shapeOfTensor(const Machine &machine, CoreId core, llvm::StringRef text);

/// A C expression over constants, registers and single elements: `%i % 4 == 0 && x[%i] > 2`.
/// `isnan`, `isinf` and `isfinite` take such an expression, or all the elements of an operand.
class TypedExpression {
public:
  TypedExpression(const Module &module, llvm::StringRef text, unsigned depth = 0);
  Scalar evaluate(const Machine &machine, CoreId core) const;
  /// Refuses what no values of its operands could make right.
  void checkSyntax(const Module &module) const;

private:
  struct Piece {
    std::string before;
    std::string name;
    TypedOperand operand;
    /// Of a test such as `isnan`, which is then the `name`, and has no `operand`.
    std::shared_ptr<const TypedExpression> argument;
  };

  Scalar evaluateWith(const Module &module, llvm::ArrayRef<Scalar> values) const;
  /// An expression that is only an operand has all the values of that.
  bool hasValue(const Machine &machine, CoreId core, llvm::function_ref<bool(Scalar)> test) const;

  std::vector<Piece> pieces_;
  std::string tail_;
};

} // namespace ptovm
