// Drives the real `ptovm repl` through a pseudo-terminal. Each step waits for output, never for
// time.
#include "tests/unit/support/scratch_folder.h"

#include <doctest/doctest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <array>
#include <csignal>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ptovm::test {
namespace {

/// `NAME=VALUE`, as this process has it.
std::string inherited(const std::string &name) {
  return name + "=" + llvm::sys::Process::GetEnv(name).value_or("");
}

class TerminalUser {
public:
  /// `home` takes the history file.
  TerminalUser(const std::string &home, const std::string &program) {
    const std::string self = llvm::sys::fs::getMainExecutable("", nullptr);
    const std::string binary = llvm::sys::path::parent_path(self).str() + "/ptovm";
    const std::string homeVariable = "HOME=" + home;
    const std::string asanVariable = inherited("ASAN_OPTIONS");
    const std::string lsanVariable = inherited("LSAN_OPTIONS");
    const std::array<const char *, 6> environment{homeVariable.c_str(), asanVariable.c_str(),
                                                  lsanVariable.c_str(), "TERM=xterm",
                                                  "LC_ALL=C.UTF-8"};
    winsize size{40, 120, 0, 0};
    child_ = forkpty(&terminal_, nullptr, nullptr, &size);
    REQUIRE(child_ >= 0);
    if (child_ == 0) {
      execle(binary.c_str(), "ptovm", "repl", program.c_str(), nullptr, environment.data());
      _exit(127);
    }
  }
  TerminalUser(const TerminalUser &) = delete;
  TerminalUser &operator=(const TerminalUser &) = delete;
  ~TerminalUser() {
    if (child_ > 0) {
      kill(child_, SIGKILL);
      waitpid(child_, nullptr, 0);
    }
    close(terminal_);
  }

  /// The editor prints its prompt just before it takes over the terminal.
  void type(llvm::StringRef keys) const {
    termios mode{};
    for (int tries = 0;
         tries < 60'000 && tcgetattr(terminal_, &mode) == 0 && (mode.c_lflag & ICANON) != 0;
         ++tries)
      poll(nullptr, 0, 1);
    press(keys);
  }

  /// Ctrl-C is lost on an editor that is not yet reading again, so a user would press it twice.
  void interruptEditor() {
    for (int tries = 0; tries < 60 && unread_.find("(ptovm) ") == std::string::npos; ++tries) {
      press("\x03");
      while (unread_.find("(ptovm) ") == std::string::npos && readMore(1000)) {
      }
    }
    await("(ptovm) ");
  }

  void press(llvm::StringRef keys) const {
    REQUIRE(write(terminal_, keys.data(), keys.size()) == static_cast<ssize_t>(keys.size()));
  }

  /// Reads up to and including `text`, and returns all that.
  std::string await(const std::string &text) {
    while (unread_.find(text) == std::string::npos)
      REQUIRE_MESSAGE(readMore(), "waiting for '", text, "', got: ", unread_);
    const size_t end = unread_.find(text) + text.size();
    return std::exchange(unread_, unread_.substr(end)).substr(0, end);
  }

  /// Types at the prompt, and waits for an answer and the next prompt.
  void converse(llvm::StringRef keys, const std::string &answer) {
    type(keys);
    await(answer);
    await("(ptovm) ");
  }

  int awaitExit() {
    while (readMore()) {
    }
    int status = 0;
    kill(child_, SIGKILL); // It has closed the terminal, unless it hangs.
    waitpid(std::exchange(child_, 0), &status, 0);
    return status;
  }

private:
  /// The limit only keeps a failure from hanging the suite.
  bool readMore(int milliseconds = 60'000) {
    pollfd request{terminal_, POLLIN, 0};
    std::array<char, 4096> bytes{};
    const ssize_t count =
        poll(&request, 1, milliseconds) == 1 ? read(terminal_, bytes.data(), bytes.size()) : 0;
    unread_.append(bytes.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
    return count > 0;
  }

  int terminal_ = -1;
  pid_t child_ = 0;
  std::string unread_;
};

} // namespace

TEST_CASE("the REPL on a terminal") {
  const ScratchFolder folder;
  const std::string program = folder.write("count.pto", R"(.global ledger, i32[4] = 7
    mov %counter, 0
    print "running"
forever:
    add %counter, %counter, 1
    jmp forever
)");
  TerminalUser user(folder.path(), program);
  user.await("vector0 at line 2");
  user.await("(ptovm) ");

  SUBCASE("edits the line") {
    user.converse("rint 6 * 8\x7F"
                  "7\x01p\n",
                  "6 * 7 = 42");
    user.converse("print 1 + 3\x1B[D\x1B[D\x1B[D\x1B[D"
                  "0\n",
                  "10 + 3 = 13");
    user.converse("print \"caf\xC3\xA9 {}\", 5\n", "caf\xC3\xA9 5");
  }
  SUBCASE("completes commands, mnemonics and names") {
    user.converse("reve\t\n", "back at the start");
    user.converse("p led\t[2]\n", "ledger[2] = 7");
    user.converse("p %cou\t\n", "%counter = 0");
    user.converse("b fore\t\n", "breakpoint 1 set at line 5");
    user.converse("stgm.by\t ledger[0], 3\n", "write of 3 to ledger[0] posted");
    user.type("dcc\t\t");
    user.await("dcci.entire");
  }
  SUBCASE("recalls earlier lines, also in the next run") {
    user.converse("p 20 + 1\n", "= 21");
    user.converse("\x1B[A"
                  "0\n",
                  "= 30");
    user.type("quit\n");
    CHECK(user.awaitExit() == 0);
    TerminalUser later(folder.path(), program);
    later.await("(ptovm) ");
    later.converse("\x1B[A\x1B[A\n", "20 + 10 = 30");
  }
  SUBCASE("Ctrl-C interrupts a continue and keeps the state") {
    user.converse("stgm ledger[1], 99\n", "now dirty");
    user.type("continue\n");
    user.await("running");
    user.press("\x03");
    user.await("interrupted");
    user.await("(ptovm) ");
    user.converse("p ledger[1]\n", "ledger[1] = 99 in a dirty line");
    user.converse("step 2\n", "%counter = ");
  }
  SUBCASE("colours an error and goes on") {
    user.type("stpe\n");
    CHECK(user.await("did you mean 'step'?").find("\x1B[") != std::string::npos);
    user.await("(ptovm) ");
    user.converse("step\n", "%counter = 0");
  }
  SUBCASE("Ctrl-C drops an unfinished line and block") {
    user.type(".rept 2\n");
    user.await("... ");
    user.type("nonsense");
    user.await("nonsense");
    user.interruptEditor();
    user.converse("p 2 + 2\n", "2 + 2 = 4");
  }
  SUBCASE("Ctrl-D leaves") {
    user.converse("p 1\n", "1 = 1");
    user.type("\x04");
    CHECK(user.awaitExit() == 0);
  }
}

} // namespace ptovm::test
