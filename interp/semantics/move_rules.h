// The device rules of tmov, textract and tinsert.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// A part of one tile on its way to a place of the same extent in another.
struct TileMove {
  const TileValue &to;
  Rect place;
  const TileValue &from;
  Rect part;
};

/// Complains where a card would move other elements, or put them elsewhere.
void checkTileMove(Execution &execution, const TileMove &move);

} // namespace ptovm
