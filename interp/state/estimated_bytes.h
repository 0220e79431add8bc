// What `--limit memory` charges for each record of the checker and the debugger. The figures are
// fixed, and not the host's `sizeof`, so that a run stops at the same instruction everywhere.
#pragma once

#include <cstdint>

namespace ptovm::estimated_bytes {

inline constexpr int64_t regionRecord = 240;
inline constexpr int64_t line = 48;
inline constexpr int64_t lineRecord = 96;
inline constexpr int64_t hole = 80;
inline constexpr int64_t taggedLine = 500;
inline constexpr int64_t signalRecord = 600;

inline constexpr int64_t course = 100;
inline constexpr int64_t instruction = 400;
inline constexpr int64_t typedLine = 600;

} // namespace ptovm::estimated_bytes
