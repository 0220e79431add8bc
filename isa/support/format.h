// Message formatting. Unlike `llvm::formatv` it instantiates almost nothing, so builds stay short.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <string>
#include <type_traits>

namespace ptovm {

namespace detail {
std::string substitute(llvm::StringRef pattern, llvm::ArrayRef<std::string> arguments);

template <typename T>
std::string toText(const T &value) {
  if constexpr (std::is_integral_v<T>)
    return std::to_string(value);
  else
    return std::string(value);
}
} // namespace detail

/// Replaces each `{}` of `pattern` with the next argument, an integer or any kind of string.
template <typename... Arguments>
std::string formatText(llvm::StringRef pattern, const Arguments &...arguments) {
  const std::array<std::string, sizeof...(Arguments)> texts{detail::toText(arguments)...};
  return detail::substitute(pattern, texts);
}

/// Such as "1 test" or "3 tests".
std::string countOf(uint64_t count, llvm::StringRef noun);

} // namespace ptovm
