#include "tools/cli/command.h"

#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <cstdlib>
#include <new>

int main(int argc, char **argv) {
  // Past a limit on file size, a write should fail and be reported, not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // LLVM's containers would abort.
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });

  llvm::raw_fd_ostream &out = llvm::outs();
  llvm::raw_fd_ostream &err = llvm::errs();
  const bool wantsColour = llvm::StringRef(std::getenv("NO_COLOR")).empty();
  out.enable_colors(wantsColour && out.has_colors());
  err.enable_colors(wantsColour && err.has_colors());

  ptovm::Console console{out, err};
  ptovm::Verdict verdict =
      ptovm::runCommandLine(std::vector<std::string>(argv + 1, argv + argc), console);

  out.flush();
  if (out.has_error()) {
    err << "error: cannot write to standard output: " << out.error().message() << '\n';
    verdict = ptovm::Verdict::Invalid;
  }
  out.clear_error();
  err.clear_error();
  return static_cast<int>(verdict);
}
