#include "interp/io/tensor_file.h"
#include "interp/state/fault.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

#include <ostream>

namespace ptovm::test {
namespace {

using namespace std::string_literals;

/// Built from NumPy's description of the format, not by the writer under test.
std::string npyBytes(const std::string &type, const std::string &shape, const std::string &data,
                     bool fortran = false, char version = 1) {
  const std::string text = "{'descr': " + type +
                           ", 'fortran_order': " + (fortran ? "True" : "False") +
                           ", 'shape': " + shape + ", }\n";
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(text.size());
  return "\x93NUMPY"s + version + '\0' + length + text + data;
}

std::string loadTensorBytes(const std::string &file, ElementType type, std::vector<int64_t> shape,
                            TensorFormat format = TensorFormat::Npy,
                            TensorFile::Fit fit = TensorFile::Fit::Shape) {
  const Global tensor{"x", type, std::move(shape)};
  std::string bytes(static_cast<size_t>(bytesOf(type, tensor.elementCount())), '?');
  TensorFile(llvm::MemoryBuffer::getMemBufferCopy(file, "data"), format)
      .sourceFor(tensor, fit)
      ->produce(0, {reinterpret_cast<std::byte *>(bytes.data()), bytes.size()});
  return bytes;
}

std::string refusalOfTensor(const std::string &file, ElementType type, std::vector<int64_t> shape,
                            TensorFormat format = TensorFormat::Npy) {
  try {
    loadTensorBytes(file, type, std::move(shape), format);
  } catch (const Fault &fault) {
    return fault.message;
  }
  return "accepted";
}

} // namespace

TEST_CASE(".npy versions 1 to 3 load, and others are refused") {
  for (const char version : {'\1', '\2', '\3'})
    CHECK(loadTensorBytes(npyBytes("'|u1'", "(3,)", "abc", false, version), ElementType::U8, {3}) ==
          "abc");
  CHECK(mentions(refusalOfTensor(npyBytes("'|u1'", "(3,)", "abc", false, 4), ElementType::U8, {3}),
                 "version 4"));
}

TEST_CASE("Fortran order and big-endian items become row-major and little-endian") {
  CHECK(loadTensorBytes(npyBytes("'|u1'", "(2, 3)", "adbecf", true), ElementType::U8, {2, 3}) ==
        "abcdef");
  CHECK(loadTensorBytes(npyBytes("'|u1'", "(2, 3, 2)", "agciekbhdjfl", true), ElementType::U8,
                        {2, 3, 2}) == "abcdefghijkl");
  CHECK(loadTensorBytes(npyBytes("'>i2'", "(2, 2)", "AaCcBbDd", true), ElementType::I16, {2, 2}) ==
        "aAbBcCdD");
  CHECK(loadTensorBytes(npyBytes("'>u8'", "()", "12345678"), ElementType::U64, {1}) == "87654321");
}

TEST_CASE("types that NumPy lacks load from their bits, or from float32 with rounding") {
  CHECK(loadTensorBytes(npyBytes("'<u2'", "(1,)", "ab"), ElementType::BF16, {1}) == "ab");
  CHECK(loadTensorBytes(npyBytes("'|V2'", "(1,)", "ab"), ElementType::BF16, {1}) == "ab");
  // 0x3F808000 and 0x3F818000 are ties, which go to the even neighbour.
  CHECK(loadTensorBytes(npyBytes("'<f4'", "(2,)", "\0\x80\x80\x3F\0\x80\x81\x3F"s),
                        ElementType::BF16, {2}) == "\x80\x3F\x82\x3F");
  // 1.0 and 6.0 are the e2m1 codes 2 and 7.
  CHECK(loadTensorBytes(npyBytes("'<f4'", "(2,)", "\0\0\x80\x3F\0\0\xC0\x40"s), ElementType::E2M1,
                        {2}) == "\x72");
  CHECK(loadTensorBytes(npyBytes("'|u1'", "(2, 1)", "ab"), ElementType::E2M1, {2, 2}) == "ab");
}

TEST_CASE("a wrong type, shape or length is refused with both sides named") {
  const std::string file = npyBytes("'<f4'", "(2, 3)", std::string(24, 'a'));
  CHECK(refusalOfTensor(file, ElementType::F16, {2, 3}) ==
        "'data' holds float32 of shape (2, 3), but x is f16[2,3]");
  CHECK(refusalOfTensor(file, ElementType::F32, {3, 2}) ==
        "'data' holds float32 of shape (2, 3), but x is f32[3,2]");
  CHECK(mentions(refusalOfTensor(file, ElementType::F32, {6}), "x is f32[6]"));
  CHECK(refusalOfTensor(file, ElementType::F32, {2, 1, 3}) == "accepted");
  CHECK(loadTensorBytes(file, ElementType::F32, {6}, TensorFormat::Npy, TensorFile::Fit::Length) ==
        std::string(24, 'a'));
  CHECK(refusalOfTensor("abc", ElementType::I32, {1}, TensorFormat::Raw) ==
        "'data' has 3 bytes, but x is i32[1] and takes 4");
}

TEST_CASE("a .npy file that holds no plain numbers is refused") {
  const auto refusal = [](const std::string &type, const std::string &shape) {
    return refusalOfTensor(npyBytes(type, shape, "12345678"), ElementType::I64, {1});
  };
  CHECK(mentions(refusal("'|O'", "(1,)"), "object array"));
  CHECK(mentions(refusal("[('a', '<i8')]", "(1,)"), "structured array"));
  CHECK(mentions(refusal("'<U2'", "(1,)"), "not a type of number"));
  CHECK(mentions(refusal("'<i8'", "(-1,)"), "malformed shape"));
  CHECK(mentions(refusal("'<i8'", "(4294967296, 4294967296)"), "impossibly large"));
  CHECK(mentions(refusal("'<i8'", "(2,)"), "takes 16 bytes, but 8 follow"));
}

TEST_CASE("every truncation of a .npy file is refused") {
  const std::string file = npyBytes("'<i2'", "(2,)", "abcd");
  for (size_t length = 0; length < file.size(); ++length)
    CHECK(mentions(refusalOfTensor(file.substr(0, length), ElementType::I16, {2}), "cannot load"));
}

TEST_CASE("a source gives zeros past the end of its tensor") {
  for (const char *type : {"'<i2'", "'>i2'"}) {
    const auto source =
        TensorFile(llvm::MemoryBuffer::getMemBufferCopy(npyBytes(type, "(5,)", "aabbccddee")),
                   TensorFormat::Npy)
            .sourceFor({"x", ElementType::I16, {5}});
    std::string bytes(8, '?');
    source->produce(8, {reinterpret_cast<std::byte *>(bytes.data()), bytes.size()});
    CHECK(bytes == "ee\0\0\0\0\0\0"s);
    source->produce(16, {reinterpret_cast<std::byte *>(bytes.data()), bytes.size()});
    CHECK(bytes == std::string(8, '\0'));
  }
}

TEST_CASE("the header that is saved is the one that NumPy writes") {
  std::string wanted =
      "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (4, 64), }"s;
  wanted.resize(127, ' ');
  CHECK(NpyHeader::forTensor(ElementType::F32, {4, 64}).encode() == wanted + "\n");
  CHECK(NpyHeader::forTensor(ElementType::BF16, {3}).typeName() == "uint16");
  CHECK(NpyHeader::forTensor(ElementType::E2M1, {2, 8}).shapeText() == "(2, 4)");
}

} // namespace ptovm::test
