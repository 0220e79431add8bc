#include "isa/support/format.h"

namespace ptovm::detail {

std::string substitute(llvm::StringRef pattern, llvm::ArrayRef<std::string> arguments) {
  std::string text;
  for (const std::string &argument : arguments) {
    auto [before, after] = pattern.split("{}");
    text.append(before).append(argument);
    pattern = after;
  }
  return text.append(pattern);
}

} // namespace ptovm::detail
