// The registers that hold one value throughout a run, as far as the text of a module says.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// For a module whose entry is bound. The address of a tensor counts as that of rank 0's.
class ConstantRegisters {
public:
  explicit ConstantRegisters(const Module &module);

  std::optional<int64_t> integerOf(const Value &value) const;

private:
  struct Known {
    bool isWritten = false;
    std::optional<Scalar> value; ///< Empty once it may vary.
  };

  std::optional<Scalar> valueOf(const Value &value) const;
  /// Empty if it may vary.
  std::optional<Scalar> resultOf(const Instruction &instruction) const;

  IdVector<RegisterId, Known> registers_;
};

} // namespace ptovm
