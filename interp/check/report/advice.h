// The instructions that cure a finding, written into it both as help and as a repair.
#pragma once

#include "interp/check/report/findings.h"
#include "isa/module/sync_steps.h"

namespace ptovm {

class Advice {
public:
  Advice(const Machine &machine, Diagnostic &finding)
      : module_(machine.module()), phrases_(machine.phrasebook()), finding_(finding) {}

  /// Adds a sentence to the help.
  void say(llvm::StringRef text);
  void insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<SyncStep> steps);

  /// Orders two instructions of one core, just before the second, so that it holds in loops too.
  void orderPipes(Party first, Party second, FreeFlags &freeFlags);
  /// Sends a cached store on its way to GM, and with `waits` sees it there.
  void publish(CodeIndex store, bool waits);
  /// Drops an old copy of the line before a cached access.
  void refresh(CodeIndex access);

private:
  SyncStep cleaningOf(CodeIndex access) const;

  const Module &module_;
  Phrasebook phrases_;
  Diagnostic &finding_;
};

} // namespace ptovm
