#include "assembler/cxx/clang/clang_program.h"

#include "assembler/cxx/clang/scratch_files.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ptovm::cxx {
namespace {

constexpr std::chrono::seconds clangTimeLimit{300};

/// Distributions put the version in the real path, which saves asking for it.
bool isNamedAsClang19(llvm::StringRef program) {
  llvm::SmallString<128> real;
  if (llvm::sys::fs::real_path(program, real))
    return false;
  const llvm::StringRef name = llvm::sys::path::filename(real);
  return name == "clang-19" || name == "clang++-19" || real.ends_with("/llvm-19/bin/clang");
}

/// Empty for Clang 19.
std::string whyUnfit(llvm::StringRef program) {
  if (!llvm::sys::fs::can_execute(program))
    return "is not a program";
  if (isNamedAsClang19(program))
    return {};
  ScratchFiles scratch;
  llvm::Expected<std::string> log = scratch.add("log");
  if (!log)
    return "cannot be asked for its version: " + llvm::toString(log.takeError());
  if (llvm::Expected<int> status = runClang(program, {"--version"}, *log); !status)
    return "does not run: " + llvm::toString(status.takeError());
  const auto printed = llvm::MemoryBuffer::getFile(*log);
  const llvm::StringRef version =
      printed ? (*printed)->getBuffer().split("clang version ").second.take_while(llvm::isDigit)
              : "";
  if (version.empty())
    return "is not Clang";
  return version == "19" ? "" : "is Clang " + version.str();
}

llvm::Error clangIsMissing(const std::string &why) {
  return llvm::createStringError(
      formatText("C++ needs Clang 19, and {}; install the package clang-19, or set PTOVM_CLANG to "
                 "its program",
                 validText(why)));
}

/// It is ended when this thread is, so that no Clang outlives a ptovm that was killed.
pid_t startProgram(std::vector<std::string> words, const std::string &log, uint64_t mostBytes) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const pid_t parent = getpid();
  if (const pid_t child = fork(); child != 0)
    return child;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // It fails only where the limit is lower already.
  const rlimit memory{mostBytes, mostBytes};
  setrlimit(RLIMIT_DATA, &memory);
  if (getppid() == parent && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
      dup2(open(log.c_str(), O_WRONLY | O_TRUNC), STDOUT_FILENO) >= 0 &&
      dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
    execv(pointers.front(), pointers.data());
  _exit(127);
}

} // namespace

llvm::Expected<std::string> findClang() {
  if (const char *chosen = std::getenv("PTOVM_CLANG"); chosen && *chosen) {
    const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(chosen);
    const std::string why = found ? whyUnfit(*found) : "is not on PATH";
    if (!why.empty())
      return clangIsMissing(formatText("PTOVM_CLANG names '{}', which {}", chosen, why));
    return *found;
  }
  std::string problem = "there is none on PATH";
  for (const char *name : {"clang++-19", "clang-19", "clang"})
    if (const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name)) {
      const std::string why = whyUnfit(*found);
      if (why.empty())
        return *found;
      problem = formatText("{} {}", *found, why);
    }
  return clangIsMissing(problem);
}

llvm::Expected<int> runClang(llvm::StringRef clang, llvm::ArrayRef<std::string> arguments,
                             llvm::StringRef log, uint64_t mostBytes) {
  std::vector<std::string> words{clang.str()};
  llvm::append_range(words, arguments);
  const pid_t child = startProgram(std::move(words), log.str(), mostBytes);
  if (child < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());

  // LLVM's timed wait sets the process's one alarm, which threads and a host program share.
  const auto deadline = std::chrono::steady_clock::now() + clangTimeLimit;
  int status = 0;
  for (pid_t ended = 0; ended != child; ended = waitpid(child, &status, WNOHANG)) {
    if (ended < 0)
      return llvm::errorCodeToError(llvm::errnoAsErrorCode());
    if (std::chrono::steady_clock::now() > deadline) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return llvm::createStringError(
          formatText("it did not finish in {} seconds", clangTimeLimit.count()));
    }
    usleep(1000);
  }
  if (!WIFEXITED(status))
    return llvm::createStringError(formatText("it was ended by signal {}", WTERMSIG(status)));
  return WEXITSTATUS(status);
}

} // namespace ptovm::cxx
