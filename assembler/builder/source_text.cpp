#include "assembler/builder/source_text.h"

#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace ptovm {
namespace {

struct OddCharacter {
  llvm::StringLiteral text;
  llvm::StringLiteral name;
};

constexpr llvm::StringLiteral wideSpaces[] = {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
                                              "\u200B", "\u202F", "\u3000", "\uFEFF"};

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
    {"\uFFFD", "which stands for bytes that are not UTF-8"},
};

/// The byte-order mark that UTF-16 text has, or should have had; empty for other text.
llvm::StringRef utf16Mark(llvm::StringRef bytes) {
  if (bytes.size() < 2)
    return {};
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0))
    return "\xFF\xFE";
  return bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0) ? "\xFE\xFF" : "";
}

} // namespace

llvm::Expected<std::string> decodeSource(llvm::StringRef contents) {
  std::string converted;
  if (const llvm::StringRef mark = utf16Mark(contents); !mark.empty()) {
    contents.consume_front(mark);
    const std::string marked = mark.str().append(contents);
    if (marked.size() % 2 != 0 ||
        !llvm::convertUTF16ToUTF8String(llvm::ArrayRef(marked.data(), marked.size()), converted))
      return llvm::createStringError("the file starts as UTF-16 text, but is not");
    contents = converted;
  }
  if (contents.contains('\0'))
    return llvm::createStringError(
        "the file is neither bytecode nor text in UTF-8 or UTF-16: it holds a zero byte");
  contents.consume_front(utf8ByteOrderMark);
  contents.consume_back("\x1A"); // The end-of-file mark of DOS.
  std::string text;
  text.reserve(contents.size());
  for (size_t index = 0; index < contents.size(); ++index)
    if (contents[index] != '\r')
      text += contents[index];
    else if (!contents.substr(index + 1).starts_with("\n"))
      text += '\n';
  return validText(std::move(text));
}

size_t leadingSpaceBytes(llvm::StringRef text) {
  if (text.empty())
    return 0;
  if (llvm::isASCII(text[0]))
    return text[0] != '\n' && llvm::isSpace(text[0]) ? 1 : 0;
  for (llvm::StringRef space : wideSpaces)
    if (text.starts_with(space))
      return space.size();
  return 0;
}

std::string describeCharacter(llvm::StringRef text) {
  if (llvm::isPrint(text[0]))
    return formatText("'{}'", text.take_front());
  const llvm::UTF8 *next = text.bytes_begin();
  llvm::UTF32 code = 0xFFFD;
  llvm::convertUTF8Sequence(&next, text.bytes_end(), &code, llvm::strictConversion);
  const llvm::StringRef character = text.take_front(static_cast<size_t>(next - text.bytes_begin()));
  std::string number = llvm::utohexstr(code);
  number.insert(0, "U+" + std::string(number.size() < 4 ? 4 - number.size() : 0, '0'));
  if (code < 0xA0)
    return formatText("{} (a control character)", number);
  if (code >= 0xFF01 && code <= 0xFF5E)
    number += formatText(", a full-width '{}'", std::string(1, static_cast<char>(code - 0xFEE0)));
  for (const OddCharacter &odd : oddCharacters)
    if (odd.text == character)
      number.append(", ").append(odd.name);
  return formatText("'{}' ({})", character, number);
}

} // namespace ptovm
