// A text file that is edited and written back in the encoding in which it was saved.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace ptovm {

class SavedText {
public:
  explicit SavedText(llvm::StringRef contents);

  /// UTF-8 for a file in UTF-16, and otherwise the very bytes. Line ends are kept.
  const std::string &text() const { return text_; }
  /// The bytes of a new version of the text.
  std::string encode(llvm::StringRef edited) const;

private:
  std::string text_;
  std::string utf16Mark_; ///< Empty for an 8-bit encoding.
};

} // namespace ptovm
