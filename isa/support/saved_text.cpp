#include "isa/support/saved_text.h"

#include "isa/support/text.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral dosEndMark = "\x1A";

} // namespace

llvm::Expected<SavedText> SavedText::decode(llvm::StringRef contents) {
  SavedText saved;
  std::string converted;
  llvm::StringRef text = contents;
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()})) {
    // The converter needs its units aligned, which those of a copy are.
    if (!llvm::convertUTF16ToUTF8String(
            llvm::SmallVector<char, 0>(contents.begin(), contents.end()), converted))
      return llvm::createStringError("it starts as UTF-16, but is not");
    saved.byteOrderMark_ = contents.take_front(2);
    text = converted;
  } else if (text.consume_front(utf8ByteOrderMark)) {
    saved.byteOrderMark_ = utf8ByteOrderMark;
  }
  if (text.contains('\0'))
    return llvm::createStringError("it holds a zero byte, as UTF-32 does, and UTF-16 without a "
                                   "byte-order mark; save it as UTF-8");
  saved.hasEndMark_ = text.consume_back(dosEndMark);
  saved.text_ = text.str();
  return saved;
}

std::string SavedText::encode(llvm::StringRef edited) const {
  std::string text = edited.str();
  if (hasEndMark_)
    text += dosEndMark;
  if (!isUtf16())
    return byteOrderMark_ + text;
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(validText(std::move(text)), units);
  const llvm::endianness order =
      byteOrderMark_ == "\xFE\xFF" ? llvm::endianness::big : llvm::endianness::little;
  std::string bytes(2 * units.size(), '\0');
  for (size_t index = 0; index < units.size(); ++index)
    llvm::support::endian::write16(&bytes[2 * index], units[index], order);
  return byteOrderMark_ + bytes;
}

SavedLine takeSavedLine(llvm::StringRef &text) {
  const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  const llvm::StringRef ending = text.take_front(text.starts_with("\r\n") ? 2 : 1);
  text = text.drop_front(ending.size());
  return {line, ending};
}

} // namespace ptovm
