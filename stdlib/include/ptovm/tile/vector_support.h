// What the wrappers of the vector instructions share: their options, and the synchronisation that
// the vendor's library always does inside them on a2a3. Kernels come to rely on it.
#pragma once

#include "toolkit.h"

namespace ptovm_kit {

PTOVM_INLINE Operand comparison(pto::CmpMode mode) {
  return word("cmp", "eq ne lt le gt ge", mode);
}

template <auto Algorithm>
PTOVM_INLINE Operand precision() {
  return switchIf("hp", static_cast<int>(Algorithm) != 0);
}

enum class InnerSync {
  None,
  StartsWithBarrier,
  EndsWithBarrier,
  StartsOnScalarUnit, ///< It reads a source there, once the vector pipe has drained.
  ReadsLoadedScalar,  ///< Likewise, and mte2 drains too.
  EndsOnScalarUnit,
  RunsOnScalarUnit,
};

constexpr bool isAmong(const char *name, const char *words) {
  const size_t length = __builtin_strlen(name);
  for (const char *word = words; *word; word = __builtin_strchr(word, ' ') + 1)
    if (__builtin_strncmp(word, name, length) == 0 && word[length] == ' ')
      return true;
  return false;
}

/// Every list of words ends with a space.
constexpr InnerSync innerSyncOnA2A3(const char *name, bool onIntegers, size_t tiles) {
  if (isAmong(name, "tshl tshr trowprod ") ||
      (onIntegers && isAmong(name, "tdivs tpow tpows trowsum trowmax trowmin ")))
    return InnerSync::RunsOnScalarUnit;
  if (isAmong(name, "tpow tpows "))
    return InnerSync::EndsOnScalarUnit;
  if (isAmong(name, "tsel tsels "))
    return InnerSync::StartsWithBarrier;
  if (isAmong(name, "tcmps ") && tiles == 3)
    return InnerSync::ReadsLoadedScalar;
  if (isAmong(name,
              "trowsum trowmax trowmin trowargmax trowargmin tcolsum tcolprod tcolmax tcolmin "
              "tcolargmax tcolargmin tpartargmax tpartargmin tpairreducesum trem trems tfmod "
              "tfmods tadddeqrelu "))
    return InnerSync::EndsWithBarrier;
  return InnerSync::None;
}

template <typename Result, typename... Tiles>
constexpr InnerSync innerSyncOf(const char *name) {
  return onA2A3 ? innerSyncOnA2A3(name, std::is_integral_v<typename Result::DType>,
                                  1 + sizeof...(Tiles))
                : InnerSync::None;
}

template <InnerSync Sync, typename... Operands>
PTOVM_INLINE pto::RecordEvent issueWith(const char *mnemonic, const Operands &...operands) {
  if constexpr (Sync == InnerSync::StartsWithBarrier)
    pipe_barrier(PIPE_V);
  if constexpr (Sync == InnerSync::StartsOnScalarUnit || Sync == InnerSync::ReadsLoadedScalar ||
                Sync == InnerSync::RunsOnScalarUnit)
    pto::PtoSetWaitFlag<PIPE_V, PIPE_S>();
  if constexpr (Sync == InnerSync::ReadsLoadedScalar)
    pto::PtoSetWaitFlag<PIPE_MTE2, PIPE_S>();

  __ptovm_do(mnemonic, operand(operands)...);

  if constexpr (Sync == InnerSync::EndsWithBarrier)
    pipe_barrier(PIPE_V);
  if constexpr (Sync == InnerSync::EndsOnScalarUnit || Sync == InnerSync::RunsOnScalarUnit)
    pto::PtoSetWaitFlag<PIPE_V, PIPE_S>();
  if constexpr (Sync >= InnerSync::StartsOnScalarUnit && Sync != InnerSync::ReadsLoadedScalar)
    pto::PtoSetWaitFlag<PIPE_S, PIPE_V>();
  return {};
}

} // namespace ptovm_kit
