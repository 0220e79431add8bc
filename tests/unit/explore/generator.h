// Small random programs, in which a few cores fight over a few words and tiles.
#pragma once

#include <cstdint>
#include <string>

namespace ptovm::test {

enum class ProgramKind : uint8_t {
  /// Without loops. It shows every load, and stores each word at most once and never zero.
  Scalar,
  /// Adds DMA, vector work, flags, barriers, ranks and launches, but no signal read and no atomic.
  Piped,
  /// Adds polls, signals, atomics and faults.
  Signalling,
};

enum class Care : uint8_t {
  Mixed, ///< From almost no synchronisation to almost all that is needed.
  Low,   ///< Short, and full of races.
};

/// The same arguments always give the same text. It has about `accesses` loads and stores in all.
std::string generateProgram(ProgramKind kind, Care care, uint64_t seed, unsigned accesses);

} // namespace ptovm::test
