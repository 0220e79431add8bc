#include "interp/state/tensor_source.h"

#include "interp/state/random.h"

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

class InitializerSource final : public TensorSource {
public:
  InitializerSource(const Global &global, std::vector<Scalar> arguments)
      : kind_(global.initializer.kind), type_(global.type), count_(global.elementCount()),
        arguments_(std::move(arguments)) {}

  void produce(int64_t offset, llvm::MutableArrayRef<std::byte> bytes) const override {
    const int64_t first = offset * 8 / bitsOf(type_);
    const int64_t room = static_cast<int64_t>(bytes.size()) * 8 / bitsOf(type_);
    const Batch batch{bytes.data(), first, std::clamp<int64_t>(count_ - first, 0, room)};
    std::fill(bytes.begin() + batch.count * bitsOf(type_) / 8, bytes.end(), std::byte{});
    if (kind_ == Initializer::Kind::Iota)
      writeIota(batch);
    else if (kind_ == Initializer::Kind::Random)
      writeRandom(batch);
    else if (kind_ == Initializer::Kind::List)
      writeList(batch);
    else
      writeBits(batch, [bits = convert(arguments_[0], type_).bits](uint64_t) { return bits; });
  }

private:
  struct Batch {
    std::byte *bytes;
    int64_t first;
    int64_t count;
  };

  template <typename Word, typename BitsAt>
  static void writeWords(Batch batch, BitsAt bitsAt) {
    for (int64_t index = 0; index < batch.count; ++index) {
      const auto word = static_cast<Word>(bitsAt(static_cast<uint64_t>(batch.first + index)));
      std::memcpy(batch.bytes + index * int64_t{sizeof word}, &word, sizeof word);
    }
  }

  template <typename BitsAt>
  void writeBits(Batch batch, BitsAt bitsAt) const {
    if (bitsOf(type_) == 32)
      return writeWords<uint32_t>(batch, bitsAt);
    if (bitsOf(type_) == 16)
      return writeWords<uint16_t>(batch, bitsAt);
    if (bitsOf(type_) == 8)
      return writeWords<uint8_t>(batch, bitsAt);
    for (int64_t index = 0; index < batch.count; ++index)
      storeElement(batch.bytes, index,
                   Scalar::fromBits(bitsAt(static_cast<uint64_t>(batch.first + index)), type_));
  }

  template <typename ValueAt>
  void writeValues(Batch batch, ValueAt valueAt) const {
    if (type_ == ElementType::F32)
      return writeWords<float>(batch, valueAt);
    writeBits(batch, [&](uint64_t index) {
      return convert(Scalar::ofDouble(valueAt(index)), type_).bits;
    });
  }

  bool isIntegral(Scalar a, Scalar b) const {
    return isInteger(type_) && isInteger(a.type) && isInteger(b.type);
  }

  void writeList(Batch batch) const {
    writeBits(batch, [&](uint64_t index) {
      return index < arguments_.size() ? convert(arguments_[index], type_).bits : 0;
    });
  }

  void writeIota(Batch batch) const {
    const Scalar start = arguments_[0];
    const Scalar step = arguments_[1];
    if (isIntegral(start, step))
      return writeBits(batch, [=](uint64_t index) { return start.bits + index * step.bits; });
    writeValues(batch, [first = start.toDouble(), stride = step.toDouble()](uint64_t index) {
      return first + static_cast<double>(static_cast<int64_t>(index)) * stride;
    });
  }

  void writeRandom(Batch batch) const {
    const uint64_t stream = mixBits(arguments_[0].bits);
    const Scalar low = arguments_[1];
    const Scalar high = arguments_[2];
    if (isIntegral(low, high)) {
      const uint64_t range = std::max<uint64_t>(1, high.bits - low.bits);
      return writeBits(batch,
                       [=](uint64_t index) { return low.bits + randomAt(stream, index) % range; });
    }
    const double first = low.toDouble();
    const double scale = (high.toDouble() - first) * 0x1p-53;
    writeValues(batch, [=](uint64_t index) {
      return first +
             static_cast<double>(static_cast<int64_t>(randomAt(stream, index) >> 11)) * scale;
    });
  }

  Initializer::Kind kind_;
  ElementType type_;
  int64_t count_;
  std::vector<Scalar> arguments_;
};

} // namespace

void copyAndZeroRest(llvm::ArrayRef<std::byte> held, llvm::MutableArrayRef<std::byte> bytes) {
  std::fill(std::ranges::copy(held.take_front(bytes.size()), bytes.begin()).out, bytes.end(),
            std::byte{});
}

std::shared_ptr<const TensorSource> makeInitialSource(const Global &global,
                                                      std::vector<Scalar> arguments) {
  if (arguments.empty())
    return nullptr;
  return std::make_shared<InitializerSource>(global, std::move(arguments));
}

} // namespace ptovm
