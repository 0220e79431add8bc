// The scalar unit's data cache, and the accesses to GM that go around it.
#pragma once

#include "cross_core.h"

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

PTOVM_INLINE void dcci(const volatile void *address, long extent, long target = CACHELINE_OUT) {
  if (extent == ENTIRE_DATA_CACHE)
    __ptovm_do("dcci.entire", __ptovm_word("target", "all ub - atomic", target));
  else
    __ptovm_do("dcci", __ptovm_word("target", "all ub - atomic", target), __ptovm_pointer(address));
}

// The machine has no instruction cache, so a preload of code is done at once.
PTOVM_INLINE void preload(const volatile void *, long = 1) {}
PTOVM_INLINE int64_t get_icache_prl_st() { return 0; }

PTOVM_INLINE void dci() { __ptovm_do("dci"); }

PTOVM_INLINE void dsb(long domain) {
  __ptovm_do("dsb", __ptovm_word("domain", "all ddr ub seq", domain));
}

PTOVM_INLINE void dc_preload(const volatile void *address, long byteOffset) {
  __ptovm_do("preload", __ptovm_pointer(static_cast<const volatile char *>(address) + byteOffset));
}

namespace ptovm_kit {

/// As a parameter's type, it leaves `T` to be deduced from the other parameters.
template <typename T>
using Plain = typename std::remove_cv<T>::type;

template <typename T, typename... Values>
PTOVM_INLINE Plain<T> atomically(const char *mnemonic, T *address, Values... values) {
  const Operand old = __ptovm_out();
  issue(mnemonic, typeOption<T>(), old, address, values...);
  return valueOf<Plain<T>>(old);
}

} // namespace ptovm_kit

template <typename T>
PTOVM_INLINE ptovm_kit::Plain<T> ld_dev(T *address, long byteOffset) {
  const ptovm_kit::Operand value = __ptovm_out();
  __ptovm_do("ldgm.bypass", ptovm_kit::typeOption<T>(), value,
             __ptovm_pointer(reinterpret_cast<const volatile char *>(address) + byteOffset));
  return ptovm_kit::valueOf<ptovm_kit::Plain<T>>(value);
}

template <typename T>
PTOVM_INLINE void st_dev(ptovm_kit::Plain<T> value, T *address, long byteOffset) {
  if constexpr (ptovm_kit::onA2A3 && std::is_integral_v<T>)
    if (ptovm_kit::flagsAddress != 0 && ptovm_kit::flagsAddress == (uint64_t)address + byteOffset)
      return ptovm_kit::sendMessage("set_cross_core.direct", PIPE_S, value);
  __ptovm_do("stgm.bypass", ptovm_kit::typeOption<T>(),
             __ptovm_pointer(reinterpret_cast<volatile char *>(address) + byteOffset),
             ptovm_kit::operand(value));
}

#define PTOVM_ATOMIC(name, mnemonic)                                                               \
  template <typename T>                                                                            \
  PTOVM_INLINE ptovm_kit::Plain<T> name(T *address, ptovm_kit::Plain<T> value) {                   \
    return ptovm_kit::atomically(mnemonic, address, value);                                        \
  }
PTOVM_ATOMIC(atomicAdd, "atomic.add")
PTOVM_ATOMIC(atomicSub, "atomic.sub")
PTOVM_ATOMIC(atomicMin, "atomic.min")
PTOVM_ATOMIC(atomicMax, "atomic.max")
PTOVM_ATOMIC(atomicAnd, "atomic.and")
PTOVM_ATOMIC(atomicOr, "atomic.or")
PTOVM_ATOMIC(atomicXOr, "atomic.xor")
PTOVM_ATOMIC(atomicExch, "atomic.exch")
PTOVM_ATOMIC(atomicInc, "atomic.inc")
PTOVM_ATOMIC(atomicDec, "atomic.dec")
#undef PTOVM_ATOMIC

template <typename T>
PTOVM_INLINE ptovm_kit::Plain<T> atomicCAS(T *address, ptovm_kit::Plain<T> expected,
                                           ptovm_kit::Plain<T> value) {
  return ptovm_kit::atomically("atomic.cas", address, expected, value);
}

enum atomic_type_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum atomic_op_t { ATOMIC_SUM };

namespace ptovm_kit {

inline atomic_type_t storeAtomicType = ATOMIC_NONE;

template <typename T>
inline constexpr atomic_type_t atomicTypeOf = isOneOf<T, float>        ? ATOMIC_F32
                                              : isOneOf<T, half>       ? ATOMIC_F16
                                              : isOneOf<T, bfloat16_t> ? ATOMIC_BF16
                                              : sizeof(T) == 4         ? ATOMIC_S32
                                              : sizeof(T) == 2         ? ATOMIC_S16
                                                                       : ATOMIC_S8;

} // namespace ptovm_kit

PTOVM_INLINE void set_st_atomic_cfg(atomic_type_t type, atomic_op_t) {
  ptovm_kit::storeAtomicType = type;
}

template <typename T>
PTOVM_INLINE void st_atomic(ptovm_kit::Plain<T> value, T *address) {
  __ptovm_do("assert", __ptovm_int(ptovm_kit::storeAtomicType == ptovm_kit::atomicTypeOf<T>),
             __ptovm_text("st_atomic needs a set_st_atomic_cfg for the type that it adds"));
  ptovm_kit::issue("st_atomic.add", ptovm_kit::typeOption<T>(), address, value);
}
