// A position among the tokens, and the pieces of syntax that all ops share.
#pragma once

#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/op.h"

namespace ptovm::ir {

class TokenStream {
public:
  TokenStream(std::vector<Token> tokens, TypeTable &types)
      : tokens_(std::move(tokens)), types_(types) {}

  const Token &peek(size_t ahead = 0) const;
  bool at(TokenKind kind) const { return peek().kind == kind; }
  bool at(llvm::StringRef spelling) const { return peek().is(spelling); }
  llvm::StringRef take();
  bool accept(llvm::StringRef spelling);
  void expect(llvm::StringRef spelling);
  llvm::StringRef expect(TokenKind kind, llvm::StringRef description);
  [[noreturn]] void failExpecting(llvm::StringRef description) const;

  /// Calls `item` for each of a comma-separated list, up to and including `close`.
  void listUntil(llvm::StringRef close, llvm::function_ref<void()> item);

  bool atType(size_t ahead = 0) const;
  const Type *type();
  /// `A, B` or `(A, B)`.
  std::vector<const Type *> typeList();

  /// One value of an attribute, with any `: type` after it left out of the result.
  llvm::StringRef attributeValue();
  /// `{key = value, unit}`, if that is what comes next.
  void dictionary(std::vector<Attr> &attributes);
  /// What `loc(...)` holds, if that is what comes next.
  llvm::StringRef location();

private:
  /// One token, or a bracket with all that it encloses.
  llvm::StringRef balanced();

  std::vector<Token> tokens_;
  size_t next_ = 0;
  TypeTable &types_;
};

} // namespace ptovm::ir
