// What the Ascend C compiler knows when it places its own synchronisation: the operands that one
// pipe has used, and that no flag or barrier has yet ordered before another. It follows the order
// of issue, so it is the same under every schedule.
#pragma once

#include "interp/state/hasher.h"
#include "interp/state/pipe_op.h"

#include <vector>

namespace ptovm {

struct OperandUse {
  Buffer buffer;
  ByteRange bytes;
  bool writes = false;

  bool operator==(const OperandUse &) const = default;
};

class OpenUses {
public:
  /// Pipe `from` makes the use, and pipe `to` may have to wait for it.
  void add(Pipe from, Pipe to, OperandUse use);
  bool conflictsWith(Pipe from, Pipe to, const OperandUse &later) const;
  /// Closes what the operation orders.
  void follow(const PipeOp &op);

  void hash(Hasher &hasher) const;
  bool operator==(const OpenUses &) const = default;

private:
  struct Entry {
    Pipe from{};
    Pipe to{};
    uint8_t setsSince = 0; ///< A bit for each id between the two that was set after the use.
    OperandUse use;

    bool operator==(const Entry &) const = default;
  };

  std::vector<Entry> entries_;
};

} // namespace ptovm
