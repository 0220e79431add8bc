#include "isa/support/text.h"

#include <llvm/Support/ConvertUTF.h>

#include <vector>

namespace ptovm {

llvm::StringRef afterUtf8(llvm::StringRef text) {
  text = text.drop_while([](char c) { return llvm::isASCII(c); });
  const llvm::UTF8 *stop = text.bytes_begin();
  llvm::isLegalUTF8String(&stop, text.bytes_end());
  return text.drop_front(static_cast<size_t>(stop - text.bytes_begin()));
}

std::string validText(std::string text) {
  if (isUtf8(text))
    return text;
  // Only the conversion to UTF-32 replaces what it cannot read.
  std::vector<llvm::UTF32> codes(text.size() + 1, UNI_UTF32_BYTE_ORDER_MARK_NATIVE);
  const llvm::StringRef bytes = text;
  const llvm::UTF8 *from = bytes.bytes_begin();
  llvm::UTF32 *end = codes.data() + 1;
  llvm::ConvertUTF8toUTF32(&from, bytes.bytes_end(), &end, end + bytes.size(),
                           llvm::lenientConversion);
  std::string valid;
  llvm::convertUTF32ToUTF8String(llvm::ArrayRef(codes.data(), end), valid);
  return valid;
}

std::string replaceEvery(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

} // namespace ptovm
