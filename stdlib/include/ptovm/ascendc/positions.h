// Where a tensor lies.
#pragma once

#include "checks.h"

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
  C2PIPE2GM, C2PIPE2LOCAL, MAX
};
// clang-format on
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

} // namespace AscendC

namespace ptovm_asc {

PTOVM_INLINE constexpr Hardware hardwareOf(TPosition position) {
  switch (position) {
  case TPosition::VECIN:
  case TPosition::VECOUT:
  case TPosition::VECCALC:
    return Hardware::UB;
  case TPosition::A2:
    return Hardware::L0A;
  case TPosition::B2:
    return Hardware::L0B;
  case TPosition::CO1:
    return Hardware::L0C;
  case TPosition::C2:
    return Hardware::BIAS;
  case TPosition::C2PIPE2GM:
  case TPosition::C2PIPE2LOCAL:
    return Hardware::FIXBUF;
  case TPosition::GM:
  case TPosition::CO2:
    return Hardware::GM;
  default:
    return Hardware::L1;
  }
}

struct BufferFacts {
  const char *word;
  TPosition usualPosition;
  long bytes;
  const char *misplaced;
  const char *exhausted;
};

#define PTOVM_BUFFER(word, position, name, bytes)                                                  \
  {word, TPosition::position, bytes,                                                               \
   "@ does not lie in " name ", where this call needs it; a LocalTensor gets its place from a "    \
   "queue, a TBuf, an allocator or its constructor",                                               \
   "the buffers need {} bytes of " name ", which has {}; make the tiles smaller, or use fewer "    \
   "buffers"}
inline constexpr BufferFacts bufferFacts[] = {
    PTOVM_BUFFER("gm", GM, "GM", 0),
    PTOVM_BUFFER("vec", VECCALC, "UB", TOTAL_UB_SIZE),
    PTOVM_BUFFER("mat", A1, "L1", TOTAL_L1_SIZE),
    PTOVM_BUFFER("left", A2, "L0A", TOTAL_L0A_SIZE),
    PTOVM_BUFFER("right", B2, "L0B", TOTAL_L0B_SIZE),
    PTOVM_BUFFER("acc", CO1, "L0C", TOTAL_L0C_SIZE),
    PTOVM_BUFFER("bias", C2, "the bias table", onA5 ? 4096 : 1024),
    PTOVM_BUFFER("scaling", C2PIPE2GM, "the fixpipe's buffer", onA5 ? 4096 : 2048)};
#undef PTOVM_BUFFER

template <Hardware Buffer>
inline constexpr BufferFacts factsOf = bufferFacts[static_cast<int>(Buffer)];

template <Hardware Buffer>
PTOVM_INLINE void requireRoom(long end) {
  require("require.out_of_bounds.stop", end <= factsOf<Buffer>.bytes, factsOf<Buffer>.exhausted,
          end, factsOf<Buffer>.bytes);
}

} // namespace ptovm_asc
