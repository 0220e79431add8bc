// What a flattened kernel does, as far as that tells which cores it is for.
#pragma once

#include <llvm/IR/Function.h>

namespace ptovm::cxx {

struct Work {
  bool hasEffects = false; ///< More than to order its own pipes.
  bool needsCube = false;
  bool needsVector = false;
  bool joinsBarrier = false; ///< It takes part in a `SYNCALL`.
  bool usesAscendC = false;
  bool usesTiles = false; ///< Those of the tile API, or raw addresses.
  /// It computes, or meets other cores. Transfers may be left over from a guard that is not folded.
  bool doesMoreThanMove = false;
};

Work surveyWork(const llvm::Function &kernel);

/// Whether two kernels, which may be in different modules, are the same code.
bool isSameCode(const llvm::Function &first, const llvm::Function &second);

} // namespace ptovm::cxx
