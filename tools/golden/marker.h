// The syntax of one `;; key: text` comment.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace ptovm {

enum class MarkerKey : uint8_t {
  Run,
  Explore,
  Fix,
  Repl,
  ReplOptions,
  Error,
  Output,
  ExpectLine,
  ExpectOutcomes,
  ExpectFindings,
  ExpectWarning
};
inline constexpr llvm::StringLiteral markerKeyWords =
    "run explore fix repl repl-options error output expect-line expect-outcomes expect-findings "
    "expect-warning";

struct Marker {
  MarkerKey key{};
  llvm::StringRef text;
};

/// What follows the line's `;;`, if it has one outside a string.
std::optional<llvm::StringRef> markerCommentOf(llvm::StringRef line);
/// A line of C++ from its `// ;;` on, since `;;` may also be code. Empty if it has none.
llvm::StringRef cxxMarkerPartOf(llvm::StringRef line);
/// What follows the `;;` of a line that holds nothing else. PTO IR needs `//` before it.
std::optional<llvm::StringRef> wholeLineCommentOf(llvm::StringRef line);

/// Nothing for an ordinary comment. The key may be in any case, and its colon full-width.
std::optional<Marker> parseMarker(llvm::StringRef comment);
/// For a comment that is no marker: the key that it misses by a slip, or nothing if it is prose.
std::optional<std::string> nearlyMarkerKey(llvm::StringRef comment);

} // namespace ptovm
