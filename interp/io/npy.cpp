#include "interp/io/npy.h"

#include "interp/io/files.h"
#include "interp/state/fault.h"
#include "isa/module/module.h"

#include <llvm/ADT/StringExtras.h>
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
        header_.shape = readShape();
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
  [[noreturn]] void refuse(llvm::StringRef reason) const { refuseLoad(path_, reason); }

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
    rest_ = rest_.ltrim();
    const llvm::StringRef start = rest_;
    header_.itemBytes = readItem(0);
    if (!start.starts_with("["))
      return;
    // The header is written again in version 1, which has 16 bits for its length, and is Latin-1.
    constexpr size_t longestFields = 60000;
    header_.kind = '[';
    header_.bigEndian = false;
    header_.fields = start.drop_back(rest_.size());
    if (header_.itemBytes == 0 || header_.fields.size() > longestFields ||
        !llvm::isASCII(header_.fields))
      refuse("it is a structured array whose fields are empty, too many, or not named in ASCII");
  }

  /// Returns its size.
  int64_t readItem(unsigned depth) {
    constexpr unsigned deepestStructure = 32;
    if (!accept("["))
      return readNumberType(depth > 0);
    int64_t total = 0;
    while (!accept("]")) {
      if (depth == deepestStructure)
        refuse("its structures nest too deeply");
      require("(");
      readString();
      require(",");
      int64_t bytes = readItem(depth + 1);
      for (const int64_t extent : accept(",") ? readShape() : std::vector<int64_t>{})
        if (llvm::MulOverflow(bytes, extent, bytes))
          refuse("a field of it is impossibly large");
      if (llvm::AddOverflow(total, bytes, total))
        refuse("its structure is impossibly large");
      require(")");
      accept(",");
    }
    return total;
  }

  /// Padding between fields may be of any size.
  int64_t readNumberType(bool isField) {
    llvm::StringRef text = readString();
    header_.bigEndian = text.starts_with(">");
    text = text.ltrim("<>|=");
    if (text.starts_with("O"))
      refuse("it is an object array, which holds pickled Python values instead of numbers");
    constexpr int64_t widestItem = 32;
    int64_t bytes = 0;
    if (text.empty() || !llvm::StringRef("iufbcV").contains(text[0]) ||
        text.drop_front().getAsInteger(10, bytes) || bytes < 1 || (bytes > widestItem && !isField))
      refuse(formatText("its dtype '{}' is not a type of number", text.take_front(16)));
    header_.kind = text[0];
    return bytes;
  }

  std::vector<int64_t> readShape() {
    constexpr size_t mostDimensions = 64;
    std::vector<int64_t> shape;
    require("(");
    while (!accept(")")) {
      int64_t extent = 0;
      if (rest_.consumeInteger(10, extent) || extent < 0 || shape.size() == mostDimensions)
        refuse("its .npy header has a malformed shape");
      shape.push_back(extent);
      accept("L"); // Python 2 wrote long integers so.
      accept(",");
    }
    return shape;
  }

  llvm::StringRef rest_;
  llvm::StringRef path_;
  NpyHeader header_;
};

/// As the ml_dtypes package names them, where it does.
llvm::StringRef pythonNameOf(ElementType type) {
  constexpr std::pair<ElementType, llvm::StringLiteral> names[] = {
      {ElementType::BF16, "bfloat16"},      {ElementType::E4M3, "float8_e4m3fn"},
      {ElementType::E5M2, "float8_e5m2"},   {ElementType::E8M0, "float8_e8m0fnu"},
      {ElementType::E2M1, "float4_e2m1fn"}, {ElementType::I4, "int4"}};
  for (const auto &[named, name] : names)
    if (named == type)
      return name;
  return nameOf(type);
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

NpyHeader NpyHeader::naming(ElementType type, llvm::ArrayRef<int64_t> shape) {
  NpyHeader header = forTensor(type, shape);
  if (numpyLacks(type))
    header.namedType = type;
  return header;
}

int64_t NpyHeader::itemCount() const { return productOfExtents(shape); }

void NpyHeader::requireByteCount(uint64_t bytes, llvm::StringRef path) const {
  // An extent of 0 must not hide the others, whose products are taken too.
  int64_t most = itemBytes;
  for (const int64_t extent : shape)
    if (llvm::MulOverflow(most, std::max<int64_t>(extent, 1), most))
      refuseLoad(path, formatText("its shape {} is impossibly large", shapeText()));
  if (static_cast<uint64_t>(byteCount()) != bytes)
    refuseLoad(path, formatText("{} of shape {} takes {} bytes, but {} follow its header",
                                typeName(), shapeText(), byteCount(), bytes));
}

std::string NpyHeader::typeName() const {
  if (namedType)
    return pythonNameOf(*namedType).str();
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
  case '[':
    return "a structured array";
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
  const std::string type =
      formatText("'{}{}{}'", itemBytes == 1 ? "|" : order, std::string(1, kind), itemBytes);
  std::string dictionary = "{" + formatText("'descr': {}, 'fortran_order': {}, 'shape': {}, ",
                                            fields.empty() ? type : fields,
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

bool numpyLacks(ElementType type) {
  return (types::bf16 | types::fp8 | types::fp4 | types::e8m0 | types::i4).contains(type);
}

NpyHeader parseNpyHeader(llvm::StringRef contents, uint64_t fileBytes, llvm::StringRef path) {
  if (!hasNpyMagic(contents))
    refuseLoad(path, "it is not a .npy file",
               "save it with numpy.save, or give raw bytes another file extension");
  const auto requireBytes = [&](size_t count) {
    if (contents.size() < count)
      refuseLoad(path, "it ends inside its header");
  };
  const size_t lengthAt = npyMagic.size() + 2;
  requireBytes(lengthAt + 4);
  const unsigned version = contents.bytes_begin()[npyMagic.size()];
  if (version < 1 || version > 3)
    refuseLoad(path, formatText("it has .npy version {}, and only 1 to 3 are known", version));
  const size_t textAt = lengthAt + (version == 1 ? 2 : 4);
  const size_t textBytes = version == 1
                               ? llvm::support::endian::read16le(contents.data() + lengthAt)
                               : llvm::support::endian::read32le(contents.data() + lengthAt);
  requireBytes(textAt + textBytes);

  NpyHeader header = NpyDictionaryReader(contents.substr(textAt, textBytes), path).read();
  header.dataOffset = textAt + textBytes;
  header.requireByteCount(fileBytes - header.dataOffset, path);
  return header;
}

} // namespace ptovm
