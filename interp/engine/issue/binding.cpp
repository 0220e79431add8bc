// Instructions that only change what the names of views and tiles stand for.
#include "interp/engine/issue/binding.h"

#include "interp/state/parent_bounds.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

size_t viewIndex(const Issue &issue, size_t position) {
  return indexOf(std::get<ViewId>(issue.operand<TensorRef>(position).base));
}

/// Without `strides=` the view is dense, in the order of its layout.
void applyShape(const Issue &issue, TensorValue &view, const ValueList &shape) {
  const auto *strides = std::get_if<ValueList>(issue.instruction.find(Attribute::Strides));
  view.dimensions.clear();
  for (size_t axis = 0; axis < shape.size(); ++axis)
    view.dimensions.push_back({issue.operands.integer(shape[axis]),
                               strides ? issue.operands.integer((*strides)[axis]) : 0});
  requireSaneDimensions(view.dimensions);
  if (strides)
    return;
  const bool swapsLastTwo = view.layout == Layout::DN && shape.size() > 1;
  int64_t stride = 1;
  for (size_t step = 0; step < shape.size(); ++step) {
    Dimension &dimension =
        view.dimensions[shape.size() - 1 - (swapsLastTwo && step < 2 ? 1 - step : step)];
    dimension.stride = stride;
    stride *= std::max<int64_t>(dimension.extent, 1);
  }
}

/// A pointer parameter without a file is as long as its views.
void growToCover(const Issue &issue, const TensorValue &view) {
  if (view.elementCount() == 0)
    return;
  int64_t last = 0;
  for (const auto [extent, stride] : view.dimensions)
    last += std::max<int64_t>(0, (extent - 1) * stride);
  issue.transition.globalMemory().cover(Buffer(view.address),
                                        {0, view.address.offset() + bytesOf(view.type, last + 1)});
}

/// A view with a shape of its own can be held only to the bytes of the view that it is made from.
/// One that was only ever given an address has no extents to hold it to.
void holdToBytesOfBase(const Issue &issue, TensorValue &view) {
  const TensorValue parent = issue.operands.tensor({issue.operand<TensorRef>(1).base});
  if (llvm::all_of(parent.dimensions, [](Dimension each) { return each == Dimension{}; }))
    return growToCover(issue, view);
  const ByteRange allowed = bytesInsideParents(parent);
  const ByteRange own = bytesInsideParents(view);
  if (!own.empty() && (own.begin < allowed.begin || own.end > allowed.end))
    view.overhangs.push_back(Overhang::ofBytes(viewIndex(issue, 1), allowed));
}

/// Whether equal rows and columns lie at equal offsets in both.
bool isAddressedAlike(const TileType &a, const TileType &b) {
  const auto steps = [](const TileType &type) {
    const auto [rows, cols] = type.matrixLayout();
    return std::array{rows.box, rows.boxStride, rows.stride, cols.box, cols.boxStride, cols.stride};
  };
  return bitsOf(a.element) == bitsOf(b.element) && steps(a) == steps(b);
}

/// What a tile of type `window` overhangs when it starts at an element of `parent`.
Overhangs overhangsOfWindow(const TileType &window, const TileValue &parent, int64_t row,
                            int64_t col) {
  Overhangs overhangs = parent.overhangs;
  if (isAddressedAlike(window, parent.type)) {
    cutDimension(overhangs, indexOf(parent.id), 0, parent.type.shape.rows, row, window.shape.rows);
    cutDimension(overhangs, indexOf(parent.id), 1, parent.type.shape.cols, col, window.shape.cols);
    return overhangs;
  }
  // With a pitch of its own it shares only bytes with its parent, and no rows or columns.
  llvm::erase_if(overhangs, std::not_fn(&Overhang::isInBytes));
  if (overhangs.empty() && parent.addressOf(row, col) + window.spanBytes() > parent.span().end)
    overhangs.push_back(Overhang::ofBytes(indexOf(parent.id), parent.span()));
  return overhangs;
}

/// What another name for the bytes of `source` overhangs.
Overhangs overhangsOfAlias(const TileType &alias, const TileValue &source) {
  Overhangs overhangs = source.overhangs;
  if (overhangs.empty() ||
      (alias.shape == source.type.shape && isAddressedAlike(alias, source.type)))
    return overhangs;
  llvm::erase_if(overhangs, std::not_fn(&Overhang::isInBytes));
  return overhangs;
}

/// The rows of an accumulator's boxes are contiguous, so it may have any number of them.
void giveShape(const Issue &issue, Extent shape) {
  constexpr Extent largest{UINT16_MAX, int64_t{1} << 34};
  const TileDecl &decl = issue.module.tiles[issue.operand<TileRef>(0).tile];
  const TileType &type = decl.type;
  Extent unit = type.box();
  if (type.space == Space::Acc && type.layout == Layout::NZ)
    unit.rows = 1;
  if (!isBoxed(type.layout) && shape.rows > 1)
    (type.layout == Layout::ND ? unit.cols : unit.rows) = 256 / bitsOf(type.element);
  if (shape.rows < 1 || shape.cols < 0 || shape.rows > largest.rows || shape.cols > largest.cols ||
      shape.rows % unit.rows != 0 || shape.cols % unit.cols != 0)
    throw Fault(Code::BadOperand,
                formatText("%{} cannot take the shape {} x {}", decl.name, shape.rows, shape.cols),
                formatText("it needs 1 to {} rows, and whole parts of {} x {}", largest.rows,
                           unit.rows, unit.cols));
  TileBinding &binding = issue.binding(0);
  binding.shape = binding.valid = shape;
}

} // namespace

void bindTile(const Issue &issue, size_t position, int64_t address,
              llvm::ArrayRef<Overhang> overhangs) {
  const size_t index = issue.operands.bindingIndex(issue.operand<TileRef>(position));
  issue.core.frame.tiles[index].address = address;
  issue.core.frame.tileOverhangs.assign(index, overhangs);
}

void bindView(const Issue &issue, size_t position, GmAddress address,
              llvm::ArrayRef<Overhang> overhangs) {
  const size_t index = viewIndex(issue, position);
  issue.core.frame.views[index].address = address;
  issue.core.frame.viewOverhangs.assign(index, overhangs);
}

void issueAddr(Issue &issue) {
  issue.setResult(0, Scalar::ofInteger(issue.is<TileRef>(1) ? issue.binding(1).address
                                                            : issue.address(1).raw()));
}

void issueView(Issue &issue) {
  const ViewDecl &decl = issue.module.views[std::get<ViewId>(issue.operand<TensorRef>(0).base)];
  const TensorRef &base = issue.operand<TensorRef>(1);
  // PTO IR cuts windows that reach beyond their view, and relies on valid regions to stay inside.
  const auto bounds = std::holds_alternative<GlobalId>(base.base)
                          ? OperandReader::Bounds::Checked
                          : OperandReader::Bounds::Unchecked;
  TensorValue view = issue.operands.tensor(base, decl.type, bounds);
  view.type = decl.type;
  view.layout = decl.layout;
  const int64_t offset = issue.option(Attribute::Offset).value_or(0);
  if (offset < -maxTensorBytes || offset > maxTensorBytes / bytesOf(decl.type))
    throw Fault(Code::OutOfBounds, formatText("offset {} lies beyond any tensor", offset));
  view.advance(offset);
  const auto *shape = std::get_if<ValueList>(issue.instruction.find(Attribute::Shape));
  if (shape || offset != 0)
    view.overhangs.clear();
  if (shape) {
    applyShape(issue, view, *shape);
    if (std::holds_alternative<ViewId>(base.base))
      holdToBytesOfBase(issue, view);
    else
      growToCover(issue, view);
  }
  bindView(issue, 0, view.address, view.overhangs);
  ViewBinding &binding = issue.core.frame.views[viewIndex(issue, 0)];
  binding = {view.address, view.startsAtOddNibble ? 1 : 0};
  llvm::copy(view.dimensions, binding.dimensions.begin());
}

void issueViewDim(Issue &issue) {
  const TensorValue view = issue.tensor(2);
  const auto axis = static_cast<size_t>(issue.integer(3));
  if (axis >= view.dimensions.size())
    throw Fault(Code::BadOperand, formatText("the operand has {} dimensions, and no axis {}",
                                             view.dimensions.size(), issue.integer(3)));
  issue.setResult(0, Scalar::ofInteger(view.dimensions[axis].extent));
  issue.setResult(1, Scalar::ofInteger(view.dimensions[axis].stride));
}

void issueTAssign(Issue &issue) {
  const int64_t address = issue.integer(1);
  // A C++ tile holds `unboundAddress` until its TASSIGN.
  if (issue.is<TileRef>(0))
    bindTile(issue, 0, address == unboundAddress ? address : clampTileAddress(address));
  else
    bindView(issue, 0, GmAddress(address));
  if (issue.has(2))
    giveShape(issue, {issue.integer(2), issue.integer(3)});
}

void issueTSetValid(Issue &issue) {
  Extent valid{issue.integer(1), issue.integer(2)};
  const TileDecl &decl = issue.module.tiles[issue.operand<TileRef>(0).tile];
  const Extent given = issue.binding(0).shape;
  const auto [rows, cols] = given.rows != 0 ? given : decl.type.shape;
  // A region without elements fits anywhere.
  if (issue.module.looseShapes && valid.empty())
    valid = commonExtent(valid, {rows, cols});
  if (valid.rows < 0 || valid.cols < 0 || valid.rows > rows || valid.cols > cols)
    throw Fault(Code::BadOperand,
                formatText("a valid region of {} x {} does not fit %{}, which is {} x {}",
                           valid.rows, valid.cols, decl.name, rows, cols));
  issue.binding(0).valid = valid;
}

void issueTGetValid(Issue &issue) {
  const Extent valid = issue.binding(2).valid;
  issue.setResult(0, Scalar::ofInteger(valid.rows));
  issue.setResult(1, Scalar::ofInteger(valid.cols));
}

void issueTReshape(Issue &issue) {
  const TileValue source = issue.tile(1);
  bindTile(issue, 0, source.address, overhangsOfAlias(issue.tile(0).type, source));
}

void issueTSubview(Issue &issue) {
  const TileValue parent = issue.tile(1);
  const int64_t row = issue.integer(2);
  const int64_t col = issue.integer(3);
  const auto [rows, cols] = parent.type.shape;
  if (row < 0 || col < 0 || row > rows || col > cols)
    throw Fault(Code::OutOfBounds,
                formatText("element ({}, {}) is outside %{}, which is {} x {}", row, col,
                           issue.module.tiles[parent.id].name, rows, cols));
  if (parent.address == unboundAddress)
    return bindTile(issue, 0, unboundAddress);
  bindTile(issue, 0, clampTileAddress(parent.addressOf(row, col)),
           overhangsOfWindow(issue.tile(0).type, parent, row, col));
}

void issueTAlias(Issue &issue) {
  issueTReshape(issue);
  issue.binding(0).valid = commonExtent(issue.binding(1).valid, issue.tile(0).type.shape);
}

} // namespace ptovm
