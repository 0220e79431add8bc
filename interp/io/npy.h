// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include "isa/numeric/element_type.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace ptovm {

struct NpyHeader {
  /// NumPy's letter: `i`, `u`, `f`, `b` (bool), `c` (complex), `V` (plain bytes) or `[`
  /// (a structure).
  char kind = 'f';
  int64_t itemBytes = 4;
  bool bigEndian = false;
  bool fortranOrder = false;
  std::vector<int64_t> shape;
  size_t dataOffset = 0;
  std::string fields; ///< Of a structure, as the file lists them.
  /// A type that NumPy lacks, if the array's source names it. The rest is as `forTensor` gives it.
  std::optional<ElementType> namedType;

  /// How an array of `type` is saved: what NumPy lacks becomes unsigned, and 4-bit pairs bytes.
  static NpyHeader forTensor(ElementType type, llvm::ArrayRef<int64_t> shape);
  /// The same, with its `namedType`.
  static NpyHeader naming(ElementType type, llvm::ArrayRef<int64_t> shape);

  int64_t itemCount() const;
  int64_t byteCount() const { return itemCount() * itemBytes; }
  /// Throws a `Fault` that names `path`, unless the data takes just that many bytes.
  void requireByteCount(uint64_t bytes, llvm::StringRef path) const;
  /// As NumPy prints them: `float32` and `(4, 64)`.
  std::string typeName() const;
  std::string shapeText() const;
  /// The bytes that precede the data, in version 1.
  std::string encode() const;
};

bool hasNpyMagic(llvm::StringRef contents);

bool numpyLacks(ElementType type);

/// From the first bytes of a file of `fileBytes`, which must be just the header and the data.
/// Throws a `Fault` that names `path`.
NpyHeader parseNpyHeader(llvm::StringRef contents, uint64_t fileBytes, llvm::StringRef path);

} // namespace ptovm
