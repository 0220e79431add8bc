#include "tests/unit/support/numpy.h"

#include "interp/io/npy.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/Support/Endian.h>

#include <bit>
#include <cstring>
#include <random>
#include <stdexcept>
#include <zlib.h>

namespace ptovm::test {
namespace {

uint64_t drawFloatBits(std::mt19937 &twister, ElementType type, double low, double high) {
  const uint64_t upper = twister() >> 5;
  const uint64_t lower = twister() >> 6;
  const double unit = static_cast<double>(upper << 26 | lower) * 0x1p-53;
  const auto single = static_cast<float>(low + (high - low) * unit);
  const auto bits = std::bit_cast<uint32_t>(single);
  if (type == ElementType::F32)
    return bits;
  if (type == ElementType::BF16)
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
  llvm::APFloat half(single);
  bool inexact = false;
  half.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return half.bitcastToAPInt().getZExtValue();
}

/// By masking and rejection, for ranges of up to 32 bits.
uint64_t drawIntegerBits(std::mt19937 &twister, int64_t low, int64_t high) {
  const auto range = static_cast<uint64_t>(high - 1 - low);
  const uint64_t mask = std::bit_ceil(range + 1) - 1;
  uint64_t offset = range == 0 ? 0 : range + 1;
  while (offset > range)
    offset = twister() & mask;
  return static_cast<uint64_t>(low) + offset;
}

std::string inflateRaw(llvm::StringRef packed, size_t size) {
  std::string input = packed.str();
  std::string bytes(size, '\0');
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef *>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef *>(bytes.data());
  stream.avail_out = static_cast<uInt>(size);
  inflateInit2(&stream, -MAX_WBITS);
  const int status = inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
  if (status != Z_STREAM_END)
    throw std::runtime_error("a .npz member does not inflate");
  return bytes;
}

} // namespace

std::string randomFill(ElementType type, int64_t count, uint32_t seed, double low, double high) {
  std::mt19937 twister(seed);
  const auto width = static_cast<size_t>(bytesOf(type));
  std::string bytes(static_cast<size_t>(count) * width, '\0');
  for (size_t offset = 0; offset < bytes.size(); offset += width) {
    const uint64_t bits = isFloat(type) ? drawFloatBits(twister, type, low, high)
                                        : drawIntegerBits(twister, static_cast<int64_t>(low),
                                                          static_cast<int64_t>(high));
    std::memcpy(&bytes[offset], &bits, width);
  }
  return bytes;
}

std::string npzArray(const std::string &archive, const std::string &name) {
  using llvm::support::endian::read16le;
  using llvm::support::endian::read32le;
  // The directory at the end of a zip file names each member after 46 bytes of fields.
  const size_t named = archive.rfind(name + ".npy");
  if (named == std::string::npos)
    throw std::runtime_error("the .npz has no array " + name);
  const char *entry = &archive[named - 46];
  const char *member = &archive[read32le(entry + 42)];
  const llvm::StringRef packed(member + 30 + read16le(member + 26) + read16le(member + 28),
                               read32le(entry + 20));
  const std::string file =
      read16le(entry + 10) == 0 ? packed.str() : inflateRaw(packed, read32le(entry + 24));
  return file.substr(parseNpyHeader(file, name).dataOffset);
}

} // namespace ptovm::test
