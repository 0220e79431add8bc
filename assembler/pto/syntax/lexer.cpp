#include "assembler/pto/syntax/lexer.h"

#include "assembler/builder/source_text.h"
#include "assembler/pto/syntax/error.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ptovm::ir {
namespace {

bool isSuffixCharacter(char c) { return isNameCharacter(c) || c == '-'; }

size_t endOfRun(llvm::StringRef text, size_t from, bool (*belongs)(char)) {
  return std::min(text.find_if_not(belongs, from), text.size());
}

/// Of the character that starts `text`, which must be UTF-8.
size_t characterBytes(llvm::StringRef text) {
  if (text.empty() || llvm::isASCII(text[0]))
    return 1;
  const llvm::StringRef character = firstCharacterOf(text).text;
  if (const std::optional<EncodingError> error = findEncodingError(character))
    throw Error(error->where, error->message, error->help);
  return character.size();
}

size_t endOfString(llvm::StringRef text, size_t quote) {
  for (size_t at = quote + 1; at < text.size() && text[at] != '\n';
       at += characterBytes(text.substr(at))) {
    if (text[at] == '"')
      return at + 1;
    if (text[at] == '\\')
      ++at;
  }
  throw Error(text.substr(quote, 1), "this string is never closed");
}

/// Just past the `>` that matches a `<` at `open`; `open` itself if no `<` is there.
size_t endOfAngles(llvm::StringRef text, size_t open) {
  if (!text.substr(open).starts_with("<"))
    return open;
  size_t depth = 0;
  for (size_t at = open; at < text.size();) {
    const llvm::StringRef rest = text.substr(at);
    if (rest[0] == '"') {
      at = endOfString(text, at);
    } else if (rest.starts_with("//")) {
      at = text.size() - skipBlank(rest).size();
    } else if (rest.starts_with("->")) {
      at += 2;
    } else if (rest[0] == '%') {
      break;
    } else {
      at += characterBytes(rest);
      depth += rest[0] == '<' ? 1U : 0U;
      if (rest[0] == '>' && --depth == 0)
        return at;
    }
  }
  throw Error(text.substr(open, 1), "this '<' is never closed");
}

/// A named type or attribute may have blanks before its `<`.
size_t endOfParameters(llvm::StringRef text, size_t nameEnd) {
  const llvm::StringRef rest = skipBlank(text.substr(nameEnd));
  return rest.starts_with("<") ? endOfAngles(text, text.size() - rest.size()) : nameEnd;
}

size_t endOfNumber(llvm::StringRef text) {
  const size_t end = endOfRun(text, 1, isNameCharacter);
  const bool hasSignedExponent = end < text.size() && llvm::toLower(text[end - 1]) == 'e' &&
                                 (text[end] == '+' || text[end] == '-') &&
                                 !text.take_front(end).contains('x');
  return hasSignedExponent ? endOfRun(text, end + 1, llvm::isDigit) : end;
}

[[noreturn]] void refuseCharacter(llvm::StringRef text) {
  const SourceCharacter character = firstCharacterOf(text.take_front(characterBytes(text)));
  if (llvm::isPrint(text[0]))
    throw Error(character.text, formatText("unexpected character '{}'", character.text));
  throw Error(character.text, "unexpected character " + character.number(),
              "outside comments and strings, PTO IR is plain ASCII");
}

Token prefixedToken(llvm::StringRef text, TokenKind kind) {
  if (kind == TokenKind::Symbol && text.starts_with("@\""))
    return {kind, text.take_front(endOfString(text, 1))};
  size_t end = endOfRun(text, 1, isSuffixCharacter);
  if (text.substr(end - 1).starts_with("->"))
    --end;
  if (end == 1)
    throw Error(text.take_front(1), formatText("a name must follow '{}'", text.take_front(1)));
  if (kind == TokenKind::Value && text.substr(end).starts_with("#"))
    end = endOfRun(text, end + 1, llvm::isDigit);
  if (kind == TokenKind::Type || kind == TokenKind::Attribute)
    end = endOfParameters(text, end);
  return {kind, text.take_front(end)};
}

Token firstToken(llvm::StringRef text) {
  const char first = text[0];
  if (llvm::isAlpha(first) || first == '_') {
    const size_t end = endOfRun(text, 0, isNameCharacter);
    const bool isOpName = text.take_front(end).contains('.');
    return {TokenKind::Word, text.take_front(isOpName ? end : endOfAngles(text, end))};
  }
  if (llvm::isDigit(first) || (first == '-' && text.size() > 1 && llvm::isDigit(text[1])))
    return {TokenKind::Number, text.take_front(endOfNumber(text))};
  if (text.starts_with("->"))
    return {TokenKind::Punctuation, text.take_front(2)};
  switch (first) {
  case '%':
    return prefixedToken(text, TokenKind::Value);
  case '@':
    return prefixedToken(text, TokenKind::Symbol);
  case '^':
    return prefixedToken(text, TokenKind::Block);
  case '!':
    return prefixedToken(text, TokenKind::Type);
  case '#':
    return prefixedToken(text, TokenKind::Attribute);
  case '"':
    return {TokenKind::String, text.take_front(endOfString(text, 0))};
  default:
    break;
  }
  // `<{` opens the properties of an op in generic form.
  if (first == '<' && !skipBlank(text.drop_front()).starts_with("{"))
    return {TokenKind::Angle, text.take_front(endOfAngles(text, 0))};
  if (!llvm::StringRef("()[]{}<>,:=?*+-").contains(first))
    refuseCharacter(text);
  return {TokenKind::Punctuation, text.take_front(1)};
}

} // namespace

llvm::StringRef skipBlank(llvm::StringRef text) {
  for (text = text.ltrim(); text.starts_with("//") || text.starts_with(";;");)
    text = text.substr(text.find('\n')).ltrim();
  return text;
}

std::vector<Token> tokenize(llvm::StringRef text) {
  std::vector<Token> tokens;
  for (llvm::StringRef rest = skipBlank(text); !rest.empty();) {
    tokens.push_back(firstToken(rest));
    rest = skipBlank(rest.drop_front(tokens.back().text.size()));
  }
  tokens.push_back({TokenKind::End, (tokens.empty() ? text : tokens.back().text).take_back(0)});
  return tokens;
}

} // namespace ptovm::ir
