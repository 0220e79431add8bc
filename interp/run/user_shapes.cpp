#include "interp/run/user_shapes.h"

#include "interp/run/code_survey.h"
#include "interp/run/constant_registers.h"
#include "interp/run/pointer_uses.h"
#include "interp/run/tensor_reach.h"
#include "interp/run/view_fit.h"
#include "isa/module/spelling.h"
#include "isa/table/gm_address.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace ptovm {
namespace {

/// Empty unless every extent and stride is known, and a tensor could hold the view.
std::optional<TensorValue> evaluateView(const Instruction &view,
                                        const ConstantRegisters &constants) {
  const auto &extents = std::get<ValueList>(*view.find(Attribute::Shape));
  const auto *strides = std::get_if<ValueList>(view.find(Attribute::Strides));
  TensorValue value;
  value.dimensions.resize(extents.size());
  int64_t count = 1;
  for (size_t axis = extents.size(); axis-- > 0;) {
    const int64_t extent = constants.integerOf(extents[axis]).value_or(0);
    const int64_t stride = !strides || extent == 1 ? count
                           : axis < strides->size()
                               ? constants.integerOf((*strides)[axis]).value_or(0)
                               : 0;
    if (extent < 1 || stride < 1 || stride > maxTensorBytes ||
        llvm::MulOverflow(count, extent, count) || count > maxTensorBytes)
      return std::nullopt;
    value.dimensions[axis] = {extent, stride};
  }
  return value;
}

/// Empty unless the view is a whole array that starts at the tensor's first byte.
std::vector<int64_t> shapeOfView(const Module &module, const Instruction &view, GlobalId tensor,
                                 const ConstantRegisters &constants) {
  const auto &base = std::get<TensorRef>(view.operands[1]);
  const ViewDecl made = viewMadeBy(module, view, base);
  const auto *offset = std::get_if<Value>(view.find(Attribute::Offset));
  const std::optional<TensorValue> value = evaluateView(view, constants);
  if (!value || isBoxed(made.layout) || bitsOf(made.type) != bitsOf(module.globals[tensor].type) ||
      (offset && constants.integerOf(*offset) != 0) ||
      constants.integerOf(std::get<Pointer>(base.base).address) !=
          GmAddress(RankId{}, tensor, 0).raw())
    return {};
  const std::vector<int64_t> stored = arrayShapeOf(*value);
  std::vector<int64_t> shape;
  for (const Dimension &dimension : value->dimensions)
    shape.push_back(dimension.extent);
  int64_t count = 1;
  if (stored.empty() ||
      llvm::any_of(stored,
                   [&](int64_t extent) { return llvm::MulOverflow(count, extent, count); }) ||
      count != value->elementCount())
    return {};
  // The vendor's tensors always have five dimensions, and fill the first with ones.
  if (shape.size() == maxDimensions || isFromCxx(module))
    while (shape.size() > 1 && shape.front() == 1)
      shape.erase(shape.begin());
  const auto stridesOfLong = llvm::make_filter_range(
      value->dimensions, [](Dimension dimension) { return dimension.extent > 1; });
  const bool isRowMajor = llvm::is_sorted(
      stridesOfLong, [](Dimension outer, Dimension inner) { return outer.stride > inner.stride; });
  return isRowMajor ? shape : stored;
}

} // namespace

void findUserShapes(Module &module,
                    llvm::function_ref<std::vector<int64_t>(llvm::StringRef name)> shapeOfFile) {
  // A tensor with two shapes gets an empty one.
  std::map<GlobalId, std::vector<int64_t>> viewed;
  if (llvm::any_of(module.code, shapesPointer)) {
    const ConstantRegisters constants(module);
    const TensorReach reach(module, constants);
    for (const Instruction &view : llvm::make_filter_range(module.code, shapesPointer))
      for (const GlobalId tensor : reach.of(std::get<TensorRef>(view.operands[1]))) {
        const std::vector<int64_t> shape = shapeOfView(module, view, tensor, constants);
        if (std::vector<int64_t> &known = viewed.try_emplace(tensor, shape).first->second;
            known != shape)
          known.clear();
      }
  }
  for (const GlobalId id : IdRange(module.globals.nextId())) {
    Global &tensor = module.globals[id];
    if (!isPointerParameter(module, tensor))
      continue;
    for (const std::vector<int64_t> &shape : {viewed[id], shapeOfFile(tensor.name)})
      if (tensor.userShape.empty() && shape.size() <= maxDimensions &&
          (tensor.growable || productOfExtents(shape) == tensor.elementCount()))
        tensor.userShape = shape;
  }
}

} // namespace ptovm
