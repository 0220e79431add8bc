// Enough of a C++ lexer to edit a file: it knows comments, literals and preprocessor lines.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace ptovm::cxx {

struct CxxToken {
  /// A word, a number, a literal, or one character of punctuation. It points into the text.
  llvm::StringRef text;
  /// The preprocessor line that holds it, counted from 1; 0 outside one.
  uint32_t directive = 0;

  bool isWord() const;
};

std::vector<CxxToken> tokensOf(llvm::StringRef text);

/// The bracket that pairs with the one at `bracket`, in either direction; `tokens.size()` if none.
size_t partnerOf(const std::vector<CxxToken> &tokens, size_t bracket);

} // namespace ptovm::cxx
