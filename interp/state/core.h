// All the state of one core. Plain data: the engine gives it behaviour.
#pragma once

#include "interp/state/data_cache.h"
#include "interp/state/entry_log.h"
#include "interp/state/legacy.h"
#include "interp/state/open_uses.h"
#include "interp/state/private_memory.h"
#include "interp/state/scratchpad.h"
#include "interp/state/step.h"

namespace ptovm {

struct TileBinding {
  int64_t address = unboundAddress;
  Extent valid;
  Extent shape; ///< With no rows, the declared one.

  bool operator==(const TileBinding &) const = default;
};

struct ViewBinding {
  GmAddress address;
  int64_t startsAtOddNibble = 0;
  std::array<Dimension, maxDimensions> dimensions{};

  bool operator==(const ViewBinding &) const = default;
};

struct FifoBinding {
  GmAddress ring;                     ///< Zero when the slots are in the consumer's scratchpad.
  int64_t localBase = unboundAddress; ///< The consumer's slots.
  int64_t entries = 0;                ///< Pushed or popped by this core.
  int64_t credits = 0;                ///< Waited for by a producer; entries freed by a consumer.
  int64_t partners = 0;               ///< The vector cores that take part.

  bool operator==(const FifoBinding &) const = default;
};

/// What starts afresh in each launch.
struct Frame {
  CodeIndex pc{};
  /// Indexed by the program's slots. A register holds an integer or a float, and knows which.
  std::vector<uint64_t> registers;
  std::vector<ElementType> registerTypes;
  std::vector<CodeIndex> returns;
  std::vector<TileBinding> tiles;
  std::vector<ViewBinding> views;
  std::vector<FifoBinding> fifos;
  EntryLog entries;
  OverhangTable tileOverhangs;
  OverhangTable viewOverhangs;
  PrivateMemory privates;
  OpenUses openUses;

  /// What each of `returns` takes of the memory budget.
  static constexpr int64_t bytesPerCall = sizeof(CodeIndex);
  /// What the registers and the bindings take of it.
  int64_t fixedBytes() const;
  bool operator==(const Frame &) const = default;
};

/// Bytes of GM on which a waiting loop depends, as it last saw them.
struct Watch {
  GmAddress address;
  std::vector<std::byte> bytes;
};

/// Finds a loop that returns to the same state having written nothing (Brent's method).
struct SpinDetector {
  bool wrote = false; ///< Since the last look.
  bool marked = false;
  bool parked = false; ///< The core waits until something that it watches changes.
  uint64_t looks = 0;  ///< Since the last write.
  Frame mark;
  std::optional<Digest> restAtMark; ///< Taken only once the frame has been seen to repeat.
  uint64_t issuedAtRest = 0;        ///< Later pipe operations are part of the loop itself.
  std::vector<Watch> watches;
};

/// Where a core stands in the current launch.
struct Placement {
  uint32_t block = 0;
  uint32_t sub = 0;
  uint32_t subs = 1;
};

struct Core : LastingState {
  enum class Status : uint8_t { Idle, Running, Halted };

  CoreId id{};
  RankId rank{};
  CoreKind kind{};
  uint32_t number = 0; ///< Among the cores of its kind on its rank.

  Status status = Status::Idle; ///< `Idle` outside the launches that use it.
  Placement placement;
  Frame frame;
  Sequence sequence;
  SpinDetector spin;
  Latches latches{};
  VectorRegisters vectorRegisters;
  uint64_t issued = 0;
  int64_t asyncPosted = 0; ///< Asynchronous transfers, whose events count from 1.
  int64_t asyncAwaited = 0;
  std::string unfinishedLine; ///< What `printf` has written since its last newline.

  DataCache cache;
  std::vector<PostedWrite> posted;                   ///< Oldest first.
  std::array<std::vector<PipeOp>, pipeCount> queues; ///< Oldest first.
  uint32_t queued = 0;                               ///< In all queues.
  bool held = false;                                 ///< A queued operation `holdsScalar`.

  std::array<Scratchpad, spaceCount> scratchpads;

  /// Such as `vector0`.
  std::string name() const;
  const std::vector<PipeOp> &queue(Pipe pipe) const { return queues[indexOf(pipe)]; }
  const Scratchpad &scratchpad(Space space) const { return scratchpads[indexOf(space)]; }
  bool isDrained() const { return queued == 0 && posted.empty(); }
  /// Each is null unless the core still has an operation or a write with that id.
  const PipeOp *findQueued(IssueId wanted) const;
  const PostedWrite *findPosted(IssueId wanted) const;

  /// Everything that can affect the future. Issue ids and ages are left out, so a loop that
  /// changes nothing returns to the same digest. The spin detector decides only when a loop parks.
  void hash(Hasher &hasher, bool withSpin = true) const;
  /// The part of `hash` that lies outside the frame and the spin detector.
  void hashStorage(Hasher &hasher) const;
};

} // namespace ptovm
