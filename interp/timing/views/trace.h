// A timed run as a picture needs it: the steps of the chosen cores in a window of time, and for a
// run with too many of them, how busy each lane was from moment to moment.
#pragma once

#include "interp/timing/model/timed_step.h"

#include <llvm/Support/raw_ostream.h>

#include <map>

namespace ptovm {

enum class SliceId : uint32_t {};

struct Slice {
  TimedStep::Kind kind{};
  TimedLane lane;
  CodeIndex instruction{};
  std::string name;
  int64_t bytes = 0;
  std::optional<int64_t> tileAddress; ///< Of its first tile, to tell ping from pong.
  bool finished = true;
  bool isCritical = false;

  /// It waits from `ready`, when its lane has reached it, to `start`.
  Cycles ready = 0;
  Cycles began = 0; ///< As in `TimedStep`.
  Cycles start = 0;
  Cycles end = 0;
};

struct Arrow {
  SliceId from{};
  SliceId to{};
  std::string name;
};

struct LaneSpan {
  TimedLane lane;
  TimeSpan time;
};

struct FindingMark {
  Diagnostic finding;
  std::vector<LaneSpan> spots; ///< One for each site that the trace holds.
};

/// A lane in one of the equal stretches into which the window is cut.
struct LaneStretch {
  Cycles busy = 0;
  CodeIndex instruction{}; ///< One that takes most of that time, if any does.
  Cycles lead = 0;         ///< Of that instruction over the others.
};

struct ShownCore {
  CoreId id{};
  uint32_t alike = 0;   ///< How many others it stands for.
  bool matters = false; ///< A finding names it, or the run ends on it.
};

struct Trace {
  Card card{};
  Cycles duration = 0;
  TimeSpan window;
  std::vector<ShownCore> cores; ///< By rank and block.
  std::vector<Cycles> launches; ///< When each but the first begins.

  bool hasSlices = true;           ///< False if there were too many to keep.
  IdVector<SliceId, Slice> slices; ///< Those of each lane are in the order of time.
  std::vector<Arrow> arrows;       ///< Each leads to a slice that starts later.

  Cycles stretchLength = 1;
  std::map<TimedLane, std::vector<LaneStretch>> stretches; ///< For every lane that did anything.

  /// In the order of time. Where the path is on a core that is not shown, it is on one like it.
  std::vector<LaneSpan> criticalPath;
  std::vector<FindingMark> marks;

  TimeSpan spanOfStretch(size_t index) const {
    const Cycles from = window.from + static_cast<Cycles>(index) * stretchLength;
    return {from, std::min(from + stretchLength, window.to)};
  }
};

/// Such as `block 3`, or `rank 1, block 3` if there are several.
std::string describeBlockOf(const Machine &machine, CoreId id);

/// Chrome's trace event format, which Perfetto opens. One microsecond stands for one cycle.
void writeChromeTrace(llvm::raw_ostream &out, const Trace &trace, const Machine &machine);

/// A picture that needs no other file and no script.
std::string toTimelineSvg(const Trace &trace, const Machine &machine);

} // namespace ptovm
