// What the bytes of GM that an instruction reaches are computed from.
#pragma once

#include "tools/trim/proof/demand.h"

#include <set>

namespace ptovm::trim {

/// Of the tile that is its first operand.
bool setsValidRegion(const Instruction &instruction);

struct AddressSource {
  /// Empty if the address may be any, as one that is loaded from memory.
  std::set<std::string> tensors;
  /// The arguments, read-only registers and counters that its place and its extent follow from.
  std::set<FlowVariable> roots;
  bool dependsOnData = false;
  /// It follows a counter of each loop around it.
  bool advances = false;
  bool isInLoop = false;
};

class AddressSources {
public:
  AddressSources(const ControlFlow &flow, const Branches &branches, const AddressReach &reach,
                 llvm::ArrayRef<Parameter> parameters);

  AddressSource of(NodeId node, const TensorRef &operand) const;

private:
  struct Definition {
    std::set<FlowVariable> inputs;
    std::set<std::string> tensors;
    std::set<CodeIndex> writers;
    bool isLoaded = false;
    bool repeats = false; ///< Like a remainder, it does not follow a counter for ever.
  };

  void addChoices(NodeId branch, const IdVector<NodeId, Dataflow> &flows,
                  const std::map<FlowVariable, size_t> &readers);
  FlowVariable variableOf(PrivateId object) const;
  /// Here the variable of a tile stands for its valid region.
  Dataflow flowOf(const Instruction &instruction) const;
  std::set<FlowVariable> closureOf(FlowVariables pending, bool passesRepeats = true) const;
  bool isCounter(NodeId node, const std::set<FlowVariable> &among) const;

  const ControlFlow &flow_;
  const Branches &branches_;
  const AddressReach &reach_;
  std::map<FlowVariable, Definition> definitions_;
};

} // namespace ptovm::trim
