#include "tools/repl/input.h"

#include "interp/state/fault.h"
#include "isa/support/saved_text.h"
#include "tools/repl/completion.h"
#include "tools/repl/places.h"

#include <llvm/LineEditor/LineEditor.h>
#include <llvm/Support/ConvertUTF.h>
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

void forEachLine(const Repl &repl, llvm::StringRef bytes,
                 llvm::function_ref<void(llvm::StringRef)> execute) {
  llvm::Expected<SavedText> saved = SavedText::decode(bytes);
  if (!saved)
    throw Fault(Code::Input,
                "the script is not text that ptovm reads: " + llvm::toString(saved.takeError()));
  for (llvm::StringRef rest = saved->text(); !rest.empty() && !repl.wantsToQuit();)
    execute(takeSavedLine(rest).text);
}

void reportOpenBlock(Repl &repl) {
  if (repl.isInsideBlock())
    repl.out() << "error: the input ended inside a block, which was not assembled\n";
}

/// No more than a line, since the writer may await its answer. Only UTF-16 is read to its end.
std::string readPipedBytes() {
  std::string bytes;
  for (int byte = 0; (byte = std::getchar()) != EOF;) {
    bytes += static_cast<char>(byte);
    if ((byte == '\n' || byte == 0) && !llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
      break;
  }
  return bytes;
}

void readPipe(Repl &repl) {
  for (std::string bytes; !repl.wantsToQuit() && !(bytes = readPipedBytes()).empty();)
    forEachLine(repl, bytes, [&](llvm::StringRef line) {
      const InterruptCatcher catcher;
      repl.execute(line);
    });
  reportOpenBlock(repl);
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

std::atomic<bool> &interruptRequest() { return interruptWasPressed; }

void readStandardInput(Repl &repl) {
  if (llvm::sys::Process::StandardInIsUserInput() && repl.out().is_displayed())
    return readTerminal(repl);
  repl.out().enable_colors(false);
  readPipe(repl);
}

void readScript(Repl &repl, llvm::StringRef script) {
  forEachLine(repl, script, [&](llvm::StringRef line) { repl.execute(line); });
  reportOpenBlock(repl);
}

} // namespace ptovm
