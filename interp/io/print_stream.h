#pragma once

#include "interp/engine/observer.h"
#include "isa/module/module.h"

#include <functional>

namespace ptovm {

/// Passes on each line that the program prints.
class PrintStream final : public Observer {
public:
  explicit PrintStream(std::function<void(llvm::StringRef)> writeLine)
      : writeLine_(std::move(writeLine)) {}

  /// This one, or none for a module that cannot print: an unobserved run is faster.
  std::vector<Observer *> observersFor(const Module &module);
  void observe(const Machine &machine, const Event &happened) override;

private:
  std::function<void(llvm::StringRef)> writeLine_;
};

} // namespace ptovm
