// Small random programs, in which a few cores fight over a few words and tiles.
#pragma once

#include <cstdint>
#include <string>

namespace ptovm::test {

enum class ProgramKind : uint8_t {
  /// Without loops. It shows every load, and stores each word at most once and never zero.
  Scalar,
  /// Adds DMA, vector work, flags, barriers, ranks and launches, but no flag read and no atomic.
  Piped,
  /// Adds polls, signals, atomics and faults.
  Signalling,
};

/// The same arguments always give the same text. It has about `accesses` loads and stores in all.
std::string generateProgram(ProgramKind kind, uint64_t seed, unsigned accesses);

} // namespace ptovm::test
