// Every way through one section, for any arguments and any number of rounds, as a finite graph of
// steps. A loop is unrolled until its slots and flag ids repeat.
#pragma once

#include "tools/trim/proof/left_out_code.h"
#include "tools/trim/proof/steps.h"

namespace ptovm::trim {

enum class StepId : uint32_t {};
enum class PointId : uint32_t {};

/// A bit for each of `StepGraph::flags`.
using FlagSet = uint64_t;

struct StepGraph {
  static constexpr size_t mostFlags = 54;

  struct Flag {
    Pipe from{};
    Pipe to{};
    uint8_t id = 0;

    bool operator==(const Flag &) const = default;
  };
  /// A step, and the instruction that takes it. Many points may share one.
  struct PlacedStep : Step {
    NodeId node{};
    CodeIndex instruction{};
    FlagSet flag = 0; ///< That it sets or awaits.
    /// It goes if the instruction does, which is not so for left-out code beside that.
    bool isOwn = false;
  };
  struct Point {
    StepId step{};
    FlagSet raised = 0; ///< Before the step.
    llvm::SmallVector<PointId, 2> successors;
    llvm::SmallVector<PointId, 2> predecessors;
  };

  const PlacedStep &stepAt(PointId point) const { return steps[points[point].step]; }

  std::vector<Flag> flags;
  IdVector<StepId, PlacedStep> steps;
  /// The first is the start. A way on which the program would misuse a flag cannot be taken by a
  /// right program, so its points are cut off.
  IdVector<PointId, Point> points;
  IdVector<StepId, std::vector<PointId>> pointsOf;
};

/// Empty if the graph would be too large, or a wait is only ever issued ahead of its set.
std::optional<StepGraph> unfold(const ControlFlow &flow, const Branches &branches,
                                const LeftOutCode &leftOut, const StepContext &context);

} // namespace ptovm::trim
