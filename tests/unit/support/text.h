// Making text for tests, and looking into it.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>

namespace ptovm::test {

/// For `CHECK(mentions(text, part))`, which shows both if it fails.
bool mentions(llvm::StringRef text, llvm::StringRef part);

/// Anything but one JSON object fails the test.
llvm::json::Object parseJsonObject(llvm::StringRef text);

std::string repeatedText(llvm::StringRef piece, size_t count);

/// It has a byte order mark only if `text` has one.
std::string asUtf16(llvm::StringRef text, bool bigEndian = false);

} // namespace ptovm::test
