// The instructions that cure a finding, written into it both as help and as insertions.
#pragma once

#include "interp/check/report/findings.h"

namespace ptovm {

inline constexpr SyncStep drainStep{.kind = SyncStep::Kind::PipeBarrier, .pipe = Pipe::All};
inline constexpr SyncStep fenceStep{.kind = SyncStep::Kind::Dsb};

class Advice {
public:
  Advice(const Module &module, Diagnostic &finding) : module_(module), finding_(finding) {}

  /// Adds a sentence to the help.
  void say(llvm::StringRef text);
  void insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<SyncStep> steps);

  /// Orders two instructions of one core, just before the second, so that it holds in loops too.
  void orderPipes(Party first, Party second);
  /// Sends a cached store on its way to GM, and with `waits` sees it there.
  void publish(CodeIndex store, bool waits);
  /// Drops an old copy of the line before a cached access.
  void refresh(CodeIndex access);

private:
  const Module &module_;
  Diagnostic &finding_;
};

} // namespace ptovm
