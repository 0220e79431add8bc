#include "tests/unit/support/numpy.h"

#include "interp/io/tensor_archive.h"

#include <llvm/ADT/APFloat.h>

#include <bit>
#include <cstring>
#include <random>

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
  const TensorFile array =
      TensorArchive(llvm::MemoryBuffer::getMemBuffer(archive), TensorFormat::Npz).member(name);
  std::string bytes(static_cast<size_t>(array.byteCount()), '\0');
  array.asBytes()
      .sourceFor({.type = ElementType::U8, .shape = {array.byteCount()}})
      ->produce(0, {reinterpret_cast<std::byte *>(bytes.data()), bytes.size()});
  return bytes;
}

} // namespace ptovm::test
