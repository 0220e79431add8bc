// One array that is to become a tensor: a .npy file, raw little-endian bytes, or a member of an
// archive. It is converted only as far as it is read. Every failure is a `Fault` with
// `Code::Input`.
#pragma once

#include "interp/io/file_sources.h"
#include "interp/io/npy.h"
#include "interp/state/global_memory.h"

#include <llvm/Support/MemoryBuffer.h>

#include <functional>

namespace ptovm {

enum class TensorFormat : uint8_t { Raw, Npy, Npz, Safetensors };

/// Whether it holds many arrays, each under a key.
constexpr bool isArchive(TensorFormat format) { return format >= TensorFormat::Npz; }

/// By the file's extension. One that promises another format, such as .csv, is refused.
TensorFormat formatOfPath(llvm::StringRef path);
bool namesArchive(llvm::StringRef path);

/// All of a file that holds tensors. A pipe may carry only so much.
std::unique_ptr<llvm::MemoryBuffer> readTensorFile(const std::string &path);

/// A tensor's own bytes, wherever they lie.
struct RawTensor {
  /// They are read in place, and `owner` lives for as long as that may happen.
  static RawTensor inHostMemory(llvm::ArrayRef<std::byte> bytes, std::shared_ptr<const void> owner);

  std::shared_ptr<const TensorSource> source;
  int64_t bytes = 0;
};

class TensorFile {
public:
  /// Whether a .npy file must have the tensor's shape, extents of 1 aside, or only its length.
  enum class Fit : uint8_t { Shape, Length };

  static TensorFile open(const std::string &path);
  /// Messages name it by the buffer's identifier.
  TensorFile(std::unique_ptr<llvm::MemoryBuffer> contents, TensorFormat format);
  /// The data starts at `header.dataOffset` of what `load` gives, which is not called for an array
  /// that is refused.
  TensorFile(std::string name, NpyHeader header, std::function<SharedContents()> load)
      : name_(std::move(name)), load_(std::move(load)), header_(std::move(header)) {}
  /// Stands for a file of these bytes, which is never converted.
  TensorFile(RawTensor raw, std::string name, std::optional<NpyHeader> header = {})
      : name_(std::move(name)), raw_(std::move(raw)), header_(std::move(header)) {}

  /// The length of a flat tensor of `type` that the file would fill.
  int64_t elementCount(ElementType type) const;
  /// Empty for raw bytes.
  std::vector<int64_t> shape() const { return header_ ? header_->shape : std::vector<int64_t>(); }
  /// Empty for raw bytes, and for a type of NumPy that the machine lacks.
  std::optional<ElementType> elementType() const;
  int64_t byteCount() const { return header_ ? header_->byteCount() : raw_.bytes; }
  /// Its values in row-major order, for a tensor of any type.
  TensorFile asBytes() const;
  /// The header under which those bytes are saved again.
  std::optional<NpyHeader> plainHeader() const;
  /// Refuses a file of another type, shape or length.
  std::shared_ptr<const TensorSource> sourceFor(const Global &tensor, Fit fit = Fit::Shape) const;
  /// Refuses a file that has changed under its sources. Call it after their last read.
  void requireUnchanged() const;

private:
  bool isRoundedTo(ElementType type) const;
  /// Of the bytes as they are stored.
  std::shared_ptr<const TensorSource> storedSource() const;

  std::string name_;        ///< For messages; a path is in quotes.
  SharedContents contents_; ///< Null unless it is a file of its own.
  std::function<SharedContents()> load_;
  RawTensor raw_; ///< Unless it has `load_`.
  std::optional<NpyHeader> header_;
};

/// One rank's copy of the tensor that a user names.
Buffer findTensor(const Module &module, llvm::StringRef name, RankId rank);

/// A tensor as it stands in GM: a growable one has the length that the run gave it.
Global tensorAsGrown(const Module &module, const GlobalMemory &memory, Buffer buffer);

} // namespace ptovm
