// The ends of the pipes between cores in a file, each with the ops that use it.
#pragma once

#include "assembler/pto/lower/outline.h"

namespace ptovm::ir {

/// The operands of a set-up op.
struct FifoStorage {
  std::optional<Use> ring;
  std::array<std::optional<Use>, 2> local; ///< By `FifoDirection`.

  bool hasLocalSlots() const { return local[0] || local[1]; }
};

/// A `dir_mask` has a bit for each `FifoDirection`.
inline constexpr int64_t bothDirections = 3;

/// Whether later ops name the pipe by its `id`, and not by an operand.
inline bool isSetupById(const Op &op) { return op.name.ends_with("_initialize_pipe"); }
FifoStorage storageOf(const Op &setup);
int64_t slotsOf(const Op &setup);

/// A push, a pop, an allocation, a release, or an op that sets a quantisation parameter.
struct PipeUse {
  const Op *op = nullptr;
  const Block *block = nullptr;
  std::optional<CoreKind> core; ///< As its section or its function says.
  const Type *entry = nullptr;  ///< Of the tile or view, if it has one.
  int64_t split = 0;

  bool isA(llvm::StringRef action) const { return op->shortName().starts_with(action); }
};

struct PipeEnd {
  const Function *function = nullptr;
  const Op *setup = nullptr;
  std::optional<CoreKind> core;
  int64_t id = 0;
  int64_t directions = 0;
  int64_t slotBytes = 0;
  int64_t slots = 0;
  FifoStorage storage;
  const Type *ringType = nullptr;
  /// By direction: the reserved buffer of the consumer's slots, if they are in one.
  std::array<const ReservedBuffer *, 2> buffers{};
  std::vector<PipeUse> uses;

  const Attr *epilogue() const { return setup->find("acc_push_epilogue"); }
  /// By a buffer that both name; or, with slots in GM alone, by the id.
  bool isPeerOf(const PipeEnd &other) const;
};

struct PipeSurvey {
  explicit PipeSurvey(const Outline &outline);

  bool isWhole = true; ///< No op was left out for being malformed.
  std::vector<PipeEnd> ends;
  /// Uses of an id that their own function does not set up.
  std::vector<const Op *> strays;
  /// In PyPTO's kernels that run on several blocks, each block has this many bytes of the buffer
  /// that holds the rings in GM. Otherwise it is 0.
  int64_t ringBytesOfBlock = 0;
};

} // namespace ptovm::ir
