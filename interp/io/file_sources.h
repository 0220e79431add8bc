// The bytes of a tensor that lie in the host's memory or in a file.
#pragma once

#include "interp/io/npy.h"
#include "interp/state/tensor_source.h"

#include <llvm/Support/MemoryBuffer.h>

namespace ptovm {

using SharedContents = std::shared_ptr<const llvm::MemoryBuffer>;

/// `owner` keeps the bytes alive.
std::shared_ptr<const TensorSource> makeHostSource(llvm::ArrayRef<std::byte> bytes,
                                                   std::shared_ptr<const void> owner);
/// For a file that holds the tensor's own bytes.
std::shared_ptr<const TensorSource> makeMappedSource(const SharedContents &contents, size_t offset,
                                                     int64_t count);
/// For a .npy file whose order, byte order or type differs from the tensor's.
std::shared_ptr<const TensorSource> makeConvertedSource(SharedContents contents, NpyHeader header,
                                                        ElementType from, ElementType to);

} // namespace ptovm
