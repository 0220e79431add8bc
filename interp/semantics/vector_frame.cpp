#include "interp/semantics/vector_frame.h"

#include "interp/kernels/conversion.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Allocator.h>

namespace ptovm {
namespace {

/// Emptied after each instruction. It keeps its first slab, so it seldom allocates.
auto &temporaryArena() {
  thread_local llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, size_t{1} << 20> arena;
  return arena;
}

/// The rules admit only row-major tiles and single columns.
int64_t rowPitchOf(const TileType &type) {
  return bytesOf(type.element, type.layout == Layout::ND ? type.pitch.cols : 1);
}

TileValue asRowMajor(TileValue tile, ElementType type, Extent shape, Extent pitch) {
  tile.type.element = type;
  tile.type.layout = Layout::ND;
  tile.type.shape = shape;
  tile.type.pitch = pitch;
  return tile;
}

Fault validShapeFault(const Execution &execution, const TileValue &tile, Extent expected,
                      llvm::StringRef bound) {
  return {Code::BadOperand,
          formatText("{} needs the valid shape of {} to be {}{}x{}, but it is {}x{}",
                     execution.mnemonic(), execution.nameOf(tile), bound, expected.rows,
                     expected.cols, tile.valid.rows, tile.valid.cols),
          "set it with tsetvalid, or with valid= where the tile is declared"};
}

/// The first element of a block for which `isBad` holds.
template <typename Predicate>
std::optional<Rect> findBadElement(const BlockIn &block, Extent extent, Predicate isBad) {
  for (int64_t row = 0; row < extent.rows; ++row)
    for (int64_t col = 0; col < extent.cols && (col == 0 || !block.isSplat); ++col)
      if (isBad(block.at(row, col)))
        return Rect{{1, 1}, row, col};
  return std::nullopt;
}

} // namespace

TileValue retyped(const TileValue &tile, ElementType type) {
  auto columnsIn = [&](int64_t bytes) { return bytes * 8 / bitsOf(type); };
  const TileType &old = tile.type;
  TileValue result =
      asRowMajor(tile, type, {old.shape.rows, columnsIn(bytesOf(old.element, old.shape.cols))},
                 {old.pitch.rows, columnsIn(rowPitchOf(old))});
  result.valid.cols = columnsIn(bytesOf(old.element, tile.valid.cols));
  return result;
}

TileValue flattened(const TileValue &tile) {
  const Extent row{1, tile.type.spanBytes() * 8 / bitsOf(tile.type.element)};
  TileValue result = asRowMajor(tile, tile.type.element, row, row);
  result.valid = row;
  return result;
}

TileValue asColumn(const TileValue &tile) {
  TileValue column = tile;
  column.type.layout = Layout::DN;
  column.type.shape = column.type.pitch = {tile.type.shape.cols, 1};
  column.valid = {tile.valid.cols, 1};
  column.overhangs.clear();
  return column;
}

TileValue inStorageOrder(const Execution &execution, const TileValue &tile) {
  const Extent shape = tile.type.shape;
  if (tile.type.layout == Layout::DN) {
    const Extent turned{shape.cols, shape.rows};
    TileValue rows = asRowMajor(tile, tile.type.element, turned, turned);
    rows.valid = {tile.valid.cols, tile.valid.rows};
    return rows;
  }
  if (tile.valid != shape)
    throw Fault(Code::DeviceDiffers,
                formatText("{} is boxed and only partly valid, but {} walks it as if it were "
                           "row-major",
                           execution.nameOf(tile), execution.mnemonic()),
                "make all of the tile valid");
  return flattened(tile);
}

VectorFrame::~VectorFrame() { temporaryArena().Reset(); }

void VectorFrame::requireValid(const TileValue &tile, Extent expected) const {
  if (tile.valid != expected && !execution.module.looseShapes)
    throw validShapeFault(execution, tile, expected, "");
}

void VectorFrame::requireValidAtLeast(const TileValue &tile, Extent expected) const {
  if ((tile.valid.rows < expected.rows || tile.valid.cols < expected.cols) &&
      !execution.module.looseShapes)
    throw validShapeFault(execution, tile, expected, "at least ");
}

bool VectorFrame::Area::overlaps(const Area &other) const {
  auto endOf = [](const Area &area) {
    return area.address + (area.rows - 1) * area.pitch + area.rowBytes;
  };
  auto regionOf = [](const Area &area) {
    Region region{area.address, area.rowBytes, {{area.rows, area.pitch}}};
    region.normalise();
    return region;
  };
  if (rows * rowBytes == 0 || other.rows * other.rowBytes == 0 || endOf(*this) <= other.address ||
      endOf(other) <= address)
    return false;
  return address == other.address || !regionOf(*this).firstOverlap(regionOf(other)).empty();
}

void VectorFrame::requireRoom(const TileValue &tile, Extent extent) const {
  const TileType &type = tile.type;
  if (!extent.empty() && (extent.rows > type.shape.rows || extent.cols > type.shape.cols))
    throw Fault(Code::OutOfBounds,
                formatText("{} needs room for {}x{} {} in {}, which holds {}x{}",
                           execution.mnemonic(), extent.rows, extent.cols, nameOf(type.element),
                           execution.nameOf(tile), type.shape.rows, type.shape.cols));
}

VectorFrame::Area VectorFrame::areaOf(const TileValue &tile, Extent extent) const {
  requireRoom(tile, extent);
  const TileType &type = tile.type;
  return {tile.id,          tile.address,        extent.rows, bytesOf(type.element, extent.cols),
          rowPitchOf(type), bitsOf(type.element)};
}

void VectorFrame::reportOverlap(const Area &first, const Area &second, llvm::StringRef rule) const {
  if (!execution.isObserved())
    return;
  const auto &tiles = execution.module.tiles;
  if (first.tile == second.tile && first.address == second.address)
    return execution.complain(Code::TileOverlap,
                              formatText("%{} is given twice, but {} {}", tiles[first.tile].name,
                                         execution.mnemonic(), rule),
                              "write the result to a tile with bytes of its own");
  execution.complain(Code::TileOverlap,
                     formatText("%{} overlaps %{}, but {} {}", tiles[first.tile].name,
                                tiles[second.tile].name, execution.mnemonic(), rule),
                     formatText("give %{} bytes of its own", tiles[first.tile].name));
}

void VectorFrame::declareOutput(const TileValue &tile, Extent extent) {
  const Area area = areaOf(tile, extent);
  for (const Area &output : outputs_)
    if (area.overlaps(output))
      reportOverlap(area, output, "writes both");
  outputs_.push_back(area);
}

bool VectorFrame::declareSource(const TileValue &tile, Extent extent, Aliasing aliasing) {
  const Area &area = sources_.emplace_back(areaOf(tile, extent));
  bool needsCopy = false;
  for (const Area &output : outputs_) {
    if (!area.overlaps(output))
      continue;
    const bool sameStart = area.address == output.address;
    const bool exact = sameStart && area.elementBits == output.elementBits &&
                       area.rows == output.rows && area.rowBytes == output.rowBytes &&
                       (area.rows == 1 || area.pitch == output.pitch);
    // The vendor's compiler lets an output lie behind a source, where a forward pass is safe.
    const bool trails = execution.module.looseShapes && output.address <= area.address &&
                        output.elementBits <= area.elementBits && output.rows <= area.rows &&
                        output.rowBytes <= area.rowBytes &&
                        (output.rows == 1 || output.pitch <= area.pitch);
    if (aliasing == Aliasing::Never)
      reportOverlap(output, area, "cannot work in place");
    else if (aliasing == Aliasing::ExactOnA5 && !execution.profile.isA5())
      reportOverlap(output, area, "cannot work in place on " + execution.profile.name.str());
    else if (aliasing == Aliasing::SameStart && !sameStart && !trails)
      reportOverlap(output, area, "works in place only from the same address");
    else if (aliasing != Aliasing::SameStart && !exact && !trails)
      reportOverlap(output, area, "works in place only on exactly the same elements");
    needsCopy |= !exact || aliasing == Aliasing::Never;
  }
  return needsCopy;
}

BlockIn VectorFrame::read(const TileValue &tile, Extent extent, Aliasing aliasing) {
  const bool needsCopy = declareSource(tile, extent, aliasing);
  const BlockIn block{execution.read(windowOf(tile, {extent})), rowPitchOf(tile.type),
                      tile.type.element, false, execution.leavesValues()};
  return needsCopy ? mapBlock(MapOp::Copy, temporary(block.type, extent), block) : block;
}

BlockOut VectorFrame::write(const TileValue &tile, Extent extent) {
  return {execution.write(windowOf(tile, {extent})), rowPitchOf(tile.type), tile.type.element,
          extent, execution.leavesValues()};
}

BlockOut VectorFrame::temporary(ElementType type, Extent extent) {
  const int64_t pitch = bytesOf(type, extent.cols);
  void *data = temporaryArena().Allocate(static_cast<size_t>(pitch * extent.rows), 64);
  return {static_cast<std::byte *>(data), pitch, type, extent, execution.leavesValues()};
}

BlockIn VectorFrame::constant(Scalar value) {
  std::byte *cell = temporary(value.type, {1, 1}).data;
  storeElement(cell, 0, value);
  return {cell, 0, value.type, true};
}

BlockIn VectorFrame::constant(int64_t value, ElementType type) {
  return constant(convert(Scalar::ofInteger(value), type));
}

Scalar VectorFrame::scalar(size_t position, ElementType type) const {
  const Scalar value = execution.scalar(position);
  return isFloat(value.type) ? convert(value, type) : coerce(value, type);
}

void VectorFrame::requireUsable(MapOp op, const BlockIn &b, Extent extent) const {
  // 64-bit division is done in software, which defines a result for zero.
  const bool divides =
      op == MapOp::Div || op == MapOp::FloorRemainder || op == MapOp::TruncRemainder;
  if (divides && isInteger(b.type) && bitsOf(b.type) < 64)
    if (const auto zero = findBadElement(b, extent, [](Scalar x) { return x.bits == 0; }))
      throw Fault(Code::BadOperand, formatText("{} divides by zero at element [{}, {}]",
                                               execution.mnemonic(), zero->row, zero->col));
  if ((op == MapOp::ShiftLeft || op == MapOp::ShiftRight) && !isUnsigned(b.type))
    if (const auto bad = findBadElement(b, extent, [](Scalar x) { return x.integer() < 0; }))
      throw Fault(Code::BadOperand,
                  formatText("{} has the negative shift count {} at element [{}, {}]",
                             execution.mnemonic(), b.at(bad->row, bad->col).integer(), bad->row,
                             bad->col));
}

BlockOut VectorFrame::map(MapOp op, const BlockOut &out, const BlockIn &a, const BlockIn &b,
                          const BlockIn &c) const {
  requireUsable(op, b, out.extent);
  return mapBlock(op, out, a, b, c);
}

BlockIn VectorFrame::as(ElementType type, const BlockIn &in, Extent extent) {
  if (in.type == type)
    return in;
  if (in.isSplat && in.pitch == 0)
    return constant(convert(in.at(0, 0), type));
  return convertBlock(temporary(type, extent), in);
}

} // namespace ptovm
