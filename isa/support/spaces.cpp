#include "isa/support/spaces.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral wideSpaces[] = {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
                                              "\u200B", "\u202F", "\u3000", "\uFEFF"};

/// Bytes up to and including the quote that closes `text[0]`; all of them if none does.
size_t bytesThroughClosingQuote(llvm::StringRef text) {
  size_t at = 1;
  while (at < text.size() && text[at] != text[0])
    at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

} // namespace

size_t leadingSpaceBytes(llvm::StringRef text) {
  if (text.empty())
    return 0;
  if (llvm::isASCII(text[0]))
    return text[0] != '\n' && llvm::isSpace(text[0]) ? 1 : 0;
  for (llvm::StringRef space : wideSpaces)
    if (text.starts_with(space))
      return space.size();
  return 0;
}

llvm::StringRef withoutLeadingSpace(llvm::StringRef text) {
  while (const size_t bytes = leadingSpaceBytes(text))
    text = text.drop_front(bytes);
  return text;
}

std::string plainSpaces(llvm::StringRef text, llvm::StringRef quotes) {
  std::string plain;
  while (!text.empty()) {
    size_t bytes = leadingSpaceBytes(text);
    if (bytes > 1) {
      plain += ' ';
    } else {
      bytes = quotes.contains(text[0]) ? bytesThroughClosingQuote(text) : 1;
      plain += text.take_front(bytes);
    }
    text = text.drop_front(bytes);
  }
  return plain;
}

} // namespace ptovm
