// All JSON is made and written by nlohmann/json.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <nlohmann/json.hpp>

namespace ptovm {

/// Members keep the order in which they were added.
using Json = nlohmann::ordered_json;

/// One line. Bytes that are not UTF-8 are replaced.
inline std::string jsonText(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Writes an array that may be too long to hold as a document. `elements` adds each in turn.
inline void
streamJsonArray(llvm::raw_ostream &out,
                llvm::function_ref<void(llvm::function_ref<void(const Json &)>)> elements) {
  const char *separator = "";
  out << '[';
  elements([&](const Json &element) { out << std::exchange(separator, ",") << jsonText(element); });
  out << ']';
}

} // namespace ptovm

template <>
struct nlohmann::adl_serializer<llvm::StringRef> {
  // NOLINTNEXTLINE(readability-identifier-naming): the library calls it by this name.
  static void to_json(ptovm::Json &json, llvm::StringRef text) { json = text.str(); }
};
