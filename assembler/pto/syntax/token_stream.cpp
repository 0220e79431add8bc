#include "assembler/pto/syntax/token_stream.h"

#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/literal.h"
#include "isa/support/format.h"

#include <algorithm>

namespace ptovm::ir {
namespace {

bool isOneOf(const Token &token, llvm::StringRef characters) {
  return token.kind == TokenKind::Punctuation && characters.contains(token.text);
}

llvm::StringRef spanning(llvm::StringRef first, llvm::StringRef last) {
  return {first.begin(), static_cast<size_t>(last.end() - first.begin())};
}

} // namespace

const Token &TokenStream::peek(size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

llvm::StringRef TokenStream::take() {
  const llvm::StringRef text = peek().text;
  ++next_;
  return text;
}

bool TokenStream::accept(llvm::StringRef spelling) {
  if (!at(spelling))
    return false;
  ++next_;
  return true;
}

void TokenStream::expect(llvm::StringRef spelling) {
  if (!accept(spelling))
    failExpecting(formatText("'{}'", spelling));
}

llvm::StringRef TokenStream::expect(TokenKind kind, llvm::StringRef description) {
  if (!at(kind))
    failExpecting(description);
  return take();
}

void TokenStream::failExpecting(llvm::StringRef description) const {
  constexpr size_t longestQuote = 40;
  const llvm::StringRef found = peek().text;
  if (at(TokenKind::End))
    throw Error(found, formatText("expected {}, but the file ends", description));
  throw Error(found, formatText("expected {}, not '{}'", description,
                                found.split('\n').first.take_front(longestQuote)));
}

void TokenStream::listUntil(llvm::StringRef close, llvm::function_ref<void()> item) {
  if (accept(close))
    return;
  do
    item();
  while (accept(","));
  expect(close);
}

bool TokenStream::atType(size_t ahead) const {
  const Token &token = peek(ahead);
  return token.kind == TokenKind::Type || token.kind == TokenKind::Angle ||
         (token.kind == TokenKind::Word && isBuiltinType(token.text));
}

const Type *TokenStream::type() {
  if (!at(TokenKind::Type) && !at(TokenKind::Word) && !at(TokenKind::Angle))
    failExpecting("a type");
  return &types_.get(take());
}

std::vector<const Type *> TokenStream::typeList() {
  std::vector<const Type *> list;
  if (accept("(")) {
    listUntil(")", [&] {
      list.push_back(type());
      std::vector<Attr> ignored;
      dictionary(ignored);
    });
    return list;
  }
  do
    list.push_back(type());
  while (at(",") && atType(1) && accept(","));
  return list;
}

llvm::StringRef TokenStream::balanced() {
  if (at(TokenKind::End) || isOneOf(peek(), ")]},"))
    failExpecting("a value");
  const llvm::StringRef first = peek().text;
  for (size_t depth = 0;;) {
    if (at(TokenKind::End))
      throw Error(first, formatText("this '{}' is never closed", first));
    if (isOneOf(peek(), "([{"))
      ++depth;
    else if (isOneOf(peek(), ")]}"))
      --depth;
    else if (at(TokenKind::Number) && peek(1).is(":"))
      checkTypedLiteral(peek().text, peek(2).text);
    const llvm::StringRef last = take();
    if (depth == 0)
      return spanning(first, last);
  }
}

llvm::StringRef TokenStream::attributeValue() {
  const bool isCall = at(TokenKind::Word) && peek(1).is("(");
  const llvm::StringRef first = balanced();
  llvm::StringRef last = isCall || accept("->") ? balanced() : first;
  // `@module::@function` names its last part.
  while (at(":") && peek(1).is(":")) {
    next_ += 2;
    last = expect(TokenKind::Symbol, "a symbol");
  }
  if (accept(":"))
    balanced();
  return first.starts_with("@") ? last : spanning(first, last);
}

void TokenStream::dictionary(std::vector<Attr> &attributes) {
  if (!accept("{"))
    return;
  listUntil("}", [&] {
    const llvm::StringRef key =
        at(TokenKind::String) ? take().trim('"') : expect(TokenKind::Word, "an attribute's name");
    attributes.push_back({key, accept("=") ? attributeValue() : key});
  });
}

llvm::StringRef TokenStream::location() {
  if (!at("loc") || !peek(1).is("("))
    return {};
  take();
  return balanced().drop_front().drop_back();
}

} // namespace ptovm::ir
