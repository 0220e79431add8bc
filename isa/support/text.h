// Small operations on text that LLVM Support lacks.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

inline constexpr llvm::StringLiteral utf8ByteOrderMark = "\xEF\xBB\xBF";

/// Of a name that needs no backquotes.
inline bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }
/// As in C, which has neither `.` nor `$`.
inline bool isIdentifierCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// From the first byte that is not UTF-8 on; empty if all of `text` is UTF-8.
llvm::StringRef afterUtf8(llvm::StringRef text);
inline bool isUtf8(llvm::StringRef text) { return afterUtf8(text).empty(); }

/// With U+FFFD in place of bytes that are not UTF-8.
std::string validText(std::string text);

std::string replaceEvery(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to);

} // namespace ptovm
