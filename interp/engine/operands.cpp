#include "interp/engine/operands.h"

#include "interp/state/fault.h"
#include "interp/state/parent_bounds.h"
#include "isa/module/operands.h"
#include "isa/support/overloaded.h"

#include <llvm/ADT/STLExtras.h>

namespace ptovm {
namespace {

/// More elements than any tensor has.
constexpr int64_t elementLimit = 2 * maxTensorBytes;

bool isWithinLimit(int64_t count, int64_t stride) {
  int64_t reach = 0;
  return !llvm::MulOverflow(count, stride, reach) && reach >= -elementLimit &&
         reach <= elementLimit;
}

int64_t wrappingDifference(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}

/// Only an operand that a user asks about can be.
bool isInUserShape(const Global &global, const TensorRef &tensor) {
  return tensor.subscripts.size() > global.shape.size();
}

/// Says where each overhang's dimension stands in the tensor's row-major order.
void locateOverhangs(TensorValue &tensor) {
  if (!tensor.overhangs.empty() && tensor.elementCount() == 0)
    tensor.overhangs.clear();
  for (Overhang &overhang : tensor.overhangs)
    if (!overhang.isInBytes())
      overhang.inner = tensor.elementsPerIndex(static_cast<size_t>(overhang.dimension));
}

} // namespace

void requireSaneDimensions(llvm::ArrayRef<Dimension> dimensions) {
  int64_t count = 1;
  for (const auto [extent, stride] : dimensions) {
    if (extent < 0)
      throw Fault(Code::BadOperand, formatText("an extent is negative: {}", extent));
    if (!isWithinLimit(std::max<int64_t>(extent, 1), stride) || !isWithinLimit(count, extent))
      throw Fault(Code::OutOfBounds,
                  formatText("extent {} with stride {} reaches beyond any tensor", extent, stride));
    count *= std::max<int64_t>(extent, 1);
  }
}

void requireZeroOrOne(llvm::StringRef what, int64_t value) {
  if (value != 0 && value != 1)
    throw Fault(Code::BadOperand, formatText("{} is 0 or 1, not {}", what, value));
}

size_t OperandReader::bindingIndex(const TileRef &tile) const {
  const TileDecl &decl = module_.tiles[tile.tile];
  const int64_t slot = tile.slot ? integer(*tile.slot) : 0;
  if (slot < 0 || slot >= decl.count)
    throw Fault(Code::OutOfBounds,
                formatText("%{} has no slot {}: its count is {}", decl.name, slot, decl.count));
  return program_.firstBindingOf(tile.tile) + static_cast<size_t>(slot);
}

TileValue OperandReader::tile(const TileRef &tile) const {
  const TileDecl &decl = module_.tiles[tile.tile];
  const size_t index = bindingIndex(tile);
  const TileBinding &binding = core_.frame.tiles[index];
  TileValue value{tile.tile, decl.type, core_.id, binding.address, binding.valid};
  value.overhangs = core_.frame.tileOverhangs.of(index);
  if (binding.shape.rows != 0) {
    value.type.shape = value.type.pitch = binding.shape;
    value.isShaped = true;
  }
  if (!tile.cell)
    return value;
  value.row = integer((*tile.cell)[0]);
  value.col = integer((*tile.cell)[1]);
  const auto [rows, cols] = value.type.shape;
  if (value.row < 0 || value.row >= rows || value.col < 0 || value.col >= cols)
    throw Fault(Code::OutOfBounds, formatText("%{}[{}, {}] is outside the tile, which is {} x {}",
                                              decl.name, value.row, value.col, rows, cols));
  return value;
}

GmAddress OperandReader::onNamedRank(GmAddress address, const TensorRef &tensor) const {
  if (!tensor.rank)
    return address;
  const int64_t rank = integer(*tensor.rank);
  if (rank < 0 || rank >= module_.ranks)
    throw Fault(Code::OutOfBounds, formatText("{}@{} names no rank: there are {}",
                                              nameOfBase(module_, tensor), rank, module_.ranks));
  return memory_.holds(Buffer(address)) ? address.onRank(static_cast<RankId>(rank)) : address;
}

TensorValue OperandReader::whole(const TensorRef &tensor, ElementType pointerType) const {
  TensorValue value;
  if (const auto *id = std::get_if<GlobalId>(&tensor.base)) {
    const Global &global = module_.globals[*id];
    value.address = GmAddress(core_.rank, *id, 0);
    value.type = global.type;
    const std::vector<int64_t> &shape =
        isInUserShape(global, tensor) ? global.userShape : global.shape;
    value.dimensions.resize(shape.size());
    int64_t stride = 1;
    for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
      value.dimensions[axis] = {shape[axis], stride};
    if (global.growable && !isInUserShape(global, tensor))
      value.dimensions[0].extent = memory_.sizeOf(Buffer(value.address)) * 8 / bitsOf(global.type);
  } else if (const auto *view = std::get_if<ViewId>(&tensor.base)) {
    const ViewDecl &decl = module_.views[*view];
    const ViewBinding &binding = core_.frame.views[indexOf(*view)];
    if (binding == ViewBinding{})
      throw Fault(Code::BadOperand,
                  nameOfBase(module_, tensor) + " is used before a view instruction defines it");
    value = {binding.address, decl.type, decl.layout};
    value.dimensions.append(binding.dimensions.begin(),
                            binding.dimensions.begin() + decl.dimensions);
    value.startsAtOddNibble = binding.startsAtOddNibble != 0;
    value.overhangs = core_.frame.viewOverhangs.of(indexOf(*view));
  } else {
    value = {GmAddress(integer(std::get<Pointer>(tensor.base).address)), pointerType};
  }
  value.address = onNamedRank(value.address, tensor);
  return value;
}

TensorValue OperandReader::tensor(const TensorRef &tensor, ElementType pointerType,
                                  Bounds bounds) const {
  TensorValue value = whole(tensor, pointerType);
  if (const auto *id = std::get_if<GlobalId>(&tensor.base);
      id && module_.globals[*id].growable && !isInUserShape(module_.globals[*id], tensor))
    bounds = Bounds::Unchecked;
  for (size_t axis = 0; axis < tensor.subscripts.size(); ++axis) {
    const Subscript &subscript = tensor.subscripts[axis];
    Dimension &dimension = value.dimensions[axis];
    const int64_t start = integer(subscript.start);
    int64_t length = 1;
    if (subscript.kind == Subscript::Kind::Length)
      length = integer(subscript.bound);
    else if (subscript.kind == Subscript::Kind::Until)
      length = wrappingDifference(integer(subscript.bound), start);
    else if (subscript.kind == Subscript::Kind::Rest)
      length = wrappingDifference(dimension.extent, start);

    const bool inside = start >= 0 && length >= 0 && start <= dimension.extent - length;
    if (!inside && (bounds == Bounds::Checked || !isWithinLimit(start, dimension.stride)))
      throw Fault(Code::OutOfBounds,
                  formatText("{} is outside dimension {} of {}, whose extent is {}",
                             subscript.kind == Subscript::Kind::Index
                                 ? formatText("index {}", start)
                                 : formatText("slice {}:+{}", start, length),
                             axis, nameOfBase(module_, tensor), dimension.extent));
    if (const auto *view = std::get_if<ViewId>(&tensor.base))
      cutDimension(value.overhangs, indexOf(*view), axis, dimension.extent, start, length);
    value.advance(start * dimension.stride);
    dimension.extent = length;
  }
  if (bounds == Bounds::Unchecked)
    requireSaneDimensions(value.dimensions);
  locateOverhangs(value);
  return value;
}

TensorValue OperandReader::origin(const TensorRef &tensor, ElementType pointerType) const {
  TensorValue value = this->tensor(tensor, pointerType);
  TensorValue rest = whole(tensor, pointerType);
  const auto *id = std::get_if<GlobalId>(&tensor.base);
  const bool endsInOne = !rest.dimensions.empty() && rest.dimensions.back().extent == 1;
  value.isOrigin = true;
  value.dimensions.clear();
  if (tensor.subscripts.empty() || (id && module_.globals[*id].growable)) {
    value.dimensions.push_back({elementLimit, 1});
  } else {
    for (const auto &[axis, subscript] : llvm::enumerate(tensor.subscripts)) {
      const int64_t extent = rest.dimensions[axis].extent;
      const int64_t start = integer(subscript.start);
      rest.narrow(axis, start, extent - start);
      if (extent != 1 || isBoxed(rest.layout))
        value.dimensions.push_back(rest.dimensions[axis]);
    }
    value.overhangs = std::move(rest.overhangs);
  }
  if (endsInOne && !isBoxed(rest.layout))
    value.dimensions.emplace_back();
  return value;
}

GmAddress OperandReader::address(const TensorRef &tensor) const {
  // An element of a global is what scalar loops use, so it does not build a TensorValue.
  const auto *id = std::get_if<GlobalId>(&tensor.base);
  if (!id || tensor.subscripts.empty())
    return this->tensor(tensor).address;
  const Global &global = module_.globals[*id];
  int64_t flat = 0;
  for (size_t axis = 0; axis < global.shape.size(); ++axis) {
    const Subscript &subscript = tensor.subscripts[axis];
    const int64_t index = integer(subscript.start);
    if (subscript.kind != Subscript::Kind::Index || index < 0 || index >= global.shape[axis])
      return this->tensor(tensor).address;
    flat = flat * global.shape[axis] + index;
  }
  return onNamedRank(GmAddress(core_.rank, *id, flat * bitsOf(global.type) >> 3), tensor);
}

GmAddress OperandReader::accessedAddress(const TensorRef &tensor) const {
  if (!std::holds_alternative<ViewId>(tensor.base))
    return address(tensor);
  TensorValue first = this->tensor(tensor);
  if (!first.overhangs.empty()) {
    first.dimensions.clear();
    requireInsideParents(module_, first);
  }
  return first.address;
}

OperandValue OperandReader::value(const Operand &operand, const Instruction &instruction) const {
  return std::visit(Overloaded{
                        [](const auto &) { return OperandValue(); },
                        [&](const Value &value) { return OperandValue(scalar(value)); },
                        [&](const TileRef &ref) { return OperandValue(tile(ref)); },
                        [&](const TensorRef &ref) {
                          const ElementType type = module_.typeOf(ref, instruction);
                          return OperandValue(ref.isElement() ? origin(ref, type)
                                                              : tensor(ref, type));
                        },
                        [&](const ValueList &values) {
                          ScalarList list;
                          for (const Value &value : values)
                            list.push_back(scalar(value));
                          return OperandValue(std::move(list));
                        },
                    },
                    operand);
}

} // namespace ptovm
