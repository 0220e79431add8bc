#include "tests/unit/support/text.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <ostream>

namespace ptovm::test {

bool mentions(llvm::StringRef text, llvm::StringRef part) {
  if (text.contains(part))
    return true;
  MESSAGE("there is no '", part.str(), "' in:\n", text.str());
  return false;
}

llvm::json::Object parseJsonObject(llvm::StringRef text) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    FAIL(llvm::toString(value.takeError()), " in: ", text.str());
  if (!value->getAsObject())
    FAIL("not an object: ", text.str());
  return std::move(*value->getAsObject());
}

std::string repeatedText(llvm::StringRef piece, size_t count) {
  return llvm::join(std::vector(count, piece), "");
}

std::string asUtf16(llvm::StringRef text, bool bigEndian) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string bytes;
  for (const llvm::UTF16 unit : units)
    for (const int shift : {bigEndian ? 8 : 0, bigEndian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  return bytes;
}

} // namespace ptovm::test
