// `printf`, which a kernel has without an #include.
#pragma once

#include "core.h"

extern "C" int printf(const char *__restrict format, ...);

namespace ptovm_kit {

template <typename T>
inline constexpr bool isCoreNumber = isOneOf<T, BlockIndex, BlockCount>;

} // namespace ptovm_kit

/// `block_idx` and `block_num` are objects, which the C function would not take for numbers.
template <typename... Values, typename = std::enable_if_t<(ptovm_kit::isCoreNumber<Values> || ...)>>
PTOVM_INLINE int printf(const char *format, Values... values) {
  return printf(format,
                std::conditional_t<ptovm_kit::isCoreNumber<Values>, int64_t, Values>(values)...);
}

namespace cce {
using ::printf;
} // namespace cce
