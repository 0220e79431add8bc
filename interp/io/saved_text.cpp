#include "interp/io/saved_text.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ConvertUTF.h>

namespace ptovm {

SavedText::SavedText(llvm::StringRef contents) {
  const llvm::ArrayRef<char> bytes(contents.data(), contents.size());
  if (llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, text_))
    utf16Mark_ = contents.take_front(2).str();
  else
    text_ = contents.str();
}

std::string SavedText::encode(llvm::StringRef edited) const {
  if (utf16Mark_.empty())
    return edited.str();
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(edited, units);
  const bool bigEndian = utf16Mark_[0] == '\xFE';
  std::string bytes = utf16Mark_;
  for (const llvm::UTF16 unit : units) {
    bytes += static_cast<char>(bigEndian ? unit >> 8 : unit & 0xFF);
    bytes += static_cast<char>(bigEndian ? unit & 0xFF : unit >> 8);
  }
  return bytes;
}

} // namespace ptovm
