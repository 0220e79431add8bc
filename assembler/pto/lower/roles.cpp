#include "assembler/pto/lower/roles.h"

#include <llvm/ADT/StringSwitch.h>

namespace ptovm::ir {

void RoleFinder::noteLoad(Value pointer, Value index, Value word) {
  if (pointer.reg && word.reg && index == Value::ofInteger(contextRankWord))
    pointersOfRankWords_[*word.reg] = *pointer.reg;
}

void RoleFinder::noteHalfTaken(Value word) {
  if (word.reg && pointersOfRankWords_.contains(*word.reg))
    contexts_.insert(pointersOfRankWords_.at(*word.reg));
}

ParameterRole RoleFinder::roleOf(const Parameter &parameter) const {
  if (parameter.isPointer)
    return types::wide.contains(parameter.type) && contexts_.contains(parameter.reg)
               ? ParameterRole::Context
               : ParameterRole::Plain;
  return llvm::StringSwitch<ParameterRole>(parameter.name)
      .Case(blockIndexParameter, ParameterRole::Block)
      .Case("__pypto_spmd_block_num", ParameterRole::Blocks)
      .Case("__pypto_spmd_subblock_idx", ParameterRole::Sub)
      .Default(ParameterRole::Plain);
}

} // namespace ptovm::ir
