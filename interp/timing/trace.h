// A run laid out in logical time: each step starts when what it depends on has ended, and lasts a
// time that grows with its bytes. The order in which a schedule happened to take them does not
// count, so the overlap that the program allows is what shows. It is no estimate of cycles.
#pragma once

#include "interp/engine/machine.h"

#include <llvm/Support/raw_ostream.h>

namespace ptovm {

enum class SliceId : uint32_t {};

struct TraceLane {
  CoreId core{};
  Pipe pipe{};

  auto operator<=>(const TraceLane &) const = default;
};

struct Slice {
  enum class Kind : uint8_t {
    Issue,  ///< The scalar unit hands something to a pipe.
    Scalar, ///< A load, a store or a cache command.
    Work,
    Sync, ///< A set, a wait or a barrier.
    Join, ///< The end of a launch. It is in no lane.
  };

  Kind kind = Kind::Issue;
  TraceLane lane;
  CodeIndex instruction{};
  std::string name;
  int64_t bytes = 0;
  std::optional<int64_t> tileAddress; ///< Of its first tile, to tell ping from pong.
  bool finished = true;

  /// It waits from `ready`, when its lane has reached it, to `start`.
  int64_t ready = 0;
  int64_t start = 0;
  int64_t end = 0;
};

struct Arrow {
  SliceId from{};
  SliceId to{};
  std::string name;
};

struct FindingMark {
  Diagnostic finding;
  std::vector<SliceId> slices; ///< One for each site that the trace holds.
};

struct Trace {
  IdVector<SliceId, Slice> slices; ///< By launch, then by core, then in the order of issue.
  std::vector<Arrow> arrows;
  std::vector<FindingMark> marks;
  int64_t duration = 0;
  bool isCut = false; ///< The run went on after the last slice.
};

/// Chrome's trace event format, which Perfetto opens. One microsecond stands for one logical unit.
void writeChromeTrace(llvm::raw_ostream &out, const Trace &trace, const Machine &machine);

/// A picture that needs no other file and no script.
std::string toTimelineSvg(const Trace &trace, const Machine &machine);

} // namespace ptovm
