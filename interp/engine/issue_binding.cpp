// Instructions that only change what the names of views and tiles stand for.
#include "interp/engine/issue.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

ViewBinding &viewOperand(const Issue &issue) {
  return issue.core.frame.views[indexOf(std::get<ViewId>(issue.operand<TensorRef>(0).base))];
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

} // namespace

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
  if (const auto *shape = std::get_if<ValueList>(issue.instruction.find(Attribute::Shape))) {
    applyShape(issue, view, *shape);
    growToCover(issue, view);
  }
  ViewBinding &binding = viewOperand(issue);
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
  if (issue.is<TileRef>(0))
    issue.binding(0).address = clampTileAddress(issue.integer(1));
  else
    viewOperand(issue).address = GmAddress(issue.integer(1));
}

void issueTSetValid(Issue &issue) {
  const Extent valid{issue.integer(1), issue.integer(2)};
  const TileDecl &decl = issue.module.tiles[issue.operand<TileRef>(0).tile];
  const auto [rows, cols] = decl.type.shape;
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

void issueTReshape(Issue &issue) { issue.binding(0).address = issue.binding(1).address; }

void issueTSubview(Issue &issue) {
  const TileValue parent = issue.tile(1);
  const int64_t row = issue.integer(2);
  const int64_t col = issue.integer(3);
  const auto [rows, cols] = parent.type.shape;
  if (row < 0 || col < 0 || row > rows || col > cols)
    throw Fault(Code::OutOfBounds,
                formatText("element ({}, {}) is outside %{}, which is {} x {}", row, col,
                           issue.module.tiles[parent.id].name, rows, cols));
  issue.binding(0).address = parent.address == unboundAddress
                                 ? unboundAddress
                                 : clampTileAddress(parent.addressOf(row, col));
}

void issueTAlias(Issue &issue) {
  const TileBinding source = issue.binding(1);
  const Extent shape = issue.tile(0).type.shape;
  issue.binding(0) = {source.address, commonExtent(source.valid, shape)};
}

} // namespace ptovm
