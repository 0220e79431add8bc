#include "interp/kernels/dispatch.h"

#include "isa/support/ids.h"
#include "isa/support/words.h"

#include <atomic>
#include <cstdlib>

namespace ptovm {
namespace {

SimdTarget fastestSimdTarget() {
#ifdef __x86_64__
  // Every processor with both of these has F16C as well.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool hasAvx512 = __builtin_cpu_supports("avx512f") &&
                           __builtin_cpu_supports("avx512bw") &&
                           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return hasAvx512 ? SimdTarget::Avx512 : SimdTarget::Avx2;
  }
#endif
  return SimdTarget::Portable;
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

llvm::ArrayRef<SimdTarget> availableSimdTargets() {
  static constexpr SimdTarget all[] = {SimdTarget::Portable, SimdTarget::Avx2, SimdTarget::Avx512};
  return {all, indexOf(fastestSimdTarget()) + 1};
}

SimdTarget activeSimdTarget() { return chosenSimdTarget().load(std::memory_order_relaxed); }

ScopedSimdTarget::ScopedSimdTarget(SimdTarget target)
    : previous_(chosenSimdTarget().exchange(target)) {}

ScopedSimdTarget::~ScopedSimdTarget() { chosenSimdTarget() = previous_; }

} // namespace ptovm
