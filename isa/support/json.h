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
std::string jsonText(const Json &value);

/// Writes an array that may be too long to hold as a document. `elements` adds each in turn.
void streamJsonArray(llvm::raw_ostream &out,
                     llvm::function_ref<void(llvm::function_ref<void(Json)>)> elements);

/// Writes an object member by member, so that a member can be streamed.
class JsonObjectStream {
public:
  explicit JsonObjectStream(llvm::raw_ostream &out) : out_(out) { out_ << '{'; }
  JsonObjectStream(const JsonObjectStream &) = delete;
  JsonObjectStream &operator=(const JsonObjectStream &) = delete;
  ~JsonObjectStream() { out_ << '}'; }

  void add(llvm::StringRef key, const Json &value) { begin(key) << jsonText(value); }
  /// The caller writes the value to the result.
  llvm::raw_ostream &begin(llvm::StringRef key);

private:
  llvm::raw_ostream &out_;
  const char *separator_ = "";
};

} // namespace ptovm

template <>
struct nlohmann::adl_serializer<llvm::StringRef> {
  // NOLINTNEXTLINE(readability-identifier-naming): the library calls it by this name.
  static void to_json(ptovm::Json &json, llvm::StringRef text) { json = text.str(); }
};
