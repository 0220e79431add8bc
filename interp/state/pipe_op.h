// What waits in the queue of a pipe.
#pragma once

#include "interp/state/modes.h"
#include "interp/state/values.h"
#include "isa/table/opcode.h"

#include <bitset>
#include <memory>

namespace ptovm {

struct InnerStep;
struct Instruction;

/// One bit for each 512 bytes of the largest L0C. Addresses beyond it wrap around.
using UnitBlocks = std::bitset<512>;

/// An instruction that moves or computes data, with its operands as they were at issue.
struct Work {
  /// Gives the opcode and the attributes. For an inner step it is not the program's instruction
  /// but one that the engine made, such as the `tload` of a chunk of a `tput`.
  const Instruction *instruction = nullptr;
  llvm::SmallVector<OperandValue, 4> operands;
  /// The values of the Value and List attributes.
  llvm::SmallVector<std::pair<Attribute, ScalarList>, 0> options;
  Latches latches{};
  std::optional<AtomicStore> atomic; ///< By its own modifier, or by the core's atomic mode.
  std::optional<LaneMask> mask;      ///< The core's, if it chooses the lanes.

  /// Bytes on which the hardware keeps order inside the pipe: a matmul's accumulator, or the
  /// element of a `tgetval` or `tsetval`. On `v`, each byte stands for a result register.
  ByteRange claim;
  /// Whether it waits for the earlier work of its pipe whose claim overlaps its own.
  bool followsClaims = false;

  UnitFlag unit = UnitFlag::Off;
  UnitBlocks unitBlocks;
};

struct PipeFlag {
  Pipe from{};
  Pipe to{};
  uint8_t id = 0;

  static constexpr size_t count = pipeCount * pipeCount * 8;
  constexpr size_t index() const { return (indexOf(from) * pipeCount + indexOf(to)) * 8 + id; }
  static constexpr PipeFlag at(size_t index) {
    return {static_cast<Pipe>(index / 8 / pipeCount), static_cast<Pipe>(index / 8 % pipeCount),
            static_cast<uint8_t>(index % 8)};
  }
  bool operator==(const PipeFlag &) const = default;
};

/// A flag counts no further.
inline constexpr uint16_t mostPendingSets = UINT16_MAX;

enum class CrossMode : uint8_t { AllOfKind = 0, VectorPair = 1, Block = 2, OneCore = 4 };

struct CrossFlag {
  CrossMode mode{};
  uint8_t id = 0;

  /// In mode 4 a cube core has this many for each of its two vector cores.
  static constexpr size_t idCount = 16;
  /// Modes 0 to 2 share a core's first counters, and mode 4 has the rest.
  static constexpr size_t counterCount = 3 * idCount;
  constexpr size_t counter() const { return mode == CrossMode::OneCore ? idCount + id : id; }
  bool operator==(const CrossFlag &) const = default;
};

inline constexpr uint32_t maxCrossSignals = 15;

struct BufferMutex {
  uint8_t id = 0;
  MutexMode mode{};

  static constexpr size_t count = 32;
};

struct PipeOp {
  enum class Kind : uint8_t {
    Work,
    Barrier,
    SetFlag,
    WaitFlag,
    SetCross,
    WaitCross,
    GetBuf,
    RlsBuf,
    ClearUnitFlags,
  };

  Kind kind = Kind::Work;
  Pipe pipe{};
  /// An inner step of `tput`, `tpush`, `syncall` or the like, not written by the user.
  bool inner = false;
  /// The scalar unit issues nothing more until this is complete, and is then ordered after it.
  bool holdsScalar = false;
  /// Scalar work that holds the scalar unit, but whose stores still need a flag, as a `tsetval`
  /// does.
  bool postsWrites = false;
  PipeFlag flag;
  CrossFlag cross;
  BufferMutex mutex;
  IssueId id{};
  CodeIndex instruction{};
  uint64_t age = 0; ///< Its place among all that any core has issued.
  std::shared_ptr<const Work> work;
  const InnerStep *step = nullptr; ///< Of the SYNC row that it comes from, if any.

  /// Whether a SYNC row has added it to the instruction's own work.
  bool isLibraryStep() const { return step != nullptr && inner; }
  /// Whether it is work that only touches bytes, and computes nothing.
  bool isPass() const { return isLibraryStep() && work != nullptr; }
  /// Whether nothing behind it in its queue may complete before it.
  bool holdsPipe() const;
  /// Whether it waits for other pipes while all the work behind it goes on.
  bool waitsAside() const { return kind == Kind::RlsBuf && mutex.mode == MutexMode::NonBlocking; }
  /// Whether it needs all the work ahead of it in its queue to be complete.
  bool followsWork() const;
};

} // namespace ptovm
