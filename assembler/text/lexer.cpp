#include "assembler/text/lexer.h"

#include "assembler/builder/source_text.h"
#include "isa/support/format.h"
#include "isa/support/spaces.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <charconv>

namespace ptovm {
namespace {

/// As in C, a number takes every letter that follows it, and the sign of an exponent.
size_t numberBytes(llvm::StringRef text) {
  const char exponent = text.starts_with_insensitive("0x") ? 'p' : 'e';
  size_t size = 1;
  while (size < text.size() &&
         (isNameCharacter(text[size]) ||
          ((text[size] == '+' || text[size] == '-') && llvm::toLower(text[size - 1]) == exponent)))
    ++size;
  return size;
}

size_t closedQuoteBytes(llvm::StringRef text) {
  const size_t bytes = quotedBytes(text);
  // In GBK or Shift-JIS, the second byte of a character can look like a backslash before the quote.
  requireUtf8(bytes == 0 ? text : text.take_front(bytes));
  if (bytes != 0)
    return bytes;
  throw SyntaxError{text, formatText("the closing {} is missing", text.take_front())};
}

[[noreturn]] void failOnCharacter(llvm::StringRef text) {
  requireUtf8(text[0] == '\'' ? text : firstCharacterOf(text).text);
  const llvm::StringRef where = text.take_front();
  if (text[0] == '\\')
    throw SyntaxError{text.take_front(1 + text.drop_front().take_while(isNameCharacter).size()),
                      formatText("'\\{}' is not an argument of a macro here",
                                 text.drop_front().take_while(isNameCharacter))};
  throw SyntaxError{where, "unexpected character " + describeCharacter(text),
                    text[0] == '#' ? "a comment starts with ; or //, and a constant needs no #"
                    : llvm::isASCII(text[0]) ? ""
                                             : "outside comments and strings, code is ASCII"};
}

/// Whether `%2` after it takes a remainder. Anywhere else that is a name, as PTO IR has them.
bool endsOperand(const Token &token) {
  return token.kind == Token::Kind::Punctuation ? token.is(")") || token.is("]")
                                                : token.kind != Token::Kind::End;
}

Token scanToken(llvm::StringRef text, const Token &previous) {
  using enum Token::Kind;
  if (text.empty())
    return {End, text};
  const char first = text[0];
  const char second = text.size() > 1 ? text[1] : ' ';
  if (llvm::isDigit(first) || (first == '.' && llvm::isDigit(second)))
    return {Number, text.take_front(numberBytes(text))};
  if (isNameCharacter(first))
    return {Name, text.take_while(isNameCharacter)};
  if (first == '%' &&
      (llvm::isAlpha(second) || second == '_' || (llvm::isDigit(second) && !endsOperand(previous))))
    return {Local, text.take_front(1 + text.drop_front().take_while(isNameCharacter).size())};
  if (first == '%' && second == '`')
    return {Local, text.take_front(1 + closedQuoteBytes(text.drop_front()))};
  if (first == '`' || first == '"')
    return {first == '"' ? String : Name, text.take_front(closedQuoteBytes(text))};
  if (first == '\'' && quotedBytes(text) != 0)
    return {Number, text.take_front(closedQuoteBytes(text))};
  for (llvm::StringRef pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"})
    if (pair[0] == first && pair[1] == second)
      return {Punctuation, text.take_front(2)};
  if (!llvm::StringRef(",:=[](){}@+-*/%<>&|^~!?").contains(first))
    failOnCharacter(text);
  return {Punctuation, text.take_front()};
}

std::string resolveEscapes(llvm::StringRef quoted) {
  std::string text;
  for (llvm::StringRef rest = quoted.drop_front().drop_back(); !rest.empty();) {
    const llvm::StringRef start = rest;
    uint8_t byte = 0;
    if (!rest.consume_front("\\")) {
      text += rest[0];
    } else if (const size_t known = llvm::StringRef("nrt0\\\"'`").find(rest[0]);
               known != llvm::StringRef::npos) {
      text += "\n\r\t\0\\\"'`"[known];
    } else if (rest[0] == 'x' && rest.size() > 2 && !rest.substr(1, 2).getAsInteger(16, byte)) {
      text += static_cast<char>(byte);
      rest = rest.drop_front(2);
    } else {
      throw SyntaxError{start.take_front(2), "unknown escape; write \\\\ for a backslash"};
    }
    rest = rest.drop_front();
  }
  if (!isUtf8(text))
    throw SyntaxError{quoted, "the escapes of this text do not make UTF-8"};
  return text;
}

Scalar parseFloatLiteral(llvm::StringRef literal, bool isHex) {
  llvm::StringRef digits = literal.drop_front(isHex ? 2 : 0);
  const bool isSingle = digits.consume_back_insensitive("f");
  double value = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), value,
                      isHex ? std::chars_format::hex : std::chars_format::general);
  if (end != digits.end() || error != std::errc())
    throw SyntaxError{literal, quoteSource(literal) + (end == digits.end()
                                                           ? " is beyond the range of a float"
                                                           : " is not a number")};
  const Scalar number = Scalar::ofDouble(value);
  return isSingle ? Scalar::ofDouble(convert(number, ElementType::F32).toDouble()) : number;
}

} // namespace

std::string Token::content() const {
  const llvm::StringRef body = text.drop_front(kind == Kind::Local ? 1 : 0);
  return body.starts_with("\"") || body.starts_with("`") ? resolveEscapes(body) : body.str();
}

Scalar Token::number() const {
  if (text.starts_with("'")) {
    const std::string character = resolveEscapes(text);
    if (character.size() != 1)
      throw SyntaxError{text, "a character constant holds one ASCII character"};
    return Scalar::ofInteger(character[0]);
  }
  const bool isHex = text.starts_with_insensitive("0x");
  if (text.find_first_of(isHex ? "pP" : ".eE") != llvm::StringRef::npos)
    return parseFloatLiteral(text, isHex);
  const llvm::StringRef digits = text.rtrim("uUlL");
  uint64_t value = 0;
  if (!digits.getAsInteger(0, value))
    return {value, ElementType::I64};
  const bool onlyDigits =
      isHex ? digits.size() > 2 && llvm::all_of(digits.substr(2), llvm::isHexDigit)
            : llvm::all_of(digits, llvm::isDigit);
  const char *why = !onlyDigits                  ? " is not a number"
                    : digits[0] == '0' && !isHex ? " is not a number: a leading 0 means octal"
                                                 : " does not fit in 64 bits";
  throw SyntaxError{text, quoteSource(text) + why};
}

Token Cursor::peekSecond() const { return scanToken(withoutLeadingSpace(rest_), token_); }

Token Cursor::next() {
  const Token taken = token_;
  takenEnd_ = taken.text.end();
  rest_ = withoutLeadingSpace(rest_);
  token_ = scanToken(rest_, taken);
  rest_ = rest_.drop_front(token_.text.size());
  return taken;
}

bool Cursor::accept(llvm::StringRef punctuation) {
  return token_.is(punctuation) && (next(), true);
}

bool Cursor::acceptKeyword(llvm::StringRef word) {
  return token_.isKeyword(word) && (next(), true);
}

void Cursor::expect(llvm::StringRef punctuation) {
  if (!accept(punctuation))
    failExpecting(quoteSource(punctuation));
}

Token Cursor::expect(Token::Kind kind, llvm::StringRef what) {
  if (token_.kind != kind)
    failExpecting(what);
  return next();
}

void Cursor::expectEnd() const {
  if (!atEnd())
    throw SyntaxError{token_.text, "unexpected " + quoteSource(token_.text),
                      token_.kind == Token::Kind::Local
                          ? "is a comma missing? For a remainder, put a space after %"
                          : ""};
}

void Cursor::failExpecting(llvm::StringRef what) const {
  throw SyntaxError{token_.text, formatText("expected {}{}", what,
                                            atEnd() ? "" : ", found " + quoteSource(token_.text))};
}

llvm::StringRef Cursor::since(const Token &first) const {
  const char *begin = first.text.begin();
  return {begin, static_cast<size_t>(std::max(takenEnd_, begin) - begin)};
}

llvm::StringRef Cursor::remaining() const {
  return {token_.text.begin(), token_.text.size() + rest_.size()};
}

void requireUtf8(llvm::StringRef text) {
  if (const std::optional<EncodingError> error = findEncodingError(text))
    throw SyntaxError{error->where, error->message, error->help};
}

llvm::StringRef trimSpace(llvm::StringRef text) {
  text = withoutLeadingSpace(text);
  for (size_t bytes = 1; bytes <= std::min<size_t>(3, text.size()); ++bytes) {
    if (leadingSpaceBytes(text.take_back(bytes)) == bytes) {
      text = text.drop_back(bytes);
      bytes = 0;
    }
  }
  return text;
}

size_t quotedBytes(llvm::StringRef text) {
  // An apostrophe is common in stray prose, so it only opens the few bytes of a character.
  const size_t reach = text[0] == '\'' ? std::min<size_t>(text.size(), 6) : text.size();
  for (size_t index = 1; index < reach; index += text[index] == '\\' ? 2U : 1U)
    if (text[index] == text[0])
      return index + 1;
  return 0;
}

llvm::StringRef withoutComment(llvm::StringRef line) {
  for (size_t index = 0; index < line.size(); ++index) {
    const char c = line[index];
    if (c == ';' || (c == '/' && line.substr(index).starts_with("//")))
      return line.take_front(index);
    if (c != '"' && c != '`' && c != '\'')
      continue;
    const size_t bytes = quotedBytes(line.substr(index));
    if (bytes == 0 && c != '\'')
      break;
    index += std::max<size_t>(bytes, 1) - 1;
  }
  return line;
}

std::string quoteSource(llvm::StringRef text) {
  constexpr size_t longest = 60;
  return formatText("'{}{}'", validText(text.take_front(longest).str()),
                    text.size() > longest ? "..." : "");
}

} // namespace ptovm
