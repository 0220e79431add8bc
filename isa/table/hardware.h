// The parts of a core. Bytecode stores these numbers.
#pragma once

#include "isa/support/ids.h"
#include "isa/support/words.h"

namespace ptovm {

/// `Dma` is the engine of the asynchronous transfers: no program can name it, `pipe_barrier all`
/// does not wait for it, and its flag to `S` is a counter. `All` is an operand of `pipe_barrier`.
enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX, Dma, All };
inline constexpr size_t pipeCount = 8;
inline constexpr llvm::StringLiteral pipeWords = "s v m mte1 mte2 mte3 fix dma all";

/// The scratchpads: UB, L1, L0A, L0B, L0C, the bias table, the fixpipe buffer and a5's MX scales.
enum class Space : uint8_t { Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight };
inline constexpr size_t spaceCount = 9;
inline constexpr llvm::StringLiteral spaceWords =
    "vec mat left right acc bias scaling scaleleft scaleright";

/// A `Unified` core has every pipe and buffer. It runs PTO IR that names no kind of core.
enum class CoreKind : uint8_t { Vector, Cube, Unified };
inline constexpr llvm::StringLiteral coreKindWords = "vector cube unified";

inline llvm::StringRef nameOf(Pipe pipe) { return wordAt(pipeWords, indexOf(pipe)); }
inline llvm::StringRef nameOf(Space space) { return wordAt(spaceWords, indexOf(space)); }
inline llvm::StringRef nameOf(CoreKind kind) { return wordAt(coreKindWords, indexOf(kind)); }

constexpr bool isTransferPipe(Pipe pipe) { return pipe >= Pipe::MTE1 && pipe <= Pipe::Dma; }

constexpr bool hasSpace(CoreKind kind, Space space) {
  return kind == CoreKind::Unified || (kind == CoreKind::Vector) == (space == Space::Vec);
}

inline constexpr int64_t cacheLineBytes = 64;
inline constexpr int64_t unitFlagBlockBytes = 512;
inline constexpr uint32_t maxRanks = 64;
inline constexpr size_t maxDimensions = 5;

} // namespace ptovm
