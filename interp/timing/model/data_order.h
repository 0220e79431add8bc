// Under `--sync auto`, work waits only for the earlier work that touches its bytes.
#pragma once

#include "interp/semantics/footprint.h"
#include "interp/state/pipe_op.h"

namespace ptovm {

class DataUse {
public:
  DataUse() = default;
  /// A transfer goes by its footprint. Other work takes its tiles whole, as a compiler would.
  DataUse(CoreId core, const PipeOp &op, const Footprint &footprint);
  /// Of the scalar unit's access to GM.
  DataUse(GmAddress address, ElementType type, bool writes);

  /// Whether the two touch a byte that one of them writes, other than both atomically.
  bool conflictsWith(const DataUse &other) const;

private:
  struct Part {
    Buffer buffer;
    Region region;
    bool isWritten = false;
    bool isAtomic = false;
  };

  std::vector<Part> parts_;
};

} // namespace ptovm
