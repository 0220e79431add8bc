// A vector instruction as the hardware sees it: a class, rows of repeats, and where they lie in UB.
#pragma once

#include "interp/semantics/library_call.h"

namespace ptovm {

enum class CostClass : uint8_t {
#define VECTOR_COST(id, ...) id,
#include "interp/timing/costs/vector_costs.def"
#undef VECTOR_COST
};

struct VectorShape {
  /// The blocks of an operand's first repeat.
  struct Blocks {
    int64_t address = 0;
    int64_t stride = 1; ///< In blocks.
  };

  CostClass costClass = CostClass::Unary;
  int64_t passes = 0; ///< As in cost_classes.def.
  int64_t rows = 0;
  int64_t cols = 0;
  int64_t elementBits = 32; ///< Of the widest operand.
  bool isDense = false;     ///< The rows follow each other without a gap in every operand.
  std::optional<Blocks> written;
  llvm::SmallVector<Blocks, 3> read;
};

VectorShape shapeOf(const Profile &profile, const Work &work);

/// Whether the class starts afresh in each row, however dense the tile is.
bool worksByRows(CostClass costClass);

} // namespace ptovm
