// The order that one core's unit flags give: each user of a block of L0C follows the one before.
#pragma once

#include "interp/check/order/core_order.h"
#include "interp/check/report/findings.h"

namespace ptovm {

class UnitFlagOrder {
public:
  /// Orders a flagged instruction after the earlier users of its blocks, and becomes the last.
  void take(const Machine &machine, Findings &findings, const PipeOp &op, QueuedOp &queued);
  void clear(const Machine &machine, Findings &findings, const PipeOp &op, const QueuedOp &queued);
  /// Reports the blocks that are full since before launch number `launch`.
  void reportLeftovers(const Machine &machine, Findings &findings, size_t launch) const;
  void describe(Canon &canon) const;

private:
  struct Step {
    Stamp stamp;
    CodeIndex instruction{};
    size_t launch = 0;
  };
  /// Blocks with the same last user.
  struct Group {
    UnitBlocks blocks;
    Clock clock;
    std::optional<Step> filledBy;
  };

  static void reportRace(const Machine &machine, Findings &findings, const Step &fill,
                         const Step &clear, bool isClearFirst);

  std::vector<Group> groups_;
  std::optional<Step> lastClear_;
};

} // namespace ptovm
