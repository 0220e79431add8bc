#pragma once

#include "isa/module/module.h"

#include <memory>

namespace ptovm {

/// What a tensor holds before the program writes it. Immutable, so ranks and snapshots share it.
class TensorSource {
public:
  virtual ~TensorSource() = default;
  /// Writes the bytes from `offset`, a multiple of 8, and zeros past the end of the tensor.
  virtual void produce(int64_t offset, llvm::MutableArrayRef<std::byte> bytes) const = 0;
  /// The bytes from `offset` on if they lie in host memory, as a mapped file does; reads then copy
  /// no page.
  virtual llvm::ArrayRef<std::byte> resident(int64_t /*offset*/) const { return {}; }
  /// Whether it is so large that a run is likely to read a small part of each page.
  virtual bool isReadSparsely() const { return false; }
};

/// Fills `bytes` from `held`, as far as that reaches, and then with zeros.
void copyAndZeroRest(llvm::ArrayRef<std::byte> held, llvm::MutableArrayRef<std::byte> bytes);

/// The source that a tensor's initialiser describes, given the values of its arguments. Null for
/// all zeros.
std::shared_ptr<const TensorSource> makeInitialSource(const Global &global,
                                                      std::vector<Scalar> arguments);

} // namespace ptovm
