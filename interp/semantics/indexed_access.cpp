#include "interp/semantics/indexed_access.h"

#include "interp/state/fault.h"
#include "isa/table/device_rules.h"

namespace ptovm {
namespace {

[[noreturn]] void stopAtBreach(DeviceRule rule, std::string message, std::string help) {
  throw Fault(*infoOf(rule).verdict, std::move(message), std::move(help));
}

Dimension rowsOfLastMatrix(const TensorValue &tensor) {
  return tensor.dimensions.size() < 2 ? Dimension{} : tensor.dimensions.end()[-2];
}

} // namespace

IndexedAccess::IndexedAccess(const Module &module, const Instruction &instruction,
                             llvm::ArrayRef<OperandValue> operands)
    : isGather(instruction.opcode == Opcode::MGather),
      byRows(instruction.word<Attribute::Coalesce>() != Coalescing::Element),
      tile(std::get<TileValue>(operands[isGather ? 0 : 1])),
      tensor(std::get<TensorValue>(operands[isGather ? 1 : 0])), table(windowOf(tensor)),
      module_(module), instruction_(instruction), indices_(operands[2]),
      policy_(instruction.word<Attribute::BadIndex>().value_or(BadIndexPolicy::Undefined)) {
  if (byRows && count() > 0 && tile.valid.cols > table.cols.count)
    throw Fault(Code::OutOfBounds,
                formatText("the tile has {} valid columns, but the table's rows have only {}",
                           tile.valid.cols, table.cols.count));
}

Rect IndexedAccess::piece(int64_t number) const {
  return {pieceExtent(), number / piecesInRow(), number % piecesInRow()};
}

Window IndexedAccess::indices() const {
  const Extent inRow = byRows ? Extent{1, tile.valid.rows} : tile.valid;
  if (const auto *inGm = std::get_if<TensorValue>(&indices_)) {
    const Window all = windowOf(*inGm);
    return all.rows.count >= inRow.rows && all.cols.count >= inRow.cols ? all.slice({inRow})
                                                                        : windowOf(*inGm, inRow);
  }
  const auto &given = std::get<TileValue>(indices_);
  const bool isColumn = byRows && given.type.layout == Layout::DN;
  const Extent needed = isColumn ? Extent{tile.valid.rows, 1} : inRow;
  // The library never looks at the valid region of the indices, and PTO IR relies on that.
  const Extent held = module_.looseShapes ? given.type.shape : given.valid;
  if (held.rows < needed.rows || held.cols < needed.cols ||
      (byRows && (isColumn ? given.valid.cols : given.valid.rows) > 1))
    throw Fault(Code::BadOperand,
                formatText("{} needs {} x {} valid indices, but %{} has {} x {}",
                           infoOf(instruction_.opcode).mnemonic, needed.rows, needed.cols,
                           module_.tiles[given.id].name, given.valid.rows, given.valid.cols),
                byRows ? "write .elem for one index to each element" : "");
  return windowOf(given, {needed});
}

std::optional<Rect> IndexedAccess::placeOf(uint32_t index) const {
  const int64_t placesInRow = byRows ? 1 : table.cols.count;
  const int64_t places = table.rows.count * placesInRow;
  int64_t chosen = index;
  if (chosen >= places) {
    if (policy_ == BadIndexPolicy::Zero || policy_ == BadIndexPolicy::Skip)
      return std::nullopt;
    if (places == 0 || policy_ == BadIndexPolicy::Undefined)
      throw Fault(Code::OutOfBounds,
                  formatText("index {} is outside the table's {} {}", index, places,
                             byRows ? "rows" : "elements"),
                  "indices are unsigned; oob= says what to do with one that is too large");
    chosen = policy_ == BadIndexPolicy::Clamp ? places - 1 : chosen % places;
  }
  const Rect place{pieceExtent(), chosen / placesInRow, chosen % placesInRow};
  if (isBoxed(tensor.layout))
    return place;
  if (byRows && module_.profile().isA5() && tile.type.space == Space::Vec)
    requireInLastMatrix(chosen);
  else
    requireSamePlaceOnCard(chosen, place);
  return place;
}

void IndexedAccess::requireSamePlaceOnCard(int64_t index, Rect place) const {
  const int64_t last = place.extent.cols - 1;
  const int64_t meant = table.offset(place.row, place.col + last) - table.offset(0, 0);
  const int64_t taken = byRows ? index * rowsOfLastMatrix(tensor).stride + last : index;
  if (meant != taken)
    stopAtBreach(DeviceRule::IndexedStrides,
                 formatText("index {} {} element {} from the table's start, but a card would take "
                            "element {}",
                            index, byRows ? "names a row that ends at" : "names", meant, taken),
                 byRows ? "give the table one stride between all rows, and none inside a row"
                        : "view the table without gaps, and count the gaps into the indices");
}

void IndexedAccess::requireInLastMatrix(int64_t index) const {
  const bool looksForLastWriter =
      !isGather && !instruction_.has(Attribute::Combine) &&
      instruction_.word<Attribute::Conflict>() != ConflictPolicy::Default;
  if (const int64_t rows = rowsOfLastMatrix(tensor).extent;
      index >= rows && (policy_ != BadIndexPolicy::Undefined || looksForLastWriter))
    stopAtBreach(DeviceRule::IndexedRowCount,
                 formatText("a card takes the table to have {} rows, and would not reach row {}",
                            rows, index),
                 "view the table with two dimensions");
}

bool IndexedAccess::clearsTile() const {
  return byRows && policy_ == BadIndexPolicy::Zero && isBoxed(tile.type.layout);
}

} // namespace ptovm
