// The tensors that signal reads can reach. Any write may prove to be a signal, but only a write to
// one of these tensors needs to keep its clock.
#pragma once

#include "interp/engine/program.h"
#include "interp/state/address.h"

namespace ptovm {

class SignalTensors {
public:
  explicit SignalTensors(const Program &program);

  /// False once the REPL has appended to the module.
  bool describes(const Module &module) const {
    return codeSize_ == module.code.size() && polled_.size() == module.globals.size();
  }
  /// By a signal load or a returning atomic, which gains the write that it reads.
  bool isPolled(Buffer buffer) const {
    return buffer.isGm() ? polled_[indexOf(buffer.tensor())] : pollsScratch_;
  }
  /// By a comparison that gains only what it proves.
  bool isAwaited(Buffer buffer) const {
    return buffer.isGm() && awaited_[indexOf(buffer.tensor())];
  }
  bool mayHoldSignals(Buffer buffer) const { return isPolled(buffer) || isAwaited(buffer); }

private:
  size_t codeSize_;
  std::vector<bool> polled_;
  std::vector<bool> awaited_;
  bool pollsScratch_ = false;
};

} // namespace ptovm
