// The widths of the fields in which a DMA is told its runs.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// The runs of one DMA, as they lie in GM. In bytes.
struct DmaRuns {
  int64_t count = 0;
  int64_t length = 0;
  int64_t pitch = 0;
};

/// For a transfer that keeps the layout.
void checkPlainRuns(Execution &execution, Space space, DmaRuns runs);

/// For a load that cuts its runs into boxes.
void checkBoxingRuns(Execution &execution, ElementType type, DmaRuns runs);

/// For `load_bursts`, `store_bursts` and `move_bursts`.
void checkBurstFields(Execution &execution);

} // namespace ptovm
