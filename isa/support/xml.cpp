#include "isa/support/xml.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace ptovm {

std::string escapeXml(llvm::StringRef text) {
  std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (const llvm::StringRef banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    valid = llvm::join(llvm::split(valid, banned), "?");
  std::ranges::replace_if(
      valid, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

} // namespace ptovm
