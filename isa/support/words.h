// Enumerations are spelled by one string of words in the order of their values.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace ptovm {

/// Word number `index` of the space-separated `words`; empty past the end.
llvm::StringRef wordAt(llvm::StringRef words, size_t index);

/// The position of `word` among `words`, ignoring case.
std::optional<size_t> findWord(llvm::StringRef words, llvm::StringRef word);

template <typename Enum>
std::optional<Enum> findWordAs(llvm::StringRef words, llvm::StringRef word) {
  if (auto index = findWord(words, word))
    return static_cast<Enum>(*index);
  return std::nullopt;
}

} // namespace ptovm
