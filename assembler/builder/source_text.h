// Files as people save them, turned into the one form that the front ends read.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace ptovm {

/// Valid UTF-8 with `\n` line ends and no byte-order mark. UTF-16 is converted, and bytes of
/// another encoding become U+FFFD. It fails on a file that is not text.
llvm::Expected<std::string> decodeSource(llvm::StringRef contents);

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
