#include "isa/module/print_format.h"

#include "isa/support/format.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstdio>

namespace ptovm {
namespace {

constexpr int widestField = 4096;

/// Takes `*` or digits off `rest`, after the `skipped` characters.
llvm::StringRef takeFieldSize(llvm::StringRef &rest, size_t skipped) {
  const llvm::StringRef tail = rest.drop_front(skipped);
  const size_t size = skipped + (tail.starts_with("*") ? 1 : tail.take_while(llvm::isDigit).size());
  return std::exchange(rest, rest.drop_front(size)).take_front(size);
}

bool isTooWide(llvm::StringRef digits) {
  int size = 0;
  return !digits.empty() && digits != "*" && (digits.getAsInteger(10, size) || size > widestField);
}

/// `rest` starts after the `%`.
llvm::Error takeConversion(llvm::StringRef &rest, FormatPiece &piece) {
  const llvm::StringRef start = rest;
  const auto takeAll = [&](llvm::StringRef characters) {
    const llvm::StringRef taken = rest.substr(0, rest.find_first_not_of(characters));
    rest = rest.drop_front(taken.size());
    return taken;
  };
  piece.flags = takeAll("-+ #0");
  piece.width = takeFieldSize(rest, 0);
  if (rest.starts_with("."))
    piece.precision = takeFieldSize(rest, 1);
  piece.length = takeAll("hljzt");
  const llvm::StringRef letter = rest.take_front();
  rest = rest.substr(1);
  const std::string spelled = "%" + start.drop_back(rest.size()).take_while(llvm::isPrint).str();
  if (letter.empty() || !llvm::StringRef("diuoxXcpseEfFgGaA").contains(letter) ||
      (piece.length.size() > 1 && piece.length != "hh" && piece.length != "ll"))
    return llvm::createStringError(formatText("printf has no conversion '{}'", spelled));
  if (isTooWide(piece.width) || isTooWide(piece.precision.substr(1)))
    return llvm::createStringError(
        formatText("the width and the precision of '{}' are at most {}", spelled, widestField));
  piece.conversion = letter.front();
  return llvm::Error::success();
}

ElementType integerTypeOf(const FormatPiece &piece) {
  using enum ElementType;
  const bool isSigned = piece.conversion == 'd' || piece.conversion == 'i';
  if (piece.length.empty())
    return isSigned ? I32 : U32;
  if (piece.length == "h")
    return isSigned ? I16 : U16;
  if (piece.length == "hh")
    return isSigned ? I8 : U8;
  return I64;
}

} // namespace

size_t FormatPiece::valueCount() const {
  return (conversion != 0 ? 1 : 0) + width.count('*') + precision.count('*');
}

llvm::Expected<std::vector<FormatPiece>> parsePrintFormat(llvm::StringRef format) {
  std::vector<FormatPiece> pieces(1);
  while (!format.empty()) {
    if (format.consume_front("%%")) {
      pieces.back().text += '%';
    } else if (format.consume_front("%")) {
      if (llvm::Error error = takeConversion(format, pieces.back()))
        return error;
      pieces.emplace_back();
    } else {
      pieces.back().text += format.front();
      format = format.drop_front();
    }
  }
  return pieces;
}

std::string convertValues(const FormatPiece &piece, llvm::ArrayRef<Scalar> values) {
  const auto sizeOf = [&](llvm::StringRef field, int size) {
    if (field == "*")
      size = static_cast<int>(std::exchange(values, values.drop_front()).front().bits);
    else
      field.getAsInteger(10, size);
    return std::clamp(size, -widestField, widestField);
  };
  const int width = sizeOf(piece.width, 0);
  const int precision = sizeOf(piece.precision.substr(1), piece.precision.empty() ? -1 : 0);
  const auto print = [&](llvm::StringRef conversion, auto... arguments) {
    const std::string format = formatText("%{}*{}", piece.flags, conversion);
    std::string text(size_t{2} * widestField, 0);
    text.resize(static_cast<size_t>(
        std::snprintf(text.data(), text.size(), format.c_str(), width, arguments...)));
    return text;
  };
  const Scalar value = values.front();
  if (piece.takesFloat())
    return print(std::string(".*") + piece.conversion, precision, value.toDouble());
  if (piece.conversion == 'c')
    return print("c", static_cast<int>(value.bits & 0xFF));
  if (piece.conversion == 'p')
    return print("s", ("0x" + llvm::utohexstr(value.bits, true)).c_str());
  return print(std::string(".*ll") + piece.conversion, precision,
               static_cast<long long>(Scalar::fromBits(value.bits, integerTypeOf(piece)).bits));
}

} // namespace ptovm
