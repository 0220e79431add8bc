// What the code does with a pointer parameter and with the pointers that it computes from that.
#pragma once

#include "interp/run/run_tensors.h"
#include "isa/module/module.h"

#include <map>

namespace ptovm {

struct PointerUses {
  /// The instructions that make a view or an access through one of those pointers.
  std::vector<CodeIndex> instructions;
  /// Each is a view of the parameter itself, with no offset.
  bool isOnlyViewed = true;
  /// Other arguments, data, blocks or ranks could take it to other addresses than this run shows.
  bool mayRoam = false;
  /// The count of blocks or ranks goes into a view, so a smaller launch sees only a part.
  bool growsWithLaunch = false;
};

/// For a module whose entry is bound. A tensor that no parameter points to has no instructions.
std::map<GlobalId, PointerUses> findPointerUses(const Module &module,
                                                llvm::ArrayRef<TensorInput> inputs);

/// Whether it gives a shape to a pointer, and not to a part of another view.
bool shapesPointer(const Instruction &instruction);

} // namespace ptovm
