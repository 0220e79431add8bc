// Text as people save it: UTF-16 if a byte-order mark says so, and otherwise bytes. It may have any
// line ends, and the Ctrl-Z that ends a DOS file. Whatever reads text decodes it here.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace ptovm {

/// A whole file, which can be edited and written back as it was saved.
class SavedText {
public:
  /// Fails on what is not text, with a reason that starts with "it".
  static llvm::Expected<SavedText> decode(llvm::StringRef contents);

  /// What lies between the two marks: in UTF-8 for a file in UTF-16, and otherwise the very bytes.
  /// Line ends are kept.
  const std::string &text() const { return text_; }
  bool isUtf16() const { return byteOrderMark_.size() == 2; }
  /// The bytes of a new version of the text.
  std::string encode(llvm::StringRef edited) const;

private:
  std::string text_;
  std::string byteOrderMark_;
  bool hasEndMark_ = false;
};

struct SavedLine {
  llvm::StringRef text;
  llvm::StringRef ending; ///< LF, CR LF or CR; empty if the file ends without one.
};

/// Takes the first line off `text`.
SavedLine takeSavedLine(llvm::StringRef &text);

} // namespace ptovm
