#pragma once

#include "interp/engine/observer.h"
#include "isa/module/module.h"

#include <functional>

namespace ptovm {

/// Passes on each line that the program prints. If they are kept in memory, `mostBytes` bounds
/// them: the line that would pass it stops the run with a `limit`.
class PrintStream final : public Observer {
public:
  explicit PrintStream(std::function<void(llvm::StringRef)> writeLine,
                       uint64_t mostBytes = UINT64_MAX)
      : writeLine_(std::move(writeLine)), mostBytes_(mostBytes) {}

  /// This one, or none for a module that cannot print: an unobserved run is faster.
  std::vector<Observer *> observersFor(const Module &module);
  void observe(const Machine &machine, const Event &happened) override;

private:
  std::function<void(llvm::StringRef)> writeLine_;
  uint64_t mostBytes_;
  uint64_t bytes_ = 0;
};

} // namespace ptovm
