// How many blocks of a launch a card runs at once. Further ones start as earlier ones end.
#pragma once

#include "isa/module/module.h"

namespace ptovm {

struct Residence {
  /// Of the kernel's blocks on the module's card.
  Residence(const Module &module, const Kernel &kernel);

  /// Whether some block must wait for another to end.
  bool hasWaves() const { return atOnce < blocks; }
  /// Such as "the 910B1 runs only 48 of these 100 blocks at once".
  std::string describe() const;
  std::string advice() const;

  uint32_t blocks;
  uint32_t atOnce; ///< All of them if the count of physical cores is not published.
  llvm::StringRef product;
};

} // namespace ptovm
