// How a call reports a mistake. What follows the semicolon of a text is its help.
#pragma once

#include "basics.h"

namespace ptovm_asc {

/// `code` is a form of the instruction `require`. The text is a literal, or comes from `about`.
template <typename Text, typename... Values>
PTOVM_INLINE void require(const char *code, bool holds, Text text, Values... values) {
  if constexpr (isOneOf<Text, Operand>)
    issue(code, holds, text, values...);
  else
    issue(code, holds, __ptovm_text(text), values...);
}

/// For a form of a call that ptovm does not run, or that has no meaning.
template <typename Text, typename... Values>
PTOVM_INLINE void insist(bool holds, Text text, Values... values) {
  require("require.bad_operand.stop", holds, text, values...);
}

/// For a call that a card would run in another way than it reads.
template <typename Text, typename... Values>
PTOVM_INLINE void expect(bool holds, Text text, Values... values) {
  require("require.device_differs", holds, text, values...);
}

/// The parameters are `long` here, so that a value which the vendor's narrower type would cut is
/// still seen whole. `matters` is false for the stride of a single repeat, say.
PTOVM_INLINE long fitted(long value, int bits, bool matters, const char *text) {
  const long most = (1L << bits) - 1, kept = value & most;
  expect((kept == value) | !matters, text, value, most, kept);
  return kept;
}

} // namespace ptovm_asc

#define PTOVM_FIELD(name, value, bits, matters)                                                    \
  ptovm_asc::fitted(value, bits, matters,                                                          \
                    name " is {}, but its field holds 0 to {}, so a card would use {}; split the " \
                         "call into several")
