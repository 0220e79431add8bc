// The choice among the instruction sets that kernels/simd/ is compiled for. Every target gives the
// same bits, so the choice changes only the speed.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace ptovm {

enum class SimdTarget : uint8_t { Portable, Avx2, Avx512 };
inline constexpr llvm::StringLiteral simdTargetWords = "portable avx2 avx512";

/// The targets that this host can run, the fastest last.
llvm::ArrayRef<SimdTarget> availableSimdTargets();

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

/// Declares a constant `name`, a struct of function pointers that a file of kernels/simd/ defines
/// in namespace `ptovm::PTOVM_SIMD_TARGET`, and a function `name()` that returns the active one.
#ifdef __x86_64__
#define PTOVM_SIMD_TABLE(Table, name)                                                              \
  namespace portable {                                                                             \
  extern const Table name;                                                                         \
  }                                                                                                \
  namespace avx2 {                                                                                 \
  extern const Table name;                                                                         \
  }                                                                                                \
  namespace avx512 {                                                                               \
  extern const Table name;                                                                         \
  }                                                                                                \
  inline const Table &name() {                                                                     \
    static constexpr const Table *tables[] = {&portable::name, &avx2::name, &avx512::name};        \
    return *tables[static_cast<size_t>(activeSimdTarget())];                                       \
  }
#else
#define PTOVM_SIMD_TABLE(Table, name)                                                              \
  namespace portable {                                                                             \
  extern const Table name;                                                                         \
  }                                                                                                \
  inline const Table &name() { return portable::name; }
#endif
