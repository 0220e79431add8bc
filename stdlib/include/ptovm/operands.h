// Numbers, pipes and options as operands of an instruction.
#pragma once

#include "element_types.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };

namespace ptovm_kit {

using ptovm_machine::Operand;

#if defined(__NPU_ARCH__) && __NPU_ARCH__ != 2201
inline constexpr bool onA2A3 = false;
#else
inline constexpr bool onA2A3 = true;
#endif
// Kirin follows a5's library.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ > 3002
inline constexpr bool onA5 = true;
#else
inline constexpr bool onA5 = false;
#endif

/// `key=WORD`, for word number `choice` of `words`.
template <typename Choice>
PTOVM_INLINE Operand word(const char *key, const char *words, Choice choice) {
  return __ptovm_word(key, words, static_cast<long>(choice));
}

/// The switch `.key`, if it is on.
PTOVM_INLINE Operand switchIf(const char *key, bool on) { return __ptovm_word(key, "- +", on); }

PTOVM_INLINE Operand l2Option(bool bypasses) { return __ptovm_word("l2", "- bypass", bypasses); }

/// The modifier that gives an instruction the element type `T`.
template <typename T>
PTOVM_INLINE Operand typeOption() {
  return __ptovm_word("type", elementWord<T>, 0);
}

PTOVM_INLINE Operand operand(pipe_t pipe) {
  return __ptovm_pipe("s v m mte1 mte2 mte3 all fix", pipe == PIPE_FIX ? PIPE_ALL + 1 : pipe);
}

/// `key=PIPE`.
PTOVM_INLINE Operand pipeOption(const char *key, pipe_t pipe) {
  return word(key, "s v m mte1 mte2 mte3 all fix", pipe == PIPE_FIX ? PIPE_ALL + 1 : pipe);
}

/// A number, or an object whose type has an `asOperand()`, such as a tile or a tensor.
template <typename T>
PTOVM_INLINE Operand operand(const T &value) {
  if constexpr (isOneOf<T, Operand>) {
    return value;
  } else if constexpr (isReal<T>) {
    return __ptovm_real(static_cast<double>(value));
  } else if constexpr (isOneOf<T, float8_e4m3_t, float8_e5m2_t, float8_e8m0_t, hifloat8_t,
                               float4_e2m1x2_t, float4_e1m2x2_t>) {
    const Operand number = __ptovm_out();
    __ptovm_do("bitcast", typeOption<T>(), number, __ptovm_int(value.bits));
    return number;
  } else if constexpr (std::is_enum_v<T> || std::is_convertible_v<T, long>) {
    return __ptovm_int(static_cast<long>(value));
  } else if constexpr (std::is_pointer_v<T>) {
    return __ptovm_pointer(value);
  } else {
    return value.asOperand();
  }
}

/// `key=value`.
template <typename T>
PTOVM_INLINE Operand option(const char *key, const T &value) {
  return __ptovm_option(key, operand(value));
}

/// One instruction. Each argument is an `Operand`, or anything that `operand` takes.
template <typename... Operands>
PTOVM_INLINE void issue(const char *mnemonic, const Operands &...operands) {
  __ptovm_do(mnemonic, operand(operands)...);
}

/// The value of a result register.
template <typename T>
PTOVM_INLINE T valueOf(Operand out) {
  if constexpr (isReal<T>)
    return static_cast<T>(__ptovm_real_of(out));
  else
    return static_cast<T>(__ptovm_int_of(out));
}

} // namespace ptovm_kit
