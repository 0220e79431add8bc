// Which instructions are flag reads, and which tensors they can reach. Any write may prove to be a
// flag, but only a write to one of these tensors needs to keep its clock.
#pragma once

#include "interp/check/polls.h"
#include "interp/state/address.h"

namespace ptovm {

class FlagReads {
public:
  explicit FlagReads(const Module &module);

  /// False once the REPL has appended to the module.
  bool describes(const Module &module) const {
    return polls_.size() == module.code.size() && polled_.size() == module.globals.size();
  }
  /// Whether a load polls or is marked `.flag`.
  bool isFlagLoad(CodeIndex load) const { return polls_[load] != PollKind::None; }
  bool isUnrefreshed(CodeIndex load) const { return polls_[load] == PollKind::Unrefreshed; }

  /// By a flag load or a returning atomic, which gains the write that it reads.
  bool isPolled(Buffer buffer) const {
    return buffer.isGm() ? polled_[indexOf(buffer.tensor())] : pollsScratch_;
  }
  /// By a comparison that gains only what it proves.
  bool isAwaited(Buffer buffer) const {
    return buffer.isGm() && awaited_[indexOf(buffer.tensor())];
  }
  bool mayHoldFlags(Buffer buffer) const { return isPolled(buffer) || isAwaited(buffer); }

private:
  IdVector<CodeIndex, PollKind> polls_;
  std::vector<bool> polled_;
  std::vector<bool> awaited_;
  bool pollsScratch_ = false;
};

} // namespace ptovm
