#include "assembler/pto/run_comments.h"

#include "isa/support/words.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ptovm::ir {
namespace {

/// Each turns on one of the vendor's passes that order the pipes.
constexpr llvm::StringLiteral syncOptions = "enable-insert-sync enable-graph-sync-solver "
                                            "enable-inject-barrier-all-sync enable-bufid_sync";

bool asksForSync(llvm::StringRef command) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(command, words);
  return llvm::any_of(words, [](llvm::StringRef word) {
    const auto [name, value] = word.ltrim('-').split('=');
    return word.starts_with("-") && findWord(syncOptions, name) && value != "0" &&
           !value.equals_insensitive("false");
  });
}

std::optional<bool> asksForLevel3(llvm::StringRef arguments) {
  llvm::StringRef level = arguments.split("-pto-level").second.ltrim("= ");
  if (level.empty() || !arguments.contains("%s"))
    return std::nullopt;
  level.consume_front("level");
  return level.starts_with("3");
}

} // namespace

RunComments::RunComments(llvm::StringRef text) {
  bool namesArch = false;
  bool isContinued = false;
  bool mustFail = false;
  std::set<std::optional<bool>> levels[2]; // By `mustFail`.
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef command = line.split("// RUN:").second.trim();
    if (!std::exchange(isContinued, command.ends_with("\\")))
      mustFail = command.starts_with("not ");
    if (command.contains("ptoas"))
      levels[mustFail ? 1 : 0].insert(
          asksForLevel3(command.split("ptoas").second.split('|').first));
    if (mustFail)
      continue;
    insertsSync |= asksForSync(command);
    const llvm::StringRef arch = command.split("-pto-arch").second.ltrim("= ");
    if (!arch.empty() && !std::exchange(namesArch, true))
      product = findProduct(arch.take_while(llvm::isAlnum));
  }
  if (const auto &named = levels[levels[0].empty() ? 1 : 0]; named.size() == 1)
    isLevel3 = *named.begin();
}

} // namespace ptovm::ir
