// The tokens of one statement. They are made on demand, so a copy of a cursor is a look-ahead.
#pragma once

#include "isa/numeric/scalar.h"

#include <string>

namespace ptovm {

/// Thrown to abandon a statement, and caught before it leaves the text front end.
struct SyntaxError {
  llvm::StringRef where; ///< Inside the text of the statement.
  /// Empty when the cause is an earlier error, which has been reported.
  std::string message;
  std::string help;
};

struct Token {
  /// A `Local` is a `%name`.
  enum class Kind : uint8_t { End, Name, Local, Number, String, Punctuation };
  Kind kind = Kind::End;
  llvm::StringRef text;

  bool is(llvm::StringRef punctuation) const {
    return kind == Kind::Punctuation && text == punctuation;
  }
  bool isKeyword(llvm::StringRef word) const {
    return kind == Kind::Name && text.equals_insensitive(word);
  }
  /// A name or a string without its `%`, quotes and escapes.
  std::string content() const;
  Scalar number() const;
};

class Cursor {
public:
  explicit Cursor(llvm::StringRef text) : rest_(text), token_{{}, text.take_front(0)} { next(); }

  const Token &peek() const { return token_; }
  Token peekSecond() const;
  Token next();
  bool atEnd() const { return token_.kind == Token::Kind::End; }
  /// Whether `key=` comes next.
  bool atOption() const { return token_.kind == Token::Kind::Name && peekSecond().is("="); }
  bool accept(llvm::StringRef punctuation);
  bool acceptKeyword(llvm::StringRef word);

  void expect(llvm::StringRef punctuation);
  Token expect(Token::Kind kind, llvm::StringRef what);
  void expectEnd() const;
  [[noreturn]] void failExpecting(llvm::StringRef what) const;

  /// From the start of `first` to the end of the token that was taken last.
  llvm::StringRef since(const Token &first) const;
  /// From the next token on.
  llvm::StringRef remaining() const;

private:
  llvm::StringRef rest_;
  Token token_;
  const char *takenEnd_ = nullptr;
};

/// Throws a `SyntaxError` at the first byte that is not UTF-8.
void requireUtf8(llvm::StringRef text);
/// Without white space, wide kinds included, at either end.
llvm::StringRef trimSpace(llvm::StringRef text);
/// Bytes of the string or quoted name that starts `text`; 0 if it never closes.
size_t quotedBytes(llvm::StringRef text);
llvm::StringRef withoutComment(llvm::StringRef line);
/// In quotes for a message, and cut if it is long.
std::string quoteSource(llvm::StringRef text);

} // namespace ptovm
