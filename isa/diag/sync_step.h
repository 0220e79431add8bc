// The edits that a finding asks for: steps of synchronisation to insert, and others to remove. They
// are data, and each front end spells them in its own way (`isa/module/spelling.h`).
#pragma once

#include "isa/support/ids.h"

#include <optional>
#include <vector>

namespace ptovm {

enum class CoreKind : uint8_t;
enum class Pipe : uint8_t;

struct SyncStep {
  enum class Kind : uint8_t {
    SetFlag,
    WaitFlag,
    Handover, ///< A set and its wait. Without an id, a barrier on all pipes stands for them.
    SetCross,
    WaitCross,
    GetBuf,
    RlsBuf,
    PipeBarrier,
    Dsb,  ///< For GM.
    Dcci, ///< Without a model, of the whole cache.
  };

  Kind kind{};
  Pipe pipe{};      ///< Of a pipe flag, the one that sets it.
  Pipe to{};        ///< The pipe that waits for a pipe flag.
  uint8_t mode = 0; ///< Of a cross-core flag or a mutex, as the instruction set numbers it.
  std::optional<uint8_t> id;
  /// The instruction whose operand it repeats: the register that holds the id, or the address.
  std::optional<CodeIndex> model;
  /// For a place in the source that both kinds of core run.
  std::optional<CoreKind> onlyOn;

  bool operator==(const SyncStep &) const = default;
};

struct Insertion {
  enum class Place : uint8_t { Before, After };
  Place place = Place::Before;
  CodeIndex anchor{};
  SyncStep step;

  bool operator==(const Insertion &) const = default;
};

struct Removal {
  CodeIndex instruction{};

  bool operator==(const Removal &) const = default;
};

/// Edits that are made together or not at all. Moving or narrowing a step takes one of each kind.
struct Repair {
  std::vector<Insertion> insertions;
  std::vector<Removal> removals;
};

/// A set, a wait, a `get_buf` or an `rls_buf` that ran without its other half.
struct Unmatched {
  CodeIndex instruction{};
  SyncStep missing; ///< With the id that it had in the run.
  /// A bit for each id that lacks this step once, at the start or the end of the core's work.
  uint32_t idsAtEdge = 0;
};

} // namespace ptovm
