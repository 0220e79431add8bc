#include "interp/kernels/dispatch.h"

#include "isa/support/words.h"

#include <atomic>
#include <cstdlib>

namespace ptovm {
namespace {

SimdTarget fastestSimdTarget() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("f16c")) {
    const bool hasAvx512 = __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512bw") &&
                           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return hasAvx512 ? SimdTarget::Avx512 : SimdTarget::Avx2;
  }
  return SimdTarget::Portable;
#elif defined(__aarch64__)
  return SimdTarget::Neon;
#else
  return SimdTarget::Portable;
#endif
}

SimdTarget initialSimdTarget() {
  const char *name = std::getenv("PTOVM_SIMD");
  const auto named = findWordAs<SimdTarget>(simdTargetWords, name ? name : "");
  return named && *named < fastestSimdTarget() ? *named : fastestSimdTarget();
}

std::atomic<SimdTarget> &chosenSimdTarget() {
  static std::atomic<SimdTarget> target = initialSimdTarget();
  return target;
}

} // namespace

IdRange<SimdTarget> availableSimdTargets() {
  return IdRange(static_cast<SimdTarget>(indexOf(fastestSimdTarget()) + 1));
}

SimdTarget activeSimdTarget() { return chosenSimdTarget().load(std::memory_order_relaxed); }

ScopedSimdTarget::ScopedSimdTarget(SimdTarget target)
    : previous_(chosenSimdTarget().exchange(target)) {}

ScopedSimdTarget::~ScopedSimdTarget() { chosenSimdTarget() = previous_; }

} // namespace ptovm
