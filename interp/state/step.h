// The primitive steps of the scalar unit. An instruction that can wait, or that stands for a
// sequence as `tput` does, leaves these in its core, and they are taken one at a time.
#pragma once

#include "interp/state/pipe_op.h"

namespace ptovm {

struct Step {
  enum class Kind : uint8_t {
    Enqueue,     ///< Put `op` on its pipe.
    DrainPipes,  ///< `pipe_barrier all`.
    Fence,       ///< `dsb` on `domain`.
    CleanLine,   ///< `dcci` of `address`.
    CleanAll,    ///< `dcci.entire`.
    CachedStore, ///< Of `value` at `address`, as is the next.
    PostAddend,
    Poll, ///< `dcci` and load the i32 at `address` into `Sequence::polled`.
    BypassPoll,
  };

  Kind kind = Kind::Enqueue;
  bool inner = false;
  FenceDomain domain{};
  GmAddress address;
  Scalar value;
  PipeOp op;
};

/// How far a core is through its current instruction.
struct Sequence {
  std::vector<Step> steps; ///< Those still to take, the next one last.
  bool started = false;
  /// Whether to run the instruction again, for more steps, when these are taken.
  bool continues = false;
  /// The instruction's own count of its progress, such as the next chunk. It starts at 0.
  int64_t cursor = 0;
  int64_t polled = 0;
  int64_t target = 0; ///< A value that the instruction keeps between rounds.
};

} // namespace ptovm
