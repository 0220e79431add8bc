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

void execUbAccess(Execution &execution) {
  const Scalar value = execution.scalar(1);
  const Window cell{Buffer(execution.core(), Space::Vec), execution.integer(0), value.type,
                    Axis::strided(1, 1), Axis::strided(1, 1)};
  if (execution.instruction.has(Trait::Load))
    execution.setResult(0, loadElement(execution.read(cell), 0, cell.type));
  else
    storeElement(execution.write(cell), 0, value);
}

} // namespace ptovm
