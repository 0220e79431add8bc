#include "interp/io/npy.h"

#include "interp/state/fault.h"
#include "isa/module/module.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <functional>

namespace ptovm {
namespace {

constexpr llvm::StringLiteral npyMagic = "\x93NUMPY";

/// Reads the Python dictionary literal that describes the array.
class NpyDictionaryReader {
public:
  NpyDictionaryReader(llvm::StringRef text, llvm::StringRef path) : rest_(text), path_(path) {}

  NpyHeader read() {
    bool hasType = false;
    bool hasShape = false;
    require("{");
    while (!accept("}")) {
      const llvm::StringRef key = readString();
      require(":");
      if (key == "descr") {
        readType();
        hasType = true;
      } else if (key == "shape") {
        readShape();
        hasShape = true;
      } else if (key == "fortran_order") {
        header_.fortranOrder = accept("True");
        if (!header_.fortranOrder)
          require("False");
      } else {
        refuse("its header has an unknown key");
      }
      accept(",");
    }
    if (!hasType || !hasShape)
      refuse("its header lacks the type or the shape");
    return header_;
  }

private:
  [[noreturn]] void refuse(llvm::StringRef reason) const {
    throw Fault(Code::Input, formatText("cannot load '{}': {}", path_, reason));
  }

  bool accept(llvm::StringRef token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  void require(llvm::StringRef token) {
    if (!accept(token))
      refuse(formatText("its .npy header is malformed: expected '{}'", token));
  }

  llvm::StringRef readString() {
    const llvm::StringRef quote = accept("\"") ? "\"" : "'";
    if (quote == "'")
      require(quote);
    const llvm::StringRef text = rest_.substr(0, rest_.find(quote));
    rest_ = rest_.drop_front(text.size());
    require(quote);
    return text;
  }

  void readType() {
    if (accept("["))
      refuse("it is a structured array, not an array of numbers");
    llvm::StringRef text = readString();
    header_.bigEndian = text.starts_with(">");
    text = text.ltrim("<>|=");
    if (text.starts_with("O"))
      refuse("it is an object array, which holds pickled Python values instead of numbers");
    constexpr int64_t widestItem = 32;
    if (text.empty() || !llvm::StringRef("iufbcV").contains(text[0]) ||
        text.drop_front().getAsInteger(10, header_.itemBytes) || header_.itemBytes < 1 ||
        header_.itemBytes > widestItem)
      refuse(formatText("its dtype '{}' is not a type of number", text.take_front(16)));
    header_.kind = text[0];
  }

  void readShape() {
    constexpr size_t mostDimensions = 64;
    header_.shape.clear();
    require("(");
    while (!accept(")")) {
      int64_t extent = 0;
      if (rest_.consumeInteger(10, extent) || extent < 0 || header_.shape.size() == mostDimensions)
        refuse("its .npy header has a malformed shape");
      header_.shape.push_back(extent);
      accept("L"); // Python 2 wrote long integers so.
      accept(",");
    }
  }

  llvm::StringRef rest_;
  llvm::StringRef path_;
  NpyHeader header_;
};

void checkNpyDataLength(const NpyHeader &header, size_t dataBytes, llvm::StringRef path) {
  int64_t bytes = header.itemBytes;
  for (const int64_t extent : header.shape)
    if (llvm::MulOverflow(bytes, extent, bytes))
      throw Fault(Code::Input, formatText("cannot load '{}': its shape {} is impossibly large",
                                          path, header.shapeText()));
  if (static_cast<size_t>(bytes) != dataBytes)
    throw Fault(Code::Input,
                formatText("cannot load '{}': {} of shape {} takes {} bytes, but {} follow its "
                           "header",
                           path, header.typeName(), header.shapeText(), bytes, dataBytes));
}

} // namespace

NpyHeader NpyHeader::forTensor(ElementType type, llvm::ArrayRef<int64_t> shape) {
  NpyHeader header;
  header.itemBytes = bytesOf(type);
  header.shape = shape.vec();
  if ((types::floats | types::f64).contains(type))
    header.kind = 'f';
  else
    header.kind = (types::i8 | types::i16 | types::i32 | types::i64).contains(type) ? 'i' : 'u';
  if (bitsOf(type) == 4) {
    if (header.shape.back() % 2 != 0)
      header.shape = {header.itemCount()};
    header.shape.back() = bytesOf(type, header.shape.back());
  }
  return header;
}

int64_t NpyHeader::itemCount() const { return productOfExtents(shape); }

std::string NpyHeader::typeName() const {
  const int64_t bits = itemBytes * 8;
  switch (kind) {
  case 'b':
    return "bool";
  case 'i':
    return formatText("int{}", bits);
  case 'u':
    return formatText("uint{}", bits);
  case 'f':
    return formatText("float{}", bits);
  case 'c':
    return formatText("complex{}", bits);
  default:
    return formatText("void{}", bits);
  }
}

std::string NpyHeader::shapeText() const {
  std::string text;
  for (const int64_t extent : shape)
    text += formatText(text.empty() ? "{}" : ", {}", extent);
  return formatText(shape.size() == 1 ? "({},)" : "({})", text);
}

std::string NpyHeader::encode() const {
  const char *order = bigEndian ? ">" : "<";
  std::string dictionary =
      "{" + formatText("'descr': '{}{}{}', 'fortran_order': {}, 'shape': {}, ",
                       itemBytes == 1 ? "|" : order, std::string(1, kind), itemBytes,
                       fortranOrder ? "True" : "False", shapeText());
  dictionary += '}';
  const size_t prefixBytes = npyMagic.size() + 4;
  dictionary.resize(llvm::alignTo(prefixBytes + dictionary.size() + 1, 64) - prefixBytes - 1, ' ');
  dictionary += '\n';
  const std::string versionAndLength = {1, 0, static_cast<char>(dictionary.size() & 0xFF),
                                        static_cast<char>(dictionary.size() >> 8)};
  return npyMagic.str() + versionAndLength + dictionary;
}

bool hasNpyMagic(llvm::StringRef contents) { return contents.starts_with(npyMagic); }

NpyHeader parseNpyHeader(llvm::StringRef contents, llvm::StringRef path) {
  if (!hasNpyMagic(contents))
    throw Fault(Code::Input, formatText("cannot load '{}': it is not a .npy file", path),
                "save it with numpy.save, or give raw bytes another file extension");
  const auto requireBytes = [&](size_t count) {
    if (contents.size() < count)
      throw Fault(Code::Input, formatText("cannot load '{}': it ends inside its header", path));
  };
  const size_t lengthAt = npyMagic.size() + 2;
  requireBytes(lengthAt + 4);
  const unsigned version = contents.bytes_begin()[npyMagic.size()];
  if (version < 1 || version > 3)
    throw Fault(Code::Input, formatText("cannot load '{}': it has .npy version {}, and only 1 to 3 "
                                        "are known",
                                        path, version));
  const size_t textAt = lengthAt + (version == 1 ? 2 : 4);
  const size_t textBytes = version == 1
                               ? llvm::support::endian::read16le(contents.data() + lengthAt)
                               : llvm::support::endian::read32le(contents.data() + lengthAt);
  requireBytes(textAt + textBytes);

  NpyHeader header = NpyDictionaryReader(contents.substr(textAt, textBytes), path).read();
  header.dataOffset = textAt + textBytes;
  checkNpyDataLength(header, contents.size() - header.dataOffset, path);
  return header;
}

} // namespace ptovm
