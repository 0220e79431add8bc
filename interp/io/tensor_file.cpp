#include "interp/io/tensor_file.h"

#include "interp/io/files.h"
#include "interp/io/mapped_files.h"
#include "interp/io/mapping_trimmer.h"
#include "interp/state/fault.h"
#include "isa/support/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <cstring>

namespace ptovm {
namespace {

/// A pipe cannot be mapped, so all of it is held in memory.
constexpr uint64_t longestPipedTensor = uint64_t{1} << 29;

/// Formats that hold numbers, and whose bytes would pass for a tensor's.
constexpr llvm::StringLiteral foreignExtensions =
    ".npz .csv .tsv .txt .json .jsonl .yaml .yml .xml .xls .xlsx .parquet .pt .pth .ckpt .pkl "
    ".pickle .safetensors .gguf .onnx .pb .h5 .hdf5 .mat .zip .tar .gz .bz2 .xz .zst";

using SharedFileContents = std::shared_ptr<const llvm::MemoryBuffer>;

llvm::ArrayRef<std::byte> bytesAfter(const llvm::MemoryBuffer &contents, size_t offset) {
  return {reinterpret_cast<const std::byte *>(contents.getBufferStart()) + offset,
          contents.getBufferSize() - offset};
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

/// A file that holds the tensor's own bytes.
class MappedTensorSource final : public HostTensorSource {
public:
  MappedTensorSource(const SharedFileContents &contents, size_t offset)
      : HostTensorSource(bytesAfter(*contents, offset), contents), trimmer_(*contents) {}

  llvm::ArrayRef<std::byte> resident(int64_t offset) const override {
    trimmer_.noteRead(static_cast<size_t>(offset));
    return HostTensorSource::resident(offset);
  }

private:
  MappingTrimmer trimmer_;
};

/// A .npy file whose order, byte order or type differs from the tensor's.
class ConvertedTensorSource final : public TensorSource {
public:
  ConvertedTensorSource(SharedFileContents contents, NpyHeader header, ElementType from,
                        ElementType to)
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

  SharedFileContents contents_;
  NpyHeader header_;
  ElementType from_;
  ElementType to_;
  MappingTrimmer trimmer_;
};

bool numpyLacks(ElementType type) {
  return (types::bf16 | types::fp8 | types::fp4 | types::e8m0 | types::i4).contains(type);
}

bool isRoundedOnLoad(const NpyHeader &header, ElementType type) {
  return numpyLacks(type) && header.kind == 'f' && header.itemBytes == 4;
}

bool holdsBitsOf(const NpyHeader &header, const NpyHeader &saved, ElementType type) {
  // The ml_dtypes package saves bfloat16 and the 8-bit floats as plain bytes, except for e5m2.
  const bool isOpaque = (header.kind == 'V' && numpyLacks(type) && bitsOf(type) >= 8) ||
                        (header.kind == 'f' && type == ElementType::E5M2);
  return header.itemBytes == saved.itemBytes && (header.kind == saved.kind || isOpaque);
}

std::vector<int64_t> withoutUnitExtents(std::vector<int64_t> shape) {
  std::erase(shape, 1);
  return shape;
}

} // namespace

TensorFormat formatOfPath(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (!extension.empty() && findWord(foreignExtensions, extension))
    throw Fault(
        Code::Input,
        formatText("cannot use '{}': a tensor file is .npy or raw bytes, not {}", path, extension),
        "numpy.save writes one array as .npy, and numpy.load reads it; name raw bytes .bin");
  return extension == ".npy" ? TensorFormat::Npy : TensorFormat::Raw;
}

RawTensor RawTensor::inHostMemory(llvm::ArrayRef<std::byte> bytes,
                                  std::shared_ptr<const void> owner) {
  return {std::make_shared<HostTensorSource>(bytes, std::move(owner)), std::ssize(bytes)};
}

TensorFile TensorFile::open(const std::string &path) {
  std::unique_ptr<llvm::MemoryBuffer> contents = readFile(path, longestPipedTensor);
  if (contents->getBufferSize() > longestPipedTensor && !llvm::sys::fs::is_regular_file(path))
    throw Fault(Code::Input,
                formatText("cannot load '{}': more than {} bytes came from a pipe or a device",
                           path, longestPipedTensor),
                "save the tensor in a regular file, which may be of any size");
  const bool isNpy = hasNpyMagic(contents->getBuffer());
  return {std::move(contents), isNpy ? TensorFormat::Npy : formatOfPath(path)};
}

TensorFile::TensorFile(std::unique_ptr<llvm::MemoryBuffer> contents, TensorFormat format)
    : name_(formatText("'{}'", contents->getBufferIdentifier())), contents_(std::move(contents)) {
  if (format == TensorFormat::Npy)
    header_ = parseNpyHeader(contents_->getBuffer(), contents_->getBufferIdentifier());
  else
    raw_ = {std::make_shared<MappedTensorSource>(contents_, 0), std::ssize(contents_->getBuffer())};
}

int64_t TensorFile::elementCount(ElementType type) const {
  if (!header_)
    return raw_.bytes * 8 / bitsOf(type);
  const bool isPacked = bitsOf(type) == 4 && !isRoundedOnLoad(*header_, type);
  return header_->itemCount() * (isPacked ? 2 : 1);
}

std::shared_ptr<const TensorSource> TensorFile::sourceFor(const Global &tensor, Fit fit) const {
  if (!header_) {
    const int64_t bytes = bytesOf(tensor.type, tensor.elementCount());
    if (raw_.bytes != bytes)
      throw Fault(Code::Input,
                  formatText("{} has {} bytes, but {} is {} and takes {}", name_, raw_.bytes,
                             tensor.name, tensor.typeText(), bytes),
                  contents_ && contents_->getBuffer().starts_with("PK\3\4")
                      ? "it starts as a ZIP archive, which numpy.savez and torch.save write; save "
                        "one array with numpy.save"
                      : "");
    return raw_.source;
  }

  const auto mismatch = [&](std::string help) {
    return Fault(Code::Input,
                 formatText("{} holds {} of shape {}, but {} is {}", name_, header_->typeName(),
                            header_->shapeText(), tensor.name, tensor.typeText()),
                 std::move(help));
  };
  const bool rounded = isRoundedOnLoad(*header_, tensor.type);
  const NpyHeader wanted =
      NpyHeader::forTensor(rounded ? ElementType::F32 : tensor.type, tensor.shape);
  if (!rounded && !holdsBitsOf(*header_, wanted, tensor.type))
    throw mismatch(
        numpyLacks(tensor.type)
            ? formatText("save the values as float32, or their bits as {}", wanted.typeName())
            : formatText("convert it with .astype(numpy.{})", wanted.typeName()));
  if (fit == Fit::Length ? header_->itemCount() != wanted.itemCount()
                         : withoutUnitExtents(header_->shape) != withoutUnitExtents(wanted.shape))
    throw mismatch(formatText("the file needs the shape {}", wanted.shapeText()));

  if (!rounded && !header_->bigEndian && !header_->fortranOrder)
    return std::make_shared<MappedTensorSource>(contents_, header_->dataOffset);
  const bool isPacked = !rounded && bitsOf(tensor.type) == 4;
  const ElementType to = isPacked ? ElementType::U8 : tensor.type;
  return std::make_shared<ConvertedTensorSource>(contents_, *header_,
                                                 rounded ? ElementType::F32 : to, to);
}

std::optional<ElementType> TensorFile::elementType() const {
  using enum ElementType;
  for (const ElementType type : {I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64})
    if (header_ && holdsBitsOf(*header_, NpyHeader::forTensor(type, {}), type))
      return type;
  return std::nullopt;
}

TensorFile TensorFile::asBytes() const {
  if (!header_)
    return *this;
  TensorFile bytes = *this;
  bytes.header_.reset();
  bytes.raw_.bytes = byteCount();
  if (const std::optional<ElementType> type = elementType())
    bytes.raw_.source = sourceFor({.type = *type, .shape = header_->shape});
  else if (!header_->bigEndian && !header_->fortranOrder)
    bytes.raw_.source = std::make_shared<MappedTensorSource>(contents_, header_->dataOffset);
  else
    throw Fault(
        Code::Input,
        formatText("{} holds {} in an order that cannot be read", name_, header_->typeName()),
        "save it little-endian and in C order");
  return bytes;
}

std::optional<NpyHeader> TensorFile::plainHeader() const {
  if (!header_)
    return std::nullopt;
  return NpyHeader{.kind = header_->kind,
                   .itemBytes = header_->itemBytes,
                   .shape = header_->shape,
                   .fields = header_->fields};
}

void TensorFile::requireUnchanged() const {
  if (contents_)
    ptovm::requireUnchanged(*contents_);
}

Buffer findTensor(const Module &module, llvm::StringRef name, RankId rank) {
  const std::optional<GlobalId> tensor = module.findGlobal(name);
  if (!tensor) {
    std::vector<llvm::StringRef> names;
    for (const Global &global : module.globals)
      names.emplace_back(global.name);
    throw Fault(Code::Input, formatText("the program has no tensor '{}'", name),
                names.empty() ? "it has no .global" : "its tensors are " + llvm::join(names, ", "));
  }
  if (indexOf(rank) >= module.ranks)
    throw Fault(Code::Input, formatText("there is no {}@{}: the last rank is {}", name,
                                        indexOf(rank), module.ranks - 1));
  return {rank, *tensor};
}

Global tensorAsGrown(const Module &module, const GlobalMemory &memory, Buffer buffer) {
  Global tensor = module.globals[buffer.tensor()];
  if (tensor.growable)
    tensor.shape = {memory.sizeOf(buffer) * 8 / bitsOf(tensor.type)};
  return tensor;
}

void saveTensor(const Module &module, const GlobalMemory &memory, Buffer buffer,
                TensorFormat format, llvm::raw_ostream &out,
                const std::optional<NpyHeader> &header) {
  const Global tensor = tensorAsGrown(module, memory, buffer);
  if (format == TensorFormat::Npy)
    out << header.value_or(NpyHeader::forTensor(tensor.type, tensor.shape)).encode();

  const int64_t size = bytesOf(tensor.type, tensor.elementCount());
  constexpr int64_t chunkBytes = 64 * 1024;
  std::vector<std::byte> chunk;
  for (int64_t offset = 0; offset < size; offset += chunkBytes) {
    chunk.resize(static_cast<size_t>(std::min(chunkBytes, size - offset)));
    memory.read(buffer.address(offset), chunk);
    out.write(reinterpret_cast<const char *>(chunk.data()), chunk.size());
  }
}

} // namespace ptovm
