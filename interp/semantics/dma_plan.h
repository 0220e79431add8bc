// Which elements a tload or a tstore pairs up, as the vendor's library tells the DMA.
#pragma once

#include "interp/semantics/execution.h"

namespace ptovm {

/// The part of the tensor that is moved. It pairs with as much of the tile, from its first element,
/// which need not be the valid region. Reports where a card would do something else than the
/// operands say.
Window planDma(Execution &execution, const TileValue &tile, const TensorValue &tensor);

} // namespace ptovm
