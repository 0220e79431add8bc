// Which cross-core flags the program may set on several pipes, or wait for on several. Their sets
// and waits pair in no fixed order.
#pragma once

#include "interp/state/pipe_op.h"
#include "isa/module/module.h"

namespace ptovm {

class CrossRivals {
public:
  explicit CrossRivals(const Module &module);

  /// Whether `op` is a `set_cross_core` or a `wait_cross_core` that another pipe may do as well.
  bool contest(const PipeOp &op) const;

private:
  /// An operand that is a register may have any value.
  struct Use {
    PipeOp::Kind kind{};
    Pipe pipe{};
    std::optional<uint64_t> mode;
    std::optional<uint64_t> id;

    bool operator==(const Use &) const = default;
  };

  static std::optional<Use> useOf(const Module &module, const Instruction &instruction);

  std::vector<Use> uses_;
};

} // namespace ptovm
