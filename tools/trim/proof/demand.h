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

/// How much of a value matters: all of it below `floor`, and from there on its remainder.
struct Need {
  int64_t modulus = 0; ///< 0 if it matters as a whole.
  int64_t floor = 0;

  Need with(Need other) const;
  /// The least value that serves as well.
  int64_t reduce(int64_t value) const;
  bool operator==(const Need &) const = default;
};

class Demand {
public:
  /// For each register that matters. The variable of a tile stands for its address.
  using Needs = std::map<FlowVariable, Need>;

  Demand(const ControlFlow &flow, const Branches &branches, const AddressReach &reach);

  const Needs &before(NodeId node) const { return before_[node]; }
  /// Empty if the variable does not matter.
  std::optional<Need> after(NodeId node, FlowVariable variable) const;

private:
  Needs demandOf(NodeId node) const;
  void addOperands(NodeId node, Needs &needs) const;

  const ControlFlow &flow_;
  const Branches &branches_;
  const AddressReach &reach_;
  llvm::DenseSet<TileId> boundTiles_;
  IdVector<NodeId, Needs> before_;
};

} // namespace ptovm::trim
