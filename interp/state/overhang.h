// A window may reach past the view or tile that it was cut from, but no access may. Only a window
// that does reach past has overhangs, so the others pay nothing for the check.
#pragma once

#include "interp/state/address.h"
#include "interp/state/hasher.h"

#include <vector>

namespace ptovm {

/// How a window lies in one dimension of a view or tile that it was cut from, directly or not.
struct Overhang {
  /// In place of a dimension, for a window with a shape of its own. `start` and `extent` then give
  /// the parent's bytes in their buffer.
  static constexpr int64_t inBytes = -1;

  int64_t parent = 0; ///< A `ViewId` in GM, and a `TileId` in a scratchpad.
  int64_t dimension = 0;
  int64_t start = 0;  ///< The parent's index of the window's index 0.
  int64_t extent = 0; ///< The parent's.
  /// The window's element `i`, in row-major order, has index `i / inner % length`.
  int64_t length = 0;
  int64_t inner = 1;

  static Overhang ofBytes(size_t parent, ByteRange bytes) {
    return {static_cast<int64_t>(parent), inBytes, bytes.begin, bytes.size()};
  }
  bool isInBytes() const { return dimension == inBytes; }
  /// How many of the window's indices lie before the parent, and how many after it.
  int64_t before() const { return -start; }
  int64_t after() const { return start + length - extent; }

  bool operator==(const Overhang &) const = default;
};

using Overhangs = llvm::SmallVector<Overhang, 0>;

/// Makes the overhangs of `parent`, which has `extent` indices in `dimension`, those of a window on
/// `length` of them from `start`.
void cutDimension(Overhangs &overhangs, size_t parent, size_t dimension, int64_t extent,
                  int64_t start, int64_t length);

/// The overhangs of a core's views, or of its tiles, by the position of their bindings.
class OverhangTable {
public:
  Overhangs of(size_t binding) const;
  void assign(size_t binding, llvm::ArrayRef<Overhang> overhangs);
  void hash(Hasher &hasher) const { hasher.addAll(entries_); }

  bool operator==(const OverhangTable &) const = default;

private:
  struct Entry {
    size_t binding = 0;
    Overhang overhang;

    bool operator==(const Entry &) const = default;
  };
  std::vector<Entry> entries_; ///< Sorted by binding.
};

} // namespace ptovm
