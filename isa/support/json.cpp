#include "isa/support/json.h"

namespace ptovm {

std::string jsonText(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void streamJsonArray(llvm::raw_ostream &out,
                     llvm::function_ref<void(llvm::function_ref<void(Json)>)> elements) {
  // Starting a dump costs far more than a number does.
  constexpr size_t batchSize = 1024;
  Json batch = Json::array();
  const char *separator = "";
  const auto writeBatch = [&] {
    out << std::exchange(separator, ",")
        << llvm::StringRef(jsonText(batch)).drop_front().drop_back();
    batch.clear();
  };
  out << '[';
  elements([&](Json element) {
    if (batch.size() == batchSize)
      writeBatch();
    batch.push_back(std::move(element));
  });
  writeBatch();
  out << ']';
}

llvm::raw_ostream &JsonObjectStream::begin(llvm::StringRef key) {
  return out_ << std::exchange(separator_, ",") << jsonText(key) << ':';
}

} // namespace ptovm
