// What one pipe instruction touched. `Execution` records it as the semantics ask for memory.
#pragma once

#include "interp/state/window.h"
#include "isa/diag/diagnostic.h"

#include <vector>

namespace ptovm {

enum class AccessKind : uint8_t {
  Read,     ///< Computed with.
  CopyRead, ///< Only moved: `Footprint::copies` says where.
  LaneRead, ///< Computed with lane by lane. Only its first element must have been written.
  Write,
  CopyWrite,
  Clobber,    ///< Written with bytes that mean nothing, as a tmp operand is.
  Accumulate, ///< A DMA atomic: read and written indivisibly, element by element.
};

constexpr bool isWrite(AccessKind kind) { return kind >= AccessKind::Write; }

struct Access {
  Buffer buffer;
  Region region; ///< Normalised.
  AccessKind kind{};
  ElementType type{};
  std::optional<TileId> tile;
  bool followsResult = false; ///< A clobber that runs on from the end of a result.
};

struct Copy {
  Window to;
  Window from;
};

/// A finding that only the semantics can see, such as a `tile-overlap`. The run goes on.
struct Complaint {
  Code code{};
  std::string message;
  std::string help;
  std::optional<CodeIndex> setter; ///< Of a mode of the core that is to blame.
};

enum class DeviceRule : uint16_t;

/// A breach of a rule that has a verdict. The rule itself is the default help.
Complaint complaintOf(DeviceRule rule, std::string message, std::string help);

/// How an instruction steps through the boxes of a cube buffer. Its reader must do as its writer
/// did.
struct Packing {
  Buffer buffer;
  ByteRange bytes;
  TileId tile{};
  ElementType type{};
  Layout layout{}; ///< `ND` for the single row of a `tgemv`.
  /// The rows from one column of boxes to the next, or the columns from one row of boxes to the
  /// next. 0 if there is only one.
  int64_t pitch = 0;
  bool written = false;
};

/// What a window held when an instruction read it, or after the instruction wrote it.
struct WindowValues {
  Window window;
  bool isWritten = false;
  std::vector<std::byte> dense; ///< Its elements, row after row.
  /// For an instruction that works on lanes: the repeat and the lane of its first element. Each
  /// element of a result comes from `extent` lanes.
  std::optional<Rect> lanes;

  Scalar at(int64_t row, int64_t col) const {
    return loadElement(dense.data(), row * window.cols.count + col, window.type);
  }
};

/// Which elements of its sources an element of a result comes from, unless lanes tell.
enum class Mixing : uint8_t { ByShape, Pairs, All };

struct Footprint {
  std::vector<Access> accesses;
  std::vector<Copy> copies;
  std::vector<Copy> conversions; ///< Moves that change each element on its way.
  std::vector<Packing> packings;
  std::vector<Access> passed; ///< What a pass touches. It matters only for races.
  std::vector<Complaint> complaints;
  /// Of the windows that it computed with or from, and only while `keepsValues`. What it merely
  /// copies or fills has none.
  std::vector<WindowValues> values;
  bool keepsValues = false;
  Mixing mixing{};

  /// Keeps the capacity, and `keepsValues`.
  void clear();
};

} // namespace ptovm
