// Which values decide the bytes of a tile or the id of a flag, and how much of each. Of a counter
// that only chooses one of two slots, it is the remainder by 2, so its loop has two states.
#pragma once

#include "isa/analysis/dataflow.h"
#include "tools/trim/proof/branches.h"

#include <map>

namespace ptovm::trim {

inline FlowVariable variableOf(RegisterId reg) { return static_cast<FlowVariable>(reg); }
/// The tile to which the instruction gives another address, if there is one.
const TileRef *tileBoundBy(const Instruction &instruction);
/// The divisor of a `rem`, or the power of two above the mask of an `and`, if that is a constant.
std::optional<int64_t> boundOfResult(const Instruction &instruction);

class Demand {
public:
  /// Of a value that matters as a whole.
  static constexpr int64_t exact = 0;
  /// The modulus of each register that matters. The variable of a tile stands for its address.
  using Moduli = std::map<FlowVariable, int64_t>;

  Demand(const ControlFlow &flow, const Branches &branches, const AddressReach &reach);

  const Moduli &before(NodeId node) const { return before_[node]; }
  /// Empty if the variable does not matter.
  std::optional<int64_t> after(NodeId node, FlowVariable variable) const;

private:
  Moduli demandOf(NodeId node) const;
  void addOperands(NodeId node, Moduli &moduli) const;

  const ControlFlow &flow_;
  const Branches &branches_;
  const AddressReach &reach_;
  llvm::DenseSet<TileId> boundTiles_;
  IdVector<NodeId, Moduli> before_;
};

} // namespace ptovm::trim
