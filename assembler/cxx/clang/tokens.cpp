#include "assembler/cxx/clang/tokens.h"

#include "isa/support/text.h"

namespace ptovm::cxx {
namespace {

bool isCxxWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
}

/// Of a backslash with the line end that it hides; 0 if `text` starts with none.
size_t spliceLength(llvm::StringRef text) {
  llvm::StringRef rest = text;
  if (!rest.consume_front("\\"))
    return 0;
  rest = rest.ltrim(" \t");
  return rest.consume_front("\r\n") || rest.consume_front("\n") ? text.size() - rest.size() : 0;
}

size_t lengthThrough(llvm::StringRef text, llvm::StringRef end, size_t from) {
  const size_t at = text.find(end, from);
  return at == llvm::StringRef::npos ? text.size() : at + end.size();
}

/// Of white space within a line, or of a comment.
size_t gapLength(llvm::StringRef text) {
  if (text.starts_with(utf8ByteOrderMark))
    return utf8ByteOrderMark.size();
  if (text.starts_with("/*"))
    return lengthThrough(text, "*/", 2);
  if (text.starts_with("//")) {
    size_t length = 2;
    while (length < text.size() && text[length] != '\n')
      length += std::max<size_t>(spliceLength(text.drop_front(length)), 1);
    return length;
  }
  return llvm::isSpace(text[0]) && text[0] != '\n' ? 1 : spliceLength(text);
}

/// A quote that its line does not close, as in `#error don't`, stands alone.
size_t quotedLength(llvm::StringRef text) {
  for (size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == text[0])
      return at + 1;
    if (text[at] == '\\')
      at += std::max<size_t>(spliceLength(text.drop_front(at)), 2) - 1;
  }
  return 1;
}

size_t tokenLength(llvm::StringRef text) {
  if (text[0] == '"' || text[0] == '\'')
    return quotedLength(text);
  if (llvm::isDigit(text[0]))
    return text.take_while([](char c) { return isCxxWordCharacter(c) || c == '.' || c == '\''; })
        .size();
  const llvm::StringRef word = text.take_while(isCxxWordCharacter);
  const llvm::StringRef rest = text.drop_front(word.size());
  if (rest.starts_with("\"") && llvm::is_contained({"R", "LR", "uR", "UR", "u8R"}, word))
    return lengthThrough(text, ")" + rest.drop_front().split('(').first.str() + "\"", word.size());
  return std::max<size_t>(word.size(), 1);
}

} // namespace

bool CxxToken::isWord() const { return isCxxWordCharacter(text[0]) && !llvm::isDigit(text[0]); }

std::vector<CxxToken> tokensOf(llvm::StringRef text) {
  std::vector<CxxToken> tokens;
  uint32_t directives = 0;
  bool inDirective = false;
  bool atLineStart = true;
  while (!text.empty()) {
    size_t length = gapLength(text);
    if (text[0] == '\n') {
      length = 1;
      atLineStart = true;
      inDirective = false;
    } else if (length == 0) {
      length = tokenLength(text);
      if (std::exchange(atLineStart, false) && text[0] == '#') {
        inDirective = true;
        ++directives;
      }
      tokens.push_back({text.take_front(length), inDirective ? directives : 0});
    }
    text = text.drop_front(length);
  }
  return tokens;
}

size_t partnerOf(const std::vector<CxxToken> &tokens, size_t bracket) {
  constexpr llvm::StringLiteral brackets = "()[]{}";
  const size_t kind = brackets.find(tokens[bracket].text[0]);
  if (kind == llvm::StringRef::npos)
    return tokens.size();
  size_t depth = 0;
  // Going back past the first token wraps round, which ends the loop.
  for (size_t at = bracket; at < tokens.size(); at = kind % 2 == 0 ? at + 1 : at - 1) {
    if (tokens[at].directive != tokens[bracket].directive)
      continue;
    if (tokens[at].text[0] == brackets[kind])
      ++depth;
    else if (tokens[at].text[0] == brackets[kind ^ 1] && --depth == 0)
      return at;
  }
  return tokens.size();
}

} // namespace ptovm::cxx
