// Reads an instruction's operands from a core's frame. A bad index or rank throws a `Fault`.
#pragma once

#include "interp/engine/program.h"
#include "interp/state/global_memory.h"

namespace ptovm {

class OperandReader {
public:
  OperandReader(const Program &program, const GlobalMemory &memory, const Core &core)
      : program_(program), module_(program.module()), memory_(memory), core_(core) {}

  Scalar scalar(const Value &value) const {
    if (!value.reg)
      return value.constant;
    const size_t slot = indexOf(program_.slotOf(*value.reg));
    return {core_.frame.registers[slot] + value.constant.bits, core_.frame.registerTypes[slot]};
  }
  int64_t integer(const Value &value) const { return scalar(value).integer(); }

  /// The position of a tile's slot in `Frame::tiles`.
  size_t bindingIndex(const TileRef &tile) const;
  TileValue tile(const TileRef &tile) const;

  enum class Bounds : uint8_t { Checked, Unchecked };
  /// `pointerType` is the element type if the operand is a pointer. Subscripts are checked against
  /// the shape, or else leave overhangs. Those, and the tensor's length, are checked by an access.
  TensorValue tensor(const TensorRef &tensor, ElementType pointerType = ElementType::U8,
                     Bounds bounds = Bounds::Checked) const;
  /// The address of the operand's first element.
  GmAddress address(const TensorRef &tensor) const;
  /// The same for an access to that element, which must lie inside the views that it was cut from.
  GmAddress accessedAddress(const TensorRef &tensor) const;

  /// For a pipe instruction, where an element of GM stands for an origin.
  OperandValue value(const Operand &operand, const Instruction &instruction) const;

private:
  TensorValue whole(const TensorRef &tensor, ElementType pointerType) const;
  TensorValue origin(const TensorRef &tensor, ElementType pointerType) const;
  GmAddress onNamedRank(GmAddress address, const TensorRef &tensor) const;

  const Program &program_;
  const Module &module_;
  const GlobalMemory &memory_;
  const Core &core_;
};

/// Throws a fault for extents and strides that no tensor could hold, which keeps all arithmetic on
/// them from overflowing.
void requireSaneDimensions(llvm::ArrayRef<Dimension> dimensions);

/// Throws a fault for any other value of the option that `what` names.
void requireZeroOrOne(llvm::StringRef what, int64_t value);

} // namespace ptovm
