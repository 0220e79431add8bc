#include "isa/support/fatal_signals.h"

#include <llvm/Support/Signals.h>

#include <array>
#include <csignal>
#include <mutex>

namespace ptovm {

/// LLVM takes over every signal that could end the process, even one that `nohup` has made harmless
/// or that the host program handles. Those are handed back before any file is at stake.
void removeOnFatalSignal(llvm::StringRef path) {
  static std::once_flag handlersAreSet;
  std::call_once(handlersAreSet, [] {
    std::array<struct sigaction, NSIG> before{};
    for (int signal = 1; signal < NSIG; ++signal)
      sigaction(signal, nullptr, &before[static_cast<size_t>(signal)]);
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    llvm::sys::SetInterruptFunction(nullptr); // It installs the handlers, as any such call does.
    sigaltstack(&stack, nullptr);             // A sanitizer frees the stack that it finds there.
    for (int signal = 1; signal < NSIG; ++signal)
      if (const auto &action = before[static_cast<size_t>(signal)]; action.sa_handler != SIG_DFL)
        sigaction(signal, &action, nullptr);
  });
  llvm::sys::RemoveFileOnSignal(path);
}

} // namespace ptovm
