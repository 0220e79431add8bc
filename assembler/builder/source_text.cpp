#include "assembler/builder/source_text.h"

#include "isa/support/format.h"
#include "isa/support/saved_text.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace ptovm {
namespace {

struct OddCharacter {
  llvm::StringLiteral text;
  llvm::StringLiteral name;
};

constexpr OddCharacter oddCharacters[] = {
    {"\u00D7", "a multiplication sign, not '*'"},
    {"\u2013", "an en dash, not '-'"},
    {"\u2014", "an em dash, not '-'"},
    {"\u2018", "a curly quote"},
    {"\u2019", "a curly quote"},
    {"\u201C", "a curly quote, not '\"'"},
    {"\u201D", "a curly quote, not '\"'"},
    {"\u2212", "a minus sign, not '-'"},
    {"\u3001", "an ideographic comma, not ','"},
    {"\u3002", "an ideographic full stop, not '.'"},
    {"\u3010", "a full-width bracket, not '['"},
    {"\u3011", "a full-width bracket, not ']'"},
    {"\uFFFD", "left by an editor in place of bytes that were not UTF-8"},
};

} // namespace

llvm::Expected<std::string> decodeSource(llvm::StringRef contents) {
  llvm::Expected<SavedText> saved = SavedText::decode(contents);
  if (!saved)
    return llvm::createStringError("the file is neither bytecode nor text that ptovm reads: " +
                                   llvm::toString(saved.takeError()));
  std::string text;
  text.reserve(saved->text().size());
  for (llvm::StringRef rest = saved->text(); !rest.empty();) {
    const SavedLine line = takeSavedLine(rest);
    text += line.text;
    if (!line.ending.empty())
      text += '\n';
  }
  return text;
}

std::optional<EncodingError> findEncodingError(llvm::StringRef text) {
  const llvm::StringRef byte = afterUtf8(text).take_front();
  if (byte.empty())
    return std::nullopt;
  return EncodingError{
      byte, formatText("this text is not UTF-8: it has the byte 0x{}", llvm::toHex(byte)),
      "save the file as UTF-8; only comments may be in another encoding"};
}

std::string SourceCharacter::number() const {
  // A width would also cut a longer number.
  return "U+" + llvm::utohexstr(code, /*LowerCase=*/false, code > 0xFFFF ? 0 : 4);
}

SourceCharacter firstCharacterOf(llvm::StringRef text) {
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0;
  if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion) !=
      llvm::conversionOK)
    return {text.take_front(), 0xFFFD};
  return {text.take_front(static_cast<size_t>(next - text.bytes_begin())), code};
}

std::string describeCharacter(llvm::StringRef text) {
  if (llvm::isPrint(text[0]))
    return formatText("'{}'", text.take_front());
  const SourceCharacter character = firstCharacterOf(text);
  const uint32_t code = character.code;
  std::string number = character.number();
  if (code < 0xA0)
    return formatText("{} (a control character)", number);
  if (code >= 0xFF01 && code <= 0xFF5E)
    number += formatText(", a full-width '{}'", std::string(1, static_cast<char>(code - 0xFEE0)));
  for (const OddCharacter &odd : oddCharacters)
    if (odd.text == character.text)
      number.append(", ").append(odd.name);
  return formatText("'{}' ({})", character.text, number);
}

} // namespace ptovm
