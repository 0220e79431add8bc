// What the wrappers of the vector instructions share: their options, and the synchronisation that
// the vendor's library always does inside them on a2a3. Kernels come to rely on it.
#pragma once

#include "recast.h"

/// The name by which the vendor's library calls an instruction itself. Some kernels do too.
#define PTOVM_INNER_NAME(NAME)                                                                     \
  template <auto... Algorithm, typename... Operands>                                               \
  PTOVM_INLINE void NAME##_IMPL(Operands &&...operands) {                                          \
    NAME<Algorithm...>(operands...);                                                               \
  }

namespace ptovm_kit {

PTOVM_INLINE Operand comparison(pto::CmpMode mode) {
  return word("cmp", "eq ne lt le gt ge", mode);
}

template <auto Algorithm>
PTOVM_INLINE Operand precision() {
  return switchIf("hp", static_cast<int>(Algorithm) != 0);
}

/// What the library does before an instruction reads its sources.
enum class Opening {
  None,
  Barrier,
  FlagAndBarrier,   ///< The scalar unit writes its tmp.
  FillsResult,      ///< It spreads a scalar over the result, and then has a barrier.
  ScalarUnit,       ///< It reads a source there, once the vector pipe has drained.
  ScalarUnitOnLoad, ///< Likewise, and mte2 drains too.
};

/// What it does once the result is written.
enum class Closing { None, Barrier, FlagToVector, ScalarUnit };

struct InnerSync {
  Opening opening = Opening::None;
  Closing closing = Closing::None;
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
  if (isAmong(name, "tshl tshr ") || (onIntegers && isAmong(name, "tdivs trecip tpow tpows ")))
    return {Opening::ScalarUnit, Closing::ScalarUnit};
  if (isAmong(name, "trowprod ") || (onIntegers && isAmong(name, "trowsum trowmax trowmin ")))
    return {Opening::Barrier, Closing::ScalarUnit};
  if (isAmong(name, "tpow tpows "))
    return {Opening::None, Closing::ScalarUnit};
  if (isAmong(name, "tands tors tdivs trecip "))
    return {Opening::FillsResult};
  if (isAmong(name, "tfmods "))
    return {Opening::FillsResult, Closing::Barrier};
  if (isAmong(name, "tsel txors "))
    return {Opening::Barrier};
  if (isAmong(name, "tsels "))
    return {Opening::FlagAndBarrier};
  if (isAmong(name, "tcmps ") && tiles == 3)
    return {Opening::ScalarUnitOnLoad};
  if (isAmong(name,
              "trowsum trowmax trowmin trowargmax trowargmin tcolsum tcolprod tcolmax tcolmin "
              "tcolargmax tcolargmin tpartargmax tpartargmin tpairreducesum trem trems tfmod "
              "tadddeqrelu "))
    return {Opening::None, Closing::Barrier};
  return {};
}

template <typename Result, typename... Tiles>
constexpr InnerSync innerSyncOf(const char *name) {
  return onA2A3 ? innerSyncOnA2A3(name, std::is_integral_v<typename Result::DType>,
                                  1 + sizeof...(Tiles))
                : InnerSync();
}

template <typename T>
PTOVM_INLINE bool startsAt(const T &operand, long address) {
  if constexpr (pto::is_tile_data_v<T>)
    return operand.address() == address;
  else
    return false;
}

template <Opening First, Closing Last, typename Result, typename... Operands>
PTOVM_INLINE pto::RecordEvent issueWith(const char *mnemonic, const Result &result,
                                        const Operands &...operands) {
  if constexpr (First == Opening::FlagAndBarrier)
    pto::PtoSetWaitFlag<PIPE_S, PIPE_V>();
  if constexpr (First == Opening::Barrier || First == Opening::FlagAndBarrier)
    pipe_barrier(PIPE_V);
  if constexpr (First == Opening::FillsResult) {
    // In place, the library either takes another way or is wrong, which the machine reports.
    if (!(startsAt(operands, result.address()) || ...)) {
      issue("texpands", result, 0);
      pipe_barrier(PIPE_V);
    }
  }
  if constexpr (First >= Opening::ScalarUnit)
    pto::PtoSetWaitFlag<PIPE_V, PIPE_S>();
  if constexpr (First == Opening::ScalarUnitOnLoad)
    pto::PtoSetWaitFlag<PIPE_MTE2, PIPE_S>();

  __ptovm_do(mnemonic, operand(result), operand(operands)...);

  if constexpr (Last == Closing::Barrier)
    pipe_barrier(PIPE_V);
  if constexpr (Last == Closing::ScalarUnit)
    pto::PtoSetWaitFlag<PIPE_V, PIPE_S>();
  if constexpr (Last >= Closing::FlagToVector)
    pto::PtoSetWaitFlag<PIPE_S, PIPE_V>();
  return {};
}

/// a2a3 first turns each value of a column into a block of 32 bytes, in `tmp` or else in the
/// reserved end of UB, and then has a barrier. So only the column must be ready beforehand.
template <typename D, typename A, typename B, typename... Tmp>
PTOVM_INLINE void spreadColumnFirst(const D &d, const A &a, const B &b, const Tmp &...tmp) {
  if constexpr (onA2A3 && !B::isRowMajor) {
    using Element = typename B::DType;
    constexpr long most = B::Rows < 256 ? B::Rows : 240;
    using Blocks = pto::Tile<B::Loc, Element, most, pto::BLOCK_BYTE_SIZE / sizeof(Element)>;
    const long rows = d.validRows() < most ? d.validRows() : most;
    if constexpr (sizeof...(Tmp) == 0)
      issue("trowexpand", Blocks::handle(nullptr, pto::TMP_UB_OFFSET, rows, Blocks::Cols), b);
    else
      issue("trowexpand", Blocks::handle(&tmp, tmp.address(), rows, Blocks::Cols)..., b);
    pipe_barrier(PIPE_V);
  } else if constexpr (onA2A3 && !A::isRowMajor) {
    spreadColumnFirst(d, b, a, tmp...);
  }
}

} // namespace ptovm_kit
