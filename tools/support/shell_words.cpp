#include "tools/support/shell_words.h"

#include "isa/support/text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

namespace ptovm {

std::string joinForShell(llvm::ArrayRef<std::string> words) {
  const auto isPlain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("-_./=@,:+%").contains(c);
  };
  std::vector<std::string> quoted;
  for (const std::string &word : words)
    quoted.push_back(!word.empty() && llvm::all_of(word, isPlain)
                         ? word
                         : "'" + replaceEvery(word, "'", "'\\''") + "'");
  return llvm::join(quoted, " ");
}

void appendShellWords(llvm::StringRef text, std::vector<std::string> &words) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> tokens;
  llvm::cl::TokenizeGNUCommandLine(text, saver, tokens);
  llvm::append_range(words, tokens);
}

} // namespace ptovm
