// The tensors that an operand may lie in, as far as the text of a module says, in whatever order it
// runs. A pointer that is loaded from GM or UB leads to none.
#pragma once

#include "interp/run/constant_registers.h"
#include "isa/analysis/dataflow.h"

#include <map>
#include <set>

namespace ptovm {

class TensorReach {
public:
  using Tensors = std::set<GlobalId>;

  /// For a module whose entry is bound. Both must outlive it.
  TensorReach(const Module &module, const ConstantRegisters &constants);

  Tensors of(const TensorRef &operand) const;

  struct Uses {
    Tensors read;
    Tensors written;
  };
  /// By any instruction.
  Uses uses() const;

private:
  /// The pointers that the instruction's results may be, or that it may store.
  Tensors carriedBy(const Instruction &instruction) const;
  std::optional<int64_t> addressOf(const Instruction &access) const;

  const Module &module_;
  const ConstantRegisters &constants_;
  IdVector<FlowVariable, Tensors> variables_;
  /// The pointers that have been stored, by their address. The empty one stands for any.
  std::map<std::optional<int64_t>, Tensors> stored_;
};

} // namespace ptovm
