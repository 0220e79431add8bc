#include "isa/support/words.h"

namespace ptovm {

llvm::StringRef wordAt(llvm::StringRef words, size_t index) {
  for (; index > 0 && !words.empty(); --index)
    words = words.split(' ').second;
  return words.split(' ').first;
}

std::optional<size_t> findWord(llvm::StringRef words, llvm::StringRef word) {
  for (size_t index = 0; !words.empty(); ++index) {
    auto [first, rest] = words.split(' ');
    if (first.equals_insensitive(word))
      return index;
    words = rest;
  }
  return std::nullopt;
}

} // namespace ptovm
