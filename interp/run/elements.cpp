#include "interp/run/elements.h"

#include "interp/engine/operands.h"
#include "interp/state/window.h"

namespace ptovm {
namespace {

TensorValue locateElements(const Machine &machine, const TensorRef &operand) {
  const Core rankZero;
  TensorValue tensor = OperandReader(machine.program(), machine.memory(), rankZero).tensor(operand);
  const int64_t count = tensor.elementCount();
  const Buffer buffer(tensor.address);
  if (count > 0 && (tensor.address.offset() < 0 ||
                    tensor.addressOf(count - 1).offset() >= machine.memory().sizeOf(buffer)))
    throw Fault(Code::OutOfBounds,
                "the operand lies outside " + machine.module().globals[buffer.tensor()].name);
  return tensor;
}

} // namespace

void forEachElement(const Machine &machine, const TensorRef &operand,
                    llvm::function_ref<void(GmAddress, Scalar)> visit) {
  const TensorValue tensor = locateElements(machine, operand);
  const int64_t count = tensor.elementCount();
  const Buffer buffer(tensor.address);
  const int64_t base = tensor.address.offset();
  const int64_t bits = bitsOf(tensor.type);
  const Dimension row = tensor.dimensions.back();
  for (int64_t first = 0; first < count; first += row.extent) {
    const int64_t rowOffset = tensor.offsetOf(first);
    for (int64_t col = 0; col < row.extent; ++col) {
      const int64_t bit = (rowOffset + col * row.stride) * bits;
      const int64_t byte = base + (bit >> 3);
      const std::byte *bytes = machine.memory().readable(buffer, byte).data();
      visit(buffer.address(byte), loadElement(bytes, (bit & 7) / 4, tensor.type));
    }
  }
}

std::vector<Scalar> readElements(const Machine &machine, const TensorRef &operand) {
  std::vector<Scalar> values;
  forEachElement(machine, operand, [&](GmAddress, Scalar value) { values.push_back(value); });
  return values;
}

llvm::SmallVector<Region, 1> regionsOfElements(const Machine &machine, const TensorRef &operand) {
  const TensorValue tensor = locateElements(machine, operand);
  if (tensor.elementCount() == 0)
    return {};
  return windowOf(tensor).regions();
}

} // namespace ptovm
