// PyPTO passes some parameters itself, and says so in no attribute. This finds them in its IR.
#pragma once

#include "isa/module/module.h"

#include <map>
#include <set>

namespace ptovm::ir {

inline constexpr llvm::StringLiteral blockIndexParameter = "__pypto_spmd_block_idx";

/// A block parameter is known by its name. The communication context is the pointer from whose rank
/// word the function takes a 32-bit half.
class RoleFinder {
public:
  /// `pto.load_scalar` has read `word` from element `index` of `pointer`.
  void noteLoad(Value pointer, Value index, Value word);
  /// An op has cut `word` down to 32 bits, or shifted it right.
  void noteHalfTaken(Value word);

  ParameterRole roleOf(const Parameter &parameter) const;

private:
  std::map<RegisterId, RegisterId> pointersOfRankWords_;
  std::set<RegisterId> contexts_;
};

} // namespace ptovm::ir
