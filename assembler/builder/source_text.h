// Files as people save them, turned into the one form that the front ends read.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace ptovm {

/// With `\n` line ends and no byte-order mark. UTF-16 is converted. Bytes that are not UTF-8 stay:
/// a comment may hold them, and a lexer refuses them anywhere else. It fails on what is not text.
llvm::Expected<std::string> decodeSource(llvm::StringRef contents);

/// The error for text that is not UTF-8.
struct EncodingError {
  llvm::StringRef where; ///< The first such byte.
  std::string message;
  std::string help;
};

std::optional<EncodingError> findEncodingError(llvm::StringRef text);

struct SourceCharacter {
  llvm::StringRef text;
  uint32_t code = 0;

  /// Such as `U+00A0`.
  std::string number() const;
};

/// `text` is not empty. A byte that starts no character stands for U+FFFD.
SourceCharacter firstCharacterOf(llvm::StringRef text);

/// The character that starts `text`, for a message: `'，' (U+FF0C, a full-width ',')`.
std::string describeCharacter(llvm::StringRef text);

} // namespace ptovm
