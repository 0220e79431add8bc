// "Did you mean" for a name that was not found.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

class Suggester {
public:
  explicit Suggester(llvm::StringRef typed) : typed_(typed.lower()) {}

  Suggester &consider(llvm::StringRef candidate);
  /// Each of the space-separated words.
  Suggester &considerWords(llvm::StringRef words);

  /// The nearest candidate, whatever the order they came in; empty if none is near.
  const std::string &best() const { return best_; }
  /// `; did you mean 'PREFIXname'?` to end a message with, or nothing.
  std::string hint(llvm::StringRef prefix = {}) const;

private:
  std::string typed_;
  std::string best_;
  size_t bestDistance_ = 0;
};

} // namespace ptovm
