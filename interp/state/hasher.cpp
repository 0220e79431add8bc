#include "interp/state/hasher.h"

#include <llvm/Support/xxhash.h>

namespace ptovm {

Digest digestOf(llvm::ArrayRef<std::byte> bytes) {
  const llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size()});
  return {hash.low64, hash.high64};
}

void Hasher::append(const void *data, size_t size) {
  const auto *first = static_cast<const std::byte *>(data);
  bytes_.append(first, first + size);
}

} // namespace ptovm
