// Small changes to a module, chosen by a fuzzer's bytes.
#pragma once

#include "isa/module/module.h"

namespace ptovm::fuzz {

/// Each choice takes one byte. When the bytes are spent, every choice is the first.
class Choices {
public:
  explicit Choices(llvm::StringRef bytes) : rest_(bytes) {}

  bool isSpent() const { return rest_.empty(); }
  size_t below(size_t limit) {
    const size_t byte = rest_.empty() ? 0 : rest_.bytes_begin()[0];
    rest_ = rest_.substr(1);
    return limit == 0 ? 0 : byte % limit;
  }
  bool flip() { return below(2) != 0; }
  bool rarely() { return below(4) == 3; }
  /// An id or an enumerator below `limit`.
  template <typename Id>
  Id id(size_t limit) {
    return static_cast<Id>(below(limit));
  }
  template <typename Range>
  auto &among(Range &&range) {
    return *std::next(std::begin(range), static_cast<ptrdiff_t>(below(std::size(range))));
  }

private:
  llvm::StringRef rest_;
};

/// Makes one change, mostly to an instruction with the opcode `focus` or to its tiles. The result
/// may break any rule of the verifier.
void mutate(Module &module, Opcode focus, Choices &choices);

} // namespace ptovm::fuzz
