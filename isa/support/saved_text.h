// Text as people save it: UTF-16 or any 8-bit encoding, with any line ends, and with or without a
// byte-order mark and the Ctrl-Z that ends a DOS file. Whatever reads text decodes it here.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace ptovm {

enum class TextEncoding : uint8_t { EightBit, Utf16Little, Utf16Big };

/// A whole file, which can be edited and written back as it was saved.
class SavedText {
public:
  /// Fails on a file that is not text.
  static llvm::Expected<SavedText> decode(llvm::StringRef contents);

  /// What lies between the two marks: in UTF-8 for a file in UTF-16, and otherwise the very bytes.
  /// Line ends are kept.
  const std::string &text() const { return text_; }
  bool isUtf16() const { return encoding_ != TextEncoding::EightBit; }
  /// The bytes of a new version of the text.
  std::string encode(llvm::StringRef edited) const;

private:
  std::string text_;
  TextEncoding encoding_ = TextEncoding::EightBit;
  bool hasByteOrderMark_ = false;
  bool hasEndMark_ = false;
};

struct SavedLine {
  llvm::StringRef text;
  llvm::StringRef ending; ///< LF, CR LF or CR; empty if the file ends without one.
};

/// Takes the first line off `text`.
SavedLine takeSavedLine(llvm::StringRef &text);

/// The lines of a stream, as valid UTF-8 without their ends. After the two bytes that show the
/// encoding, it reads nothing beyond the line that it returns, so the writer may await each answer.
class LineDecoder {
public:
  /// Gives nothing at the end of the stream.
  using ByteSource = llvm::function_ref<std::optional<char>()>;

  /// `source` must outlive the decoder.
  explicit LineDecoder(ByteSource source) : source_(source) {}

  /// Nothing after the last line. A line of broken UTF-16 becomes U+FFFD.
  std::optional<std::string> next();

private:
  /// Whether `pending_` could be brought to that size.
  bool fill(size_t bytes);
  /// Nothing if the stream ends before a line end does.
  std::optional<std::string> takeEndedLine();

  ByteSource source_;
  std::string pending_;
  std::optional<TextEncoding> encoding_; ///< Known from the first line on.
  bool followsCarriageReturn_ = false;
  bool hasEnded_ = false;
};

} // namespace ptovm
