// The tokens of MLIR text. Whatever stands in angle brackets stays inside one token, because
// dimension lists such as `0x64xf32` follow rules of their own.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace ptovm::ir {

enum class TokenKind : uint8_t {
  Word,      ///< `pto.tadd`, `f32`, `memref<4xf32>`.
  Value,     ///< `%x`, `%r#1`.
  Symbol,    ///< `@f`.
  Block,     ///< `^bb0`.
  Type,      ///< `!pto.ptr<f32>`.
  Attribute, ///< `#pto.layout<nd>`.
  Angle,     ///< `<PIPE_V>`.
  String,
  Number,
  Punctuation,
  End,
};

struct Token {
  TokenKind kind = TokenKind::End;
  llvm::StringRef text;

  /// Whether it is this word or this punctuation.
  bool is(llvm::StringRef spelling) const { return text == spelling; }
};

/// `text` without its leading white space and comments. `;;` starts a comment as `//` does, so
/// that a file can carry the lines of a golden test.
llvm::StringRef skipBlank(llvm::StringRef text);

/// The last token is `End`. Throws an `Error`.
std::vector<Token> tokenize(llvm::StringRef text);

} // namespace ptovm::ir
