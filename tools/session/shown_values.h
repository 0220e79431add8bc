// The parts of GM that `--show` names.
#pragma once

#include "interp/engine/program.h"

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

struct ShownOperand {
  std::string text; ///< As typed.
  TensorRef operand;
};

struct ShownValues {
  std::string operand; ///< As typed.
  std::vector<Scalar> values;
};

/// Throws a `Fault` for text that names nothing, or too much to print.
TensorRef parseShown(const Program &program, llvm::StringRef text);

/// Such as `out[0:2] = {1, 2}`, with no line end.
void printShown(llvm::raw_ostream &out, const ShownValues &shown,
                llvm::function_ref<std::string(Scalar)> spell);
/// A line for each.
void printShown(llvm::raw_ostream &out, llvm::ArrayRef<ShownValues> all);

} // namespace ptovm
