// 128-bit digests of state, by which the explorer knows where it has been.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ptovm {

struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  auto operator<=>(const Digest &) const = default;
};

Digest digestOf(llvm::ArrayRef<std::byte> bytes);

class Hasher {
public:
  /// Takes only values without padding, whose bytes say what they are.
  template <typename... Values>
    requires(std::has_unique_object_representations_v<Values> && ...)
  void add(const Values &...values) {
    (append(&values, sizeof values), ...);
  }

  template <typename Range>
  void addAll(const Range &values) {
    static_assert(std::has_unique_object_representations_v<typename Range::value_type>);
    add(values.size());
    append(values.data(), values.size() * sizeof(typename Range::value_type));
  }

  Digest finish() const { return digestOf(bytes_); }

private:
  void append(const void *data, size_t size);

  llvm::SmallVector<std::byte, 1024> bytes_;
};

} // namespace ptovm
