#include "isa/support/xml.h"

#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>

namespace ptovm {

std::string escapeXml(llvm::StringRef text) {
  std::string valid = validText(text.str());
  for (const llvm::StringRef banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    valid = replaceEvery(valid, banned, "?");
  std::ranges::replace_if(
      valid, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

} // namespace ptovm
