// How one core has laid out, or read, the latest entries of its FIFOs.
#pragma once

#include "interp/state/hasher.h"
#include "isa/module/module.h"

namespace ptovm {

/// What one end of a FIFO takes an entry to be.
struct EntryForm {
  CodeIndex instruction{};
  TileId tile{};
  Extent shape; ///< As `valid`, that of a vector core's own part.
  Extent valid;
  ElementType type{}; ///< As `layout`, that of the elements in the slot.
  Layout layout{};
  Split split{};
  bool isOdd = false;
  bool isInRing = false;

  bool operator==(const EntryForm &) const = default;
};

/// A FIFO is known by its first cross-core id, and its entries are numbered from 0.
class EntryLog {
public:
  /// Returns the entry's number.
  int64_t add(uint8_t flag, const EntryForm &form);
  /// Null if the core has not reached the entry, or is far past it.
  const EntryForm *find(uint8_t flag, int64_t number) const;

  void hash(Hasher &hasher) const;
  bool operator==(const EntryLog &) const = default;

private:
  struct Run {
    uint8_t flag = 0;
    int64_t first = 0;
    int64_t end = 0;
    EntryForm form;

    bool operator==(const Run &) const = default;
  };

  std::vector<Run> runs_; ///< Oldest first.
};

} // namespace ptovm
