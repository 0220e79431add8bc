// The scalar unit's access to single elements of a tile.
#include "interp/semantics/execution.h"

namespace ptovm {
namespace {

Window windowOfCell(const TileValue &tile) { return windowOf(tile, {{1, 1}, tile.row, tile.col}); }

} // namespace

void execTGetVal(Execution &execution) {
  const Window cell = windowOfCell(execution.tile(1));
  execution.setResult(0, loadElement(execution.read(cell), cell.offset(0, 0), cell.type));
}

void execTSetVal(Execution &execution) {
  const Window cell = windowOfCell(execution.tile(0));
  storeElement(execution.write(cell), cell.offset(0, 0), coerce(execution.scalar(1), cell.type));
}

} // namespace ptovm
