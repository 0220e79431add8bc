#include "isa/support/text.h"

#include <llvm/Support/JSON.h>

namespace ptovm {

std::string validText(std::string text) {
  return llvm::json::isUTF8(text) ? std::move(text) : llvm::json::fixUTF8(text);
}

std::string replaceEvery(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

} // namespace ptovm
