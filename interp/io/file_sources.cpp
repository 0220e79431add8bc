#include "interp/io/file_sources.h"

#include "interp/io/mapping_trimmer.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

llvm::ArrayRef<std::byte> bytesIn(const llvm::MemoryBuffer &contents, size_t offset,
                                  int64_t count) {
  return {reinterpret_cast<const std::byte *>(contents.getBufferStart()) + offset,
          static_cast<size_t>(count)};
}

class HostTensorSource : public TensorSource {
public:
  HostTensorSource(llvm::ArrayRef<std::byte> data, std::shared_ptr<const void> owner)
      : data_(data), owner_(std::move(owner)) {}

  void produce(int64_t offset, llvm::MutableArrayRef<std::byte> bytes) const override {
    copyAndZeroRest(resident(offset), bytes);
  }

  llvm::ArrayRef<std::byte> resident(int64_t offset) const override {
    return data_.drop_front(std::min(static_cast<size_t>(offset), data_.size()));
  }

private:
  llvm::ArrayRef<std::byte> data_;
  std::shared_ptr<const void> owner_;
};

class MappedTensorSource final : public HostTensorSource {
public:
  MappedTensorSource(const SharedContents &contents, size_t offset, int64_t count)
      : HostTensorSource(bytesIn(*contents, offset, count), contents), trimmer_(*contents) {}

  llvm::ArrayRef<std::byte> resident(int64_t offset) const override {
    trimmer_.noteRead(static_cast<size_t>(offset));
    return HostTensorSource::resident(offset);
  }

private:
  MappingTrimmer trimmer_;
};

class ConvertedTensorSource final : public TensorSource {
public:
  ConvertedTensorSource(SharedContents contents, NpyHeader header, ElementType from, ElementType to)
      : contents_(std::move(contents)), header_(std::move(header)), from_(from), to_(to),
        trimmer_(*contents_) {}

  bool isReadSparsely() const override { return trimmer_.isLarge(); }

  void produce(int64_t offset, llvm::MutableArrayRef<std::byte> bytes) const override {
    const int64_t first = offset * 8 / bitsOf(to_);
    const int64_t count =
        std::min(std::ssize(bytes) * 8 / bitsOf(to_), header_.itemCount() - first);
    std::ranges::fill(bytes, std::byte{});
    trimmer_.noteRead(static_cast<size_t>(first * header_.itemBytes));
    for (int64_t index = 0; index < count; ++index) {
      const Scalar value = item(first + index);
      storeElement(bytes.data(), index, from_ == to_ ? value : convert(value, to_, Rounding::Rint));
    }
  }

private:
  /// Where the item of a row-major index lies in the file.
  int64_t positionOf(int64_t index) const {
    if (!header_.fortranOrder)
      return index;
    int64_t position = 0;
    for (const int64_t extent : llvm::reverse(header_.shape)) {
      position = position * extent + index % extent;
      index /= extent;
    }
    return position;
  }

  Scalar item(int64_t index) const {
    const auto width = static_cast<size_t>(header_.itemBytes);
    const size_t offset = header_.dataOffset + static_cast<size_t>(positionOf(index)) * width;
    uint64_t bits = 0;
    std::memcpy(&bits, contents_->getBufferStart() + offset, width);
    if (header_.bigEndian)
      bits = llvm::byteswap(bits) >> (64 - 8 * width);
    return Scalar::fromBits(bits, from_);
  }

  SharedContents contents_;
  NpyHeader header_;
  ElementType from_;
  ElementType to_;
  MappingTrimmer trimmer_;
};

} // namespace

std::shared_ptr<const TensorSource> makeHostSource(llvm::ArrayRef<std::byte> bytes,
                                                   std::shared_ptr<const void> owner) {
  return std::make_shared<HostTensorSource>(bytes, std::move(owner));
}

std::shared_ptr<const TensorSource> makeMappedSource(const SharedContents &contents, size_t offset,
                                                     int64_t count) {
  return std::make_shared<MappedTensorSource>(contents, offset, count);
}

std::shared_ptr<const TensorSource> makeConvertedSource(SharedContents contents, NpyHeader header,
                                                        ElementType from, ElementType to) {
  return std::make_shared<ConvertedTensorSource>(std::move(contents), std::move(header), from, to);
}

} // namespace ptovm
