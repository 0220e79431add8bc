// The instructions that cure a finding, written into it both as help and as insertions.
#pragma once

#include "interp/check/findings.h"

namespace ptovm {

class Advice {
public:
  Advice(const Module &module, Diagnostic &finding) : module_(module), finding_(finding) {}

  /// Adds a sentence to the help.
  void say(llvm::StringRef text);
  void insert(Insertion::Place place, CodeIndex anchor, llvm::ArrayRef<std::string> lines);

  /// Orders two instructions of one core, just before the second, so that it holds in loops too.
  void orderPipes(Party first, Party second);
  /// Sends a cached store on its way to GM, and with `waits` sees it there.
  void publish(CodeIndex store, bool waits);
  /// Drops an old copy of the line before a cached access.
  void refresh(CodeIndex access);

private:
  /// An id that the program does not use between these pipes.
  std::optional<unsigned> freeFlagId(Pipe from, Pipe to) const;
  std::string cleanTextOf(CodeIndex access) const;

  const Module &module_;
  Diagnostic &finding_;
};

} // namespace ptovm
