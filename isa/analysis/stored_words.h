// The memory that a stretch of code stores to and loads from again, as variables.
#pragma once

#include "isa/analysis/address_reach.h"
#include "isa/analysis/dataflow.h"
#include "isa/analysis/stretch.h"

#include <map>

namespace ptovm {

class StoredWords {
public:
  StoredWords(const ControlFlow &flow, const AddressReach &reach, const Stretch &stretch);

  FlowVariables writtenBy(const Instruction &instruction) const;
  /// What a load may find, or what a store may leave as it is.
  FlowVariables readBy(const Instruction &instruction) const;

private:
  /// From an address up to another.
  struct Span {
    int64_t begin = 0;
    int64_t end = 0;
    /// Of the elements of an array that is indexed, and otherwise 0. An object's array of pointers
    /// is thus told from its array of `int`.
    int64_t elementBytes = 0;

    auto operator<=>(const Span &) const = default;
  };

  /// A whole object, unless the address is a constant.
  llvm::SmallVector<Span, 1> privateSpansOf(const Instruction &access) const;
  std::optional<FlowVariable> spillOf(const Instruction &access) const;
  void addTilesUnder(const Instruction &load, FlowVariables &variables) const;
  FlowVariable addVariable() { return static_cast<FlowVariable>(variableCount_++); }

  const Module &module_;
  const AddressReach &reach_;
  size_t variableCount_;
  /// Words of GM or UB, which are known by how their address is written.
  std::vector<std::pair<const TensorRef *, FlowVariable>> spills_;
  std::map<Span, FlowVariable> privateWords_;
  llvm::SetVector<TileId> writtenTiles_; ///< In UB.
};

} // namespace ptovm
