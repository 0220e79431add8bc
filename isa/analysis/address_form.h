// An address as a sum, so that two spellings of one word can be told to be the same.
#pragma once

#include "isa/analysis/dependences.h"

#include <map>

namespace ptovm {

struct AddressForm {
  /// Of the operand of the instruction at `node`, with the arithmetic of the stretch written out.
  static AddressForm of(Dependences &terms, NodeId node, const TensorRef &operand);

  std::optional<GlobalId> tensor;
  std::map<FlowVariable, uint64_t> factors;
  uint64_t constant = 0;

  bool operator==(const AddressForm &) const = default;
};

} // namespace ptovm
