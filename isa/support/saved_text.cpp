#include "isa/support/saved_text.h"

#include "isa/support/text.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>

#include <utility>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral dosEndMark = "\x1A";

/// Without a byte-order mark, UTF-16 shows by the zero byte of a first character in ASCII.
TextEncoding detectEncoding(llvm::StringRef bytes) {
  if (bytes.size() < 2)
    return TextEncoding::EightBit;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0))
    return TextEncoding::Utf16Little;
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0))
    return TextEncoding::Utf16Big;
  return TextEncoding::EightBit;
}

llvm::endianness byteOrderOf(TextEncoding encoding) {
  return encoding == TextEncoding::Utf16Big ? llvm::endianness::big : llvm::endianness::little;
}

/// Keeps a byte-order mark. Nothing for broken UTF-16.
std::optional<std::string> toEightBits(llvm::StringRef bytes, TextEncoding encoding) {
  if (encoding == TextEncoding::EightBit)
    return bytes.str();
  // The converter takes the byte order from a first mark, which it drops.
  const std::string marked =
      (encoding == TextEncoding::Utf16Big ? "\xFE\xFF" : "\xFF\xFE") + bytes.str();
  std::string text;
  if (marked.size() % 2 != 0 ||
      !llvm::convertUTF16ToUTF8String(llvm::ArrayRef(marked.data(), marked.size()), text))
    return std::nullopt;
  return text;
}

} // namespace

llvm::Expected<SavedText> SavedText::decode(llvm::StringRef contents) {
  SavedText saved;
  saved.encoding_ = detectEncoding(contents);
  const std::optional<std::string> converted = toEightBits(contents, saved.encoding_);
  if (!converted)
    return llvm::createStringError("the file starts as UTF-16 text, but is not");
  llvm::StringRef text = *converted;
  if (text.contains('\0'))
    return llvm::createStringError(
        "the file is neither bytecode nor text in UTF-8 or UTF-16: it holds a zero byte");
  saved.hasByteOrderMark_ = text.consume_front(utf8ByteOrderMark);
  saved.hasEndMark_ = text.consume_back(dosEndMark);
  saved.text_ = text.str();
  return saved;
}

std::string SavedText::encode(llvm::StringRef edited) const {
  std::string text = hasByteOrderMark_ ? utf8ByteOrderMark.str() : "";
  text += edited;
  if (hasEndMark_)
    text += dosEndMark;
  if (!isUtf16())
    return text;
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(validText(std::move(text)), units);
  std::string bytes(2 * units.size(), '\0');
  for (size_t index = 0; index < units.size(); ++index)
    llvm::support::endian::write16(&bytes[2 * index], units[index], byteOrderOf(encoding_));
  return bytes;
}

SavedLine takeSavedLine(llvm::StringRef &text) {
  const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  const llvm::StringRef ending = text.take_front(text.starts_with("\r\n") ? 2 : 1);
  text = text.drop_front(ending.size());
  return {line, ending};
}

bool LineDecoder::fill(size_t bytes) {
  while (pending_.size() < bytes && !hasEnded_) {
    if (const std::optional<char> byte = source_())
      pending_ += *byte;
    else
      hasEnded_ = true;
  }
  return pending_.size() >= bytes;
}

std::optional<std::string> LineDecoder::takeEndedLine() {
  const size_t width = encoding_ == TextEncoding::EightBit ? 1 : 2;
  for (size_t at = 0; fill(at + width);) {
    const uint16_t unit =
        width == 1 ? static_cast<uint8_t>(pending_[at])
                   : llvm::support::endian::read16(&pending_[at], byteOrderOf(*encoding_));
    // A CR ends its line at once, since an LF may never follow.
    if (std::exchange(followsCarriageReturn_, unit == '\r') && unit == '\n') {
      pending_.erase(at, width);
    } else if (unit == '\r' || unit == '\n') {
      std::string line = pending_.substr(0, at);
      pending_.erase(0, at + width);
      return line;
    } else {
      at += width;
    }
  }
  return std::nullopt;
}

std::optional<std::string> LineDecoder::next() {
  const bool isFirst = !encoding_;
  if (isFirst) {
    fill(2);
    encoding_ = detectEncoding(pending_);
  }
  const std::optional<std::string> ended = takeEndedLine();
  const std::string converted =
      toEightBits(ended ? *ended : std::exchange(pending_, {}), *encoding_).value_or("\uFFFD");
  llvm::StringRef line = converted;
  if (isFirst)
    line.consume_front(utf8ByteOrderMark);
  if (!ended)
    line.consume_back(dosEndMark);
  if (!ended && line.empty())
    return std::nullopt;
  return validText(line.str());
}

} // namespace ptovm
