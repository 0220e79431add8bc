#include "tools/golden/marker.h"

#include "isa/support/spaces.h"
#include "isa/support/suggest.h"
#include "isa/support/words.h"

#include <algorithm>

namespace ptovm {
namespace {

struct CommentParts {
  std::string head; ///< Before the colon, trimmed and in lower case.
  std::optional<llvm::StringRef> tail;
};

CommentParts splitAtColon(llvm::StringRef comment) {
  constexpr llvm::StringLiteral fullWidthColon = "\uFF1A";
  const size_t colon = std::min(comment.find(':'), comment.find(fullWidthColon));
  CommentParts parts{llvm::StringRef(plainSpaces(comment.take_front(colon))).trim().lower()};
  llvm::StringRef tail = comment.substr(colon);
  if (tail.consume_front(":") || tail.consume_front(fullWidthColon))
    parts.tail = withoutLeadingSpace(tail).rtrim();
  return parts;
}

/// A test of a string that never ends has its marker inside that string.
std::optional<llvm::StringRef> lastErrorComment(llvm::StringRef line) {
  for (llvm::StringRef before = line; before.contains(";;");) {
    before = before.rsplit(";;").first;
    const llvm::StringRef comment = line.drop_front(before.size() + 2);
    if (const std::optional<Marker> marker = parseMarker(comment);
        marker && marker->key == MarkerKey::Error)
      return comment;
  }
  return std::nullopt;
}

} // namespace

std::optional<llvm::StringRef> markerCommentOf(llvm::StringRef line) {
  bool inString = false;
  bool inComment = false;
  for (size_t at = 0; at < line.size(); ++at) {
    const llvm::StringRef rest = line.substr(at);
    if (inString && rest[0] == '\\')
      ++at;
    else if (!inComment && rest[0] == '"')
      inString = !inString;
    else if (!inString && rest.starts_with(";;"))
      return rest.drop_front(2);
    else if (!inString && (rest[0] == ';' || rest.starts_with("//")))
      inComment = true;
  }
  return inString ? lastErrorComment(line) : std::nullopt;
}

llvm::StringRef cxxMarkerPartOf(llvm::StringRef line) {
  while (!line.empty() && !(line.starts_with("//") && wholeLineCommentOf(line)))
    line = line.substr(line.find("//", 1));
  return line;
}

std::optional<llvm::StringRef> wholeLineCommentOf(llvm::StringRef line) {
  line = withoutLeadingSpace(line);
  line.consume_front("//");
  line = withoutLeadingSpace(line);
  return line.consume_front(";;") ? std::optional(line) : std::nullopt;
}

std::optional<Marker> parseMarker(llvm::StringRef comment) {
  const CommentParts parts = splitAtColon(comment);
  const std::optional<MarkerKey> key = findWordAs<MarkerKey>(markerKeyWords, parts.head);
  if (!key || !parts.tail)
    return std::nullopt;
  return Marker{*key, *parts.tail};
}

std::optional<std::string> nearlyMarkerKey(llvm::StringRef comment) {
  const CommentParts parts = splitAtColon(comment);
  llvm::StringRef word = llvm::StringRef(parts.head).ltrim("; ");
  // Options after a key that lacks its colon.
  if (const auto [first, options] = word.split(" -"); !options.ltrim('-').starts_with(" "))
    word = first.rtrim();

  const std::string key = Suggester(word).considerWords(markerKeyWords).best();
  if (key.empty())
    return std::nullopt;
  const MarkerKey meant = *findWordAs<MarkerKey>(markerKeyWords, key);
  // With a space, as in `expect outcome`, it is prose.
  if (meant >= MarkerKey::ExpectLine)
    return word.contains(' ') ? std::nullopt : std::optional(key);
  // Two edits from a short key lie words of prose, such as `fixme` and `export`.
  const bool isSlip = word.edit_distance(key) <= 1 || std::ranges::is_permutation(word, key) ||
                      meant == MarkerKey::ReplOptions;
  return isSlip ? std::optional(key) : std::nullopt;
}

} // namespace ptovm
