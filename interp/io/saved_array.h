// An array on its way to a file or a caller.
#pragma once

#include "interp/io/tensor_file.h"

#include <llvm/Support/raw_ostream.h>

#include <map>

namespace ptovm {

/// That of the kernel's views, if they cover all of the tensor.
const std::vector<int64_t> &shownShapeOf(const Global &tensor);

struct SavedArray {
  /// A tensor as it stands in GM, in the shape in which users see it.
  static SavedArray ofTensor(const Module &module, const GlobalMemory &memory, Buffer buffer);

  /// Calls `take` with its bytes, a part at a time.
  void forEachPart(llvm::function_ref<void(llvm::StringRef)> take) const;
  /// As a file of its own, which is no archive.
  void write(llvm::raw_ostream &out, TensorFormat format) const;

  NpyHeader header; ///< Little-endian, and in C order.
  std::shared_ptr<const TensorSource> source;
};

/// By their keys.
using SavedArrays = std::map<std::string, SavedArray>;

} // namespace ptovm
