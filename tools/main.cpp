#include "interp/io/mapped_files.h"
#include "tools/acl/protocol.h"
#include "tools/cli/command.h"
#include "tools/host/server.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <cstdlib>
#include <new>
#include <unistd.h>

namespace {

void surviveShrunkFile(int signal, siginfo_t *info, void *) {
  if (info->si_code == BUS_ADRERR && ptovm::blankMappingAt(info->si_addr))
    return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// LLVM's `has_colors` knows only a few terminals, by name.
bool wantsColour(const llvm::raw_ostream &stream) {
  return stream.is_displayed() && llvm::StringRef(std::getenv("TERM")) != "dumb" &&
         llvm::StringRef(std::getenv("NO_COLOR")).empty();
}

/// Ends the command at the first write that fails, as a closed pipe does: a program may print for
/// ever.
class StandardOutput final : public llvm::raw_ostream {
public:
  StandardOutput() : raw_ostream(/*unbuffered=*/llvm::outs().is_displayed()) {
    llvm::outs().SetUnbuffered();
  }

  bool is_displayed() const override { return llvm::outs().is_displayed(); }

private:
  void write_impl(const char *bytes, size_t size) override {
    llvm::raw_fd_ostream &file = llvm::outs();
    file.write(bytes, size);
    if (!file.has_error())
      return;
    llvm::errs() << "error: cannot write to standard output: " << file.error().message() << '\n';
    llvm::sys::RunInterruptHandlers(); // Removes the files that are half written.
    std::_Exit(static_cast<int>(ptovm::Verdict::Invalid));
  }
  uint64_t current_pos() const override { return llvm::outs().tell(); }
};

} // namespace

int main(int argc, char **argv) {
  // Past a limit on file size, a write should fail and be reported, not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // A parent that ignores it would make the status of Clang vanish.
  std::signal(SIGCHLD, SIG_DFL);
  struct sigaction onBusError = {};
  onBusError.sa_sigaction = surviveShrunkFile;
  onBusError.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &onBusError, nullptr);
  // LLVM's containers would abort.
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });

  StandardOutput out;
  llvm::raw_fd_ostream &err = llvm::errs();
  out.enable_colors(wantsColour(out));
  err.enable_colors(wantsColour(err));

  if (argc == 2 && llvm::StringRef(argv[1]) == ptovm::acl::serveArgument) {
    ptovm::serveHostProgram(STDIN_FILENO, err.colors_enabled());
    return 0;
  }

  ptovm::Console console{out, err};
  const ptovm::Verdict verdict =
      ptovm::runCommandLine(std::vector<std::string>(argv + 1, argv + argc), console);

  out.flush();
  err.clear_error();
  return static_cast<int>(verdict);
}
