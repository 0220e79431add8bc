#include "isa/support/format.h"

namespace ptovm {

std::string detail::substitute(llvm::StringRef pattern, llvm::ArrayRef<std::string> arguments) {
  std::string text;
  for (const std::string &argument : arguments) {
    auto [before, after] = pattern.split("{}");
    text.append(before).append(argument);
    pattern = after;
  }
  return text.append(pattern);
}

std::string countOf(uint64_t count, llvm::StringRef noun) {
  return formatText(count == 1 ? "{} {}" : "{} {}s", count, noun);
}

} // namespace ptovm
