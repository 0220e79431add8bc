#include "tools/repl/input.h"

#include "isa/support/saved_text.h"
#include "tools/repl/completion.h"
#include "tools/repl/places.h"

#include <llvm/LineEditor/LineEditor.h>
#include <llvm/Support/Process.h>

#include <clocale>
#include <csignal>
#include <cstdio>

namespace ptovm {
namespace {

std::atomic<bool> interruptWasPressed = false;

/// While it lives, Ctrl-C sets the flag, and ends a read that is under way.
class InterruptCatcher {
public:
  InterruptCatcher() {
    struct sigaction action{};
    action.sa_handler = [](int) { interruptWasPressed = true; };
    sigaction(SIGINT, &action, &previous_);
  }
  InterruptCatcher(const InterruptCatcher &) = delete;
  InterruptCatcher &operator=(const InterruptCatcher &) = delete;
  ~InterruptCatcher() {
    sigaction(SIGINT, &previous_, nullptr);
    interruptWasPressed = false;
  }

private:
  struct sigaction previous_{};
};

void readLines(Repl &repl, LineDecoder::ByteSource source,
               llvm::function_ref<void(llvm::StringRef)> execute) {
  LineDecoder decoder(source);
  while (!repl.wantsToQuit()) {
    const std::optional<std::string> line = decoder.next();
    if (!line)
      break;
    execute(*line);
  }
  if (repl.isInsideBlock())
    repl.out() << "error: the input ended inside a block, which was not assembled\n";
}

void readPipe(Repl &repl) {
  const auto nextByte = []() -> std::optional<char> {
    const int byte = std::getchar();
    return byte == EOF ? std::nullopt : std::optional(static_cast<char>(byte));
  };
  readLines(repl, nextByte, [&](llvm::StringRef line) {
    const InterruptCatcher catcher;
    repl.execute(line);
  });
}

void readTerminal(Repl &repl) {
  std::setlocale(LC_CTYPE, ""); // Or libedit drops all that is not ASCII.
  llvm::LineEditor editor("ptovm");
  editor.setListCompleter([&](llvm::StringRef buffer, size_t cursor) {
    const Completions found = completeLine(repl.machine(), buffer.take_front(cursor));
    std::vector<llvm::LineEditor::Completion> completions;
    completions.reserve(found.words.size());
    for (const std::string &word : found.words)
      completions.emplace_back(word.substr(found.typed), word);
    return completions;
  });

  repl.out() << "Type `help` for the commands, or any instruction or directive to run it.\n";
  if (!repl.workbench().isScratchPad())
    repl.out() << describePosition(repl.machine(), repl.core()) << '\n';
  const InterruptCatcher catcher;
  while (!repl.wantsToQuit()) {
    repl.out().flush();
    interruptWasPressed = false;
    editor.setPrompt(repl.isInsideBlock() ? "    ... " : "(ptovm) ");
    const std::optional<std::string> line = editor.readLine();
    const bool wasAbandoned = interruptWasPressed.exchange(false);
    if (line) {
      repl.execute(*line);
      continue;
    }
    repl.out() << '\n';
    if (!wasAbandoned)
      return;
    repl.abandonBlock();
  }
}

} // namespace

std::atomic<bool> &interruptFlag() { return interruptWasPressed; }

void readStandardInput(Repl &repl) {
  if (llvm::sys::Process::StandardInIsUserInput() && repl.out().is_displayed())
    return readTerminal(repl);
  repl.out().enable_colors(false);
  readPipe(repl);
}

void readScript(Repl &repl, llvm::StringRef script) {
  size_t taken = 0;
  const auto nextByte = [&]() -> std::optional<char> {
    return taken == script.size() ? std::nullopt : std::optional(script[taken++]);
  };
  readLines(repl, nextByte, [&](llvm::StringRef line) { repl.execute(line); });
}

} // namespace ptovm
