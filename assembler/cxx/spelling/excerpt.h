// Reads calls and expressions out of the C++ text at a location.
#pragma once

#include "assembler/cxx/clang/tokens.h"
#include "isa/diag/source_map.h"
#include "isa/support/words.h"

#include <utility>

namespace ptovm::cxx {

/// The tokens of a location's line, and of the next few if the file's text is at hand.
class Excerpt {
public:
  Excerpt(LocationId id, const SourceMap &sources) {
    constexpr size_t mostBytes = 2000;
    const SourceLocation &location = sources.locations[id];
    llvm::StringRef text = sources.files[location.file].text;
    for (uint32_t line = 1; line < location.line; ++line)
      text = text.split('\n').second;
    text = text.empty() ? location.lineText : text.take_front(location.column + mostBytes);
    tokens = tokensOf(text);
    while (here < size() && tokens[here].text.end() - text.begin() < location.column)
      ++here;
  }

  size_t size() const { return tokens.size(); }
  bool is(size_t at, llvm::StringRef text) const { return at < size() && tokens[at].text == text; }
  bool isOneOf(size_t at, llvm::StringRef words) const {
    return at < size() && findWord(words, tokens[at].text);
  }
  bool isWord(size_t at) const { return at < size() && tokens[at].isWord(); }
  bool isPair(size_t at, llvm::StringRef pair) const {
    return is(at, pair.take_front()) && is(at + 1, pair.take_back()) && touchesNext(at);
  }

  /// The `(` of the call that starts here; `size()` if none does.
  size_t openingOfCall() const {
    size_t at = endOfName();
    if (at == here)
      return size();
    for (int depth = 0; at < size() && !is(at, ";") && (depth > 0 || is(at, "<")); ++at)
      depth += is(at, "<") ? 1 : is(at, ">") ? -1 : 0;
    return is(at, "(") ? at : size();
  }

  size_t endOfName() const {
    size_t at = here;
    while (isWord(at) && isPair(at + 1, "::"))
      at += 3;
    return isWord(at) ? at + 1 : here;
  }

  /// The range of each argument of the call that starts here.
  std::vector<std::pair<size_t, size_t>> arguments() const {
    std::vector<std::pair<size_t, size_t>> found;
    const size_t open = openingOfCall();
    const size_t close = open < size() ? partnerOf(tokens, open) : size();
    if (close == size() || close == open + 1)
      return found;
    for (size_t begin = open + 1, at = begin; at <= close; ++at)
      if (is(at, "(") || is(at, "[") || is(at, "{"))
        at = partnerOf(tokens, at);
      else if (is(at, ",") || at == close)
        found.emplace_back(std::exchange(begin, at + 1), at);
    return found;
  }

  /// Where the chain of members and subscripts starts that ends just before `end`.
  size_t startOfPlace(size_t end) const {
    size_t at = end - 1;
    while (is(at, "]") && partnerOf(tokens, at) < size())
      at = partnerOf(tokens, at) - 1;
    if (is(at, ")")) {
      const size_t open = partnerOf(tokens, at);
      return isWord(open - 1) || is(open - 1, ">") ? size() : open;
    }
    if (!isWord(at))
      return size();
    if (is(at - 1, "."))
      return startOfPlace(at - 1);
    return isPair(at - 2, "->") ? startOfPlace(at - 2) : at;
  }

  /// Where the chain of members and subscripts ends that starts at `at`.
  size_t endOfPlace(size_t at, bool takesMembers) const {
    if (!is(at, "(") && !isWord(at))
      return at;
    at = is(at, "(") ? partnerOf(tokens, at) + 1 : at + 1;
    for (;;)
      if (is(at, "["))
        at = partnerOf(tokens, at) + 1;
      else if (takesMembers && is(at, ".") && isWord(at + 1))
        at += 2;
      else if (takesMembers && isPair(at, "->") && isWord(at + 2))
        at += 3;
      else
        return at;
  }

  /// On one line. Empty if running it again could change anything.
  std::optional<std::string> expression(size_t begin, size_t end) const {
    if (begin >= end || end > size())
      return std::nullopt;
    std::string text;
    for (size_t at = begin; at < end; ++at) {
      if (changesSomething(at))
        return std::nullopt;
      text += tokens[at].text;
      text += at + 1 < end && !touchesNext(at) ? " " : "";
    }
    return text;
  }

  std::vector<CxxToken> tokens;
  size_t here = 0;

private:
  bool touchesNext(size_t at) const { return tokens[at].text.end() == tokens[at + 1].text.begin(); }

  bool changesSomething(size_t at) const {
    const bool compares = isPair(at, "==") || isPair(at - 1, "==") || isPair(at - 1, "!=") ||
                          (isPair(at - 1, "<=") && !is(at - 2, "<")) ||
                          (isPair(at - 1, ">=") && !is(at - 2, ">"));
    const bool calls = isWord(at) && is(at + 1, "(") && !tokens[at].text.ends_with("_t") &&
                       !tokens[at].text.starts_with("get_") && !is(at, "GetBlockIdx") &&
                       !is(at, "sizeof") && !is(at, "int");
    return isPair(at, "++") || isPair(at, "--") || (is(at, "=") && !compares) || calls;
  }
};

} // namespace ptovm::cxx
