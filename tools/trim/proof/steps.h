// What an instruction does to the order of a core, as a few simple steps.
#pragma once

#include "tools/trim/proof/known_values.h"

namespace ptovm::trim {

/// One operand of an access.
struct Use {
  std::optional<Space> space;         ///< Empty for GM.
  ByteRange bytes = wholeBuffer;      ///< Of a scratchpad.
  const TensorRef *operand = nullptr; ///< In GM.
  bool writes = false;

  bool operator==(const Use &) const = default;
};

struct Step {
  enum class Kind : uint8_t {
    None,
    Touch,   ///< Work of `pipe` on its uses.
    Barrier, ///< On `pipe`, which may be `All`.
    Set,
    Wait,
    Handover, ///< A set and its wait, inside an instruction.
    Fence,
    /// Other cores, a mutex or a unit flag may learn of the pipe's work so far.
    Offer,
    /// The pipe may learn what was offered. Only a run can tell whether it does.
    Accept,
    Halt,
    LeftOutFlags, ///< Another configuration sets or awaits some here.
  };
  /// How a touch reaches memory.
  enum class Route : uint8_t {
    Pipe,
    Cached,
    Direct,  ///< A scalar access that is complete at issue.
    Posted,  ///< A scalar write that a `dsb` completes.
    Clean,   ///< A `dcci`. Without uses it is of the whole cache.
    Release, ///< It lets another core go on, and stands for all that that core may touch.
    Acquire, ///< It waits for another core, and stands for all that that core has touched.
    LeftOut, ///< Code of another configuration, which may touch anything.
  };

  Kind kind = Kind::None;
  Pipe pipe = Pipe::S;
  Pipe to{};
  Route route = Route::Pipe;
  FenceDomain domain{};
  llvm::SmallVector<Use, 3> uses;
  std::optional<Value> id; ///< Of a set or a wait.

  bool operator==(const Step &) const = default;
};

using Steps = std::vector<Step>;

struct StepContext {
  const Module &module;
  const AddressReach &reach;
  CoreKind core;
};

/// Each of the ways that the instruction can take. None if it has nothing to do with order.
std::vector<Steps> stepsOf(const Instruction &instruction, const KnownValues &values,
                           const StepContext &context);
Steps stepsOfLeftOutCode(const StepContext &context);

} // namespace ptovm::trim
