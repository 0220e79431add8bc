#include "interp/io/tensor_file.h"

#include "interp/io/files.h"
#include "interp/io/mapped_files.h"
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
    ".csv .tsv .txt .json .jsonl .yaml .yml .xml .xls .xlsx .parquet .pt .pth .ckpt .pkl "
    ".pickle .gguf .onnx .pb .h5 .hdf5 .mat .zip .tar .gz .bz2 .xz .zst";

bool holdsBitsOf(const NpyHeader &header, const NpyHeader &saved, ElementType type) {
  if (header.namedType)
    return header.namedType == type;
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

bool namesArchive(llvm::StringRef path) {
  return path.ends_with_insensitive(".npz") || path.ends_with_insensitive(".safetensors");
}

TensorFormat formatOfPath(llvm::StringRef path) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (!extension.empty() && findWord(foreignExtensions, extension))
    throw Fault(
        Code::Input,
        formatText(
            "cannot use '{}': a tensor file is .npy, .npz, .safetensors or raw bytes, not {}", path,
            extension),
        "numpy.save writes one array as .npy, and numpy.load reads it; name raw bytes .bin");
  if (namesArchive(path))
    return path.ends_with_insensitive(".npz") ? TensorFormat::Npz : TensorFormat::Safetensors;
  return extension == ".npy" ? TensorFormat::Npy : TensorFormat::Raw;
}

RawTensor RawTensor::inHostMemory(llvm::ArrayRef<std::byte> bytes,
                                  std::shared_ptr<const void> owner) {
  return {makeHostSource(bytes, std::move(owner)), std::ssize(bytes)};
}

std::unique_ptr<llvm::MemoryBuffer> readTensorFile(const std::string &path) {
  std::unique_ptr<llvm::MemoryBuffer> contents = readFile(path, longestPipedTensor);
  if (contents->getBufferSize() > longestPipedTensor && !llvm::sys::fs::is_regular_file(path))
    refuseLoad(path,
               formatText("more than {} bytes came from a pipe or a device", longestPipedTensor),
               "save the tensor in a regular file, which may be of any size");
  return contents;
}

TensorFile TensorFile::open(const std::string &path) {
  std::unique_ptr<llvm::MemoryBuffer> contents = readTensorFile(path);
  const bool isNpy = hasNpyMagic(contents->getBuffer());
  return {std::move(contents), isNpy ? TensorFormat::Npy : formatOfPath(path)};
}

TensorFile::TensorFile(std::unique_ptr<llvm::MemoryBuffer> contents, TensorFormat format)
    : name_(formatText("'{}'", contents->getBufferIdentifier())), contents_(std::move(contents)) {
  const llvm::StringRef bytes = contents_->getBuffer();
  if (format != TensorFormat::Npy) {
    raw_ = {makeMappedSource(contents_, 0, std::ssize(bytes)), std::ssize(bytes)};
    return;
  }
  header_ = parseNpyHeader(bytes, bytes.size(), contents_->getBufferIdentifier());
  load_ = [whole = contents_] { return whole; };
}

bool TensorFile::isRoundedTo(ElementType type) const {
  return load_ && numpyLacks(type) && header_->kind == 'f' && header_->itemBytes == 4;
}

std::shared_ptr<const TensorSource> TensorFile::storedSource() const {
  return load_ ? makeMappedSource(load_(), header_->dataOffset, byteCount()) : raw_.source;
}

int64_t TensorFile::elementCount(ElementType type) const {
  if (!header_)
    return raw_.bytes * 8 / bitsOf(type);
  const bool isPacked = bitsOf(type) == 4 && !isRoundedTo(type);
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
                      ? "it starts as a ZIP archive, which numpy.savez and torch.save write; name "
                        "the first kind .npz, and save the second with safetensors"
                      : "");
    return raw_.source;
  }

  const auto mismatch = [&](std::string help) {
    return Fault(Code::Input,
                 formatText("{} holds {} of shape {}, but {} is {}", name_, header_->typeName(),
                            header_->shapeText(), tensor.name, tensor.typeText()),
                 std::move(help));
  };
  const bool rounded = isRoundedTo(tensor.type);
  const NpyHeader wanted =
      NpyHeader::forTensor(rounded ? ElementType::F32 : tensor.type, tensor.shape);
  if (!rounded && !holdsBitsOf(*header_, wanted, tensor.type))
    throw mismatch(numpyLacks(tensor.type)
                       ? formatText("give the values as {}{}, or their bits as {}",
                                    NpyHeader::naming(tensor.type, {1}).typeName(),
                                    load_ ? " or float32" : "", wanted.typeName())
                       : formatText("convert it with .astype(numpy.{})", wanted.typeName()));
  if (fit == Fit::Length ? header_->itemCount() != wanted.itemCount()
                         : withoutUnitExtents(header_->shape) != withoutUnitExtents(wanted.shape))
    throw mismatch(formatText("it needs the shape {}", wanted.shapeText()));

  if (!rounded && !header_->bigEndian && !header_->fortranOrder)
    return storedSource();
  const bool isPacked = !rounded && bitsOf(tensor.type) == 4;
  const ElementType to = isPacked ? ElementType::U8 : tensor.type;
  return makeConvertedSource(load_(), *header_, rounded ? ElementType::F32 : to, to);
}

std::optional<ElementType> TensorFile::elementType() const {
  using enum ElementType;
  if (header_ && header_->namedType && bitsOf(*header_->namedType) >= 8)
    return header_->namedType;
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
  bytes.load_ = nullptr;
  bytes.raw_.bytes = byteCount();
  if (const std::optional<ElementType> type = elementType())
    bytes.raw_.source = sourceFor({.type = *type, .shape = header_->shape});
  else if (!header_->bigEndian && !header_->fortranOrder)
    bytes.raw_.source = storedSource();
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
                   .fields = header_->fields,
                   .namedType = header_->namedType};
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

} // namespace ptovm
