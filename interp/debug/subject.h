// What `print`, `watch` and `why` can name, and the values that it has around the machine.
#pragma once

#include "interp/engine/machine.h"
#include "interp/io/saved_array.h"

namespace ptovm {

struct CoreRegister {
  CoreId core{};
  RegisterId reg{};
};

/// A register, or elements of GM or of a scratchpad.
using Subject = std::variant<CoreRegister, Window>;

/// An element of GM that a cache or a posted write holds with another value.
struct Divergence {
  enum class Holder : uint8_t { DirtyLine, CleanLine, WriteBack, Store, Addend };
  Holder holder{};
  CoreId core{};
  GmAddress address;
  Scalar value;
};

/// Empty for a register that the machine's program does not have yet.
std::optional<Scalar> readRegister(const Machine &machine, CoreRegister subject);
Scalar readElement(const Machine &machine, const Window &window, int64_t row, int64_t col);
/// Its elements as they are now. The array has the window's rows and columns.
SavedArray arrayOf(const Machine &machine, const Window &window);
/// By holder, in the order of the window's elements. None for a window of a scratchpad.
std::vector<Divergence> findDivergences(const Machine &machine, const Window &window);

/// All that a watch compares.
struct Reading {
  std::vector<Scalar> values;
  /// By address and value alone, so a value that moves from a cache to a write-back is no change.
  std::vector<std::pair<GmAddress, uint64_t>> divergent;

  bool operator==(const Reading &) const = default;
};

Reading takeReading(const Machine &machine, const Subject &subject);

} // namespace ptovm
