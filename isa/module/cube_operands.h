// Which operand plays which part in the instructions whose forms shift them about. The static
// rules and the interpreter both ask here.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

/// Positions of operands. The result is always the first.
struct MatmulOperands {
  /// The accumulator that the product is added to; the result itself when it adds in place.
  std::optional<size_t> addend;
  size_t left = 0;
  size_t right = 0;
  std::optional<size_t> bias;
  bool scaled = false; ///< Each factor is followed by its MX scales.
  bool oneRow = false; ///< A `tgemv`.
};

MatmulOperands matmulOperandsOf(const Module &module, const Instruction &instruction);

/// Whether the hardware keeps an accumulating matmul with such a result behind the one before.
constexpr bool isKeptInOrder(Extent product) {
  return product.rows / 16 * (product.cols / 16) >= 10;
}

/// How a move out of an `acc` tile is scaled.
struct QuantOperands {
  Quantisation kind = Quantisation::None;
  std::optional<size_t> word;
  std::optional<size_t> table;
};

QuantOperands quantOperandsOf(const Instruction &instruction);

/// How a store combines with what GM holds; empty if it overwrites.
std::optional<ReduceOp> atomicOpOf(const Instruction &instruction);

} // namespace ptovm
