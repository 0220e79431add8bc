// The choice among the instruction sets that kernels/simd/ is compiled for. Every target gives the
// same bits, so the choice changes only the speed.
#pragma once

#include "isa/support/ids.h"

#include <llvm/ADT/StringRef.h>

namespace ptovm {

enum class SimdTarget : uint8_t {
  Portable,
#if defined(__x86_64__)
  Avx2,
  Avx512,
#elif defined(__aarch64__)
  Neon,
#endif
};

/// `PTOVM_SIMD_TARGETS` gives `EACH` the namespace of each target, and its further arguments.
#if defined(__x86_64__)
inline constexpr llvm::StringLiteral simdTargetWords = "portable avx2 avx512";
#define PTOVM_SIMD_TARGETS(EACH, ...)                                                              \
  EACH(portable, __VA_ARGS__) EACH(avx2, __VA_ARGS__) EACH(avx512, __VA_ARGS__)
#elif defined(__aarch64__)
inline constexpr llvm::StringLiteral simdTargetWords = "portable neon";
#define PTOVM_SIMD_TARGETS(EACH, ...) EACH(portable, __VA_ARGS__) EACH(neon, __VA_ARGS__)
#else
inline constexpr llvm::StringLiteral simdTargetWords = "portable";
#define PTOVM_SIMD_TARGETS(EACH, ...) EACH(portable, __VA_ARGS__)
#endif

/// The targets that this host can run, the fastest last.
IdRange<SimdTarget> availableSimdTargets();

/// The fastest target, or the one that the environment variable `PTOVM_SIMD` names if the host can
/// run it.
SimdTarget activeSimdTarget();

/// Makes an available target the active one while it lives. For tests and benchmarks.
class ScopedSimdTarget {
public:
  explicit ScopedSimdTarget(SimdTarget target);
  ScopedSimdTarget(const ScopedSimdTarget &) = delete;
  ScopedSimdTarget &operator=(const ScopedSimdTarget &) = delete;
  ~ScopedSimdTarget();

private:
  SimdTarget previous_;
};

} // namespace ptovm

#define PTOVM_SIMD_DECLARATION(target, Table, name)                                                \
  namespace target {                                                                               \
  extern const Table name;                                                                         \
  }
#define PTOVM_SIMD_ADDRESS(target, name) &target::name,

/// Declares a constant `name`, a struct of function pointers that a file of kernels/simd/ defines
/// in namespace `ptovm::PTOVM_SIMD_TARGET`, and a function `name()` that returns the active one.
#define PTOVM_SIMD_TABLE(Table, name)                                                              \
  PTOVM_SIMD_TARGETS(PTOVM_SIMD_DECLARATION, Table, name)                                          \
  inline const Table &name() {                                                                     \
    static constexpr const Table *tables[] = {PTOVM_SIMD_TARGETS(PTOVM_SIMD_ADDRESS, name)};       \
    return *tables[static_cast<size_t>(activeSimdTarget())];                                       \
  }
