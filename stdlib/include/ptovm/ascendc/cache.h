// The scalar unit's cache, and its accesses to GM that go around it.
#pragma once

#include "global_tensor.h"
#include "local_tensor.h"

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class AtomicDtype : uint8_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM };

template <typename T, CacheLine Extent, DcciDst Target = DcciDst::CACHELINE_ALL>
PTOVM_INLINE void DataCacheCleanAndInvalid(const GlobalTensor<T> &dst) {
  dcci(dst.GetPhyAddr(), static_cast<long>(Extent), static_cast<long>(Target));
}
template <typename T, CacheLine Extent, DcciDst Target>
PTOVM_INLINE void DataCacheCleanAndInvalid(const LocalTensor<T> &dst) {
  using namespace ptovm_asc;
  const Operand target = word("target", "all ub - atomic", Target);
  if constexpr (Extent == CacheLine::ENTIRE_DATA_CACHE)
    issue("dcci.entire", target);
  else if (__ptovm_on_vector())
    issue("dcci", target, dst.place().template row<uint8_t, Hardware::UB>(PIPE_S));
}

template <typename T>
PTOVM_INLINE void DataCachePreload(const GlobalTensor<uint64_t> &src, T cacheOffset) {
  dc_preload(src.GetPhyAddr(), cacheOffset);
}

PTOVM_INLINE void ICachePreLoad(int64_t length) { preload(nullptr, length); }
PTOVM_INLINE int64_t GetICachePreloadStatus() { return get_icache_prl_st(); }

template <typename T>
PTOVM_INLINE ptovm_asc::Plain<T> ReadGmByPassDCache(T *address) {
  return ld_dev(address, 0);
}
template <typename T>
PTOVM_INLINE void WriteGmByPassDCache(T *address, ptovm_asc::Plain<T> value) {
  st_dev(value, address, 0);
}

#define PTOVM_SCALAR_ATOMIC(Name, builtin)                                                         \
  template <typename T>                                                                            \
  PTOVM_INLINE T Name(T *address, ptovm_asc::Plain<T> value) {                                     \
    PTOVM_NEEDS_A5(#Name);                                                                         \
    return builtin(address, value);                                                                \
  }
PTOVM_SCALAR_ATOMIC(AtomicAdd, atomicAdd)
PTOVM_SCALAR_ATOMIC(AtomicMax, atomicMax)
PTOVM_SCALAR_ATOMIC(AtomicMin, atomicMin)
PTOVM_SCALAR_ATOMIC(AtomicExch, atomicExch)
#undef PTOVM_SCALAR_ATOMIC

template <typename T>
PTOVM_INLINE T AtomicCas(T *address, ptovm_asc::Plain<T> expected, ptovm_asc::Plain<T> value) {
  PTOVM_NEEDS_A5("AtomicCas");
  return atomicCAS(address, expected, value);
}

template <AtomicDtype Type, AtomicOp Operation>
PTOVM_INLINE void SetStoreAtomicConfig() {
  set_st_atomic_cfg(static_cast<atomic_type_t>(Type), ATOMIC_SUM);
}
PTOVM_INLINE void GetStoreAtomicConfig(uint16_t &atomicType, uint16_t &atomicOp) {
  atomicType = ptovm_asc::storeAtomicType;
  atomicOp = ATOMIC_SUM;
}

} // namespace AscendC
