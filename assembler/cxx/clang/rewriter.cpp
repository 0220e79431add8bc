#include "assembler/cxx/clang/rewriter.h"

#include "assembler/cxx/clang/tokens.h"
#include "isa/support/text.h"

#include <map>

namespace ptovm::cxx {
namespace {

class Rewriter {
public:
  Rewriter(llvm::StringRef text, KernelBodies bodies)
      : text_(text), bodies_(bodies), tokens_(tokensOf(text)), result_(text) {}

  std::string run() && {
    for (size_t at = 0; at < tokens_.size(); ++at) {
      if (is(at, "["))
        blankPlaceAttribute(at);
      else if (is(at, "#"))
        blankLineDirective(at);
      else if (isTriple(at, "<<<") && !is(at - 1, "operator"))
        moveLaunch(at);
      else if (is(at + 1, "(") && tokens_[at].text.starts_with("\""))
        renameRegisterClass(at);
      else if (bodies_ == KernelBodies::Blanked && is(at, "__global__"))
        blankKernelBody(at);
    }
    blankByteOrderMarks();
    for (const auto &[offset, addition] : llvm::reverse(additions_))
      result_.insert(offset, addition);
    return std::move(result_);
  }

private:
  bool is(size_t at, llvm::StringRef text) const {
    return at < tokens_.size() && tokens_[at].text == text;
  }
  size_t offsetOf(size_t at) const {
    return static_cast<size_t>(tokens_[at].text.data() - text_.data());
  }
  bool isTriple(size_t at, llvm::StringRef triple) const {
    return text_.drop_front(offsetOf(at)).starts_with(triple);
  }
  bool isBeside(size_t at, size_t other) const {
    return at < tokens_.size() && tokens_[at].directive == tokens_[other].directive;
  }

  void blank(size_t first, size_t last) {
    for (size_t at = first; at <= last; ++at)
      for (size_t byte = 0; byte < tokens_[at].text.size(); ++byte)
        if (char &c = result_[offsetOf(at) + byte]; c != '\n')
          c = ' ';
  }

  /// Joining two files leaves one in the middle.
  void blankByteOrderMarks() {
    for (size_t at = 0; (at = text_.find(utf8ByteOrderMark, at)) != llvm::StringRef::npos; ++at)
      if (at == 0 || text_[at - 1] == '\n')
        result_.replace(at, utf8ByteOrderMark.size(), utf8ByteOrderMark.size(), ' ');
  }

  /// `[aicore]`, `[host, aicore]` or `[aicore, host]`.
  void blankPlaceAttribute(size_t open) {
    const bool isPair = is(open + 2, ",") && (is(open + 1, "host") || is(open + 3, "host"));
    const size_t close = open + (isPair ? 4 : 2);
    if (!is(close, "]") || (!is(open + 1, "aicore") && !is(close - 1, "aicore")))
      return;
    // Before an operator it is a subscript.
    if (isBeside(close + 1, close) &&
        llvm::StringRef("=;,).+-*/%<>]&|^?!").contains(tokens_[close + 1].text[0]))
      return;
    blank(open, close);
  }

  /// Only an operand of `asm` has a string before a parenthesis. Clang for arm64 lacks class `l`.
  void renameRegisterClass(size_t constraint) {
    const llvm::StringRef text = tokens_[constraint].text;
    if (text.drop_front().ltrim("=+&") == "l\"")
      result_[offsetOf(constraint) + text.size() - 2] = 'r';
  }

  void blankLineDirective(size_t hash) {
    const bool startsLine = tokens_[hash].directive != 0 && !isBeside(hash - 1, hash);
    if (!startsLine || !isBeside(hash + 1, hash) ||
        (!is(hash + 1, "line") && !llvm::isDigit(tokens_[hash + 1].text[0])))
      return;
    size_t last = hash;
    while (isBeside(last + 1, hash))
      ++last;
    blank(hash, last);
  }

  /// Whether every branch of each `#if` between two braces lies between them and pairs its own.
  /// Only then are the two partners whichever branches are taken.
  bool areBranchesBalanced(size_t open, size_t close) const {
    std::vector<int> depthsAtIf;
    int depth = 0;
    for (size_t at = open; at < close; ++at) {
      if (tokens_[at].directive == 0) {
        depth += static_cast<int>(is(at, "{")) - static_cast<int>(is(at, "}"));
      } else if (!isBeside(at - 1, at) && isBeside(at + 1, at)) {
        const llvm::StringRef directive = tokens_[at + 1].text;
        if (directive.starts_with("if"))
          depthsAtIf.push_back(depth);
        else if (directive == "include" || ((directive.starts_with("el") || directive == "endif") &&
                                            (depthsAtIf.empty() || depthsAtIf.back() != depth)))
          return false;
        else if (directive == "endif")
          depthsAtIf.pop_back();
      }
    }
    return depthsAtIf.empty();
  }

  /// Preprocessor lines stay, but for pragmas, which speak of statements. A body whose end is in
  /// doubt is left as it is.
  void blankKernelBody(size_t keyword) {
    size_t open = keyword;
    for (; isBeside(open, keyword) && !is(open, "{") && !is(open, ";"); ++open)
      if (is(open, "("))
        open = partnerOf(tokens_, open);
    if (tokens_[keyword].directive != 0 || !is(open, "{") || !isBeside(open, keyword))
      return;
    const size_t close = partnerOf(tokens_, open);
    if (close == tokens_.size() || !areBranchesBalanced(open, close))
      return;
    uint32_t pragma = 0;
    for (size_t at = open + 1; at < close; ++at) {
      if (is(at, "#") && is(at + 1, "pragma"))
        pragma = tokens_[at].directive;
      if (tokens_[at].directive == 0 || tokens_[at].directive == pragma)
        blank(at, at);
    }
  }

  /// What is no whole launch is left for Clang to report.
  void moveLaunch(size_t open) {
    std::string configuration;
    size_t at = open + 3;
    for (; isBeside(at, open) && !(isTriple(at, ">>>") && is(at + 3, "(")); ++at) {
      if (is(at, ";") || isTriple(at, "<<<"))
        return;
      if (tokens_[at - 1].text.end() != tokens_[at].text.begin())
        configuration += ' ';
      configuration += tokens_[at].text;
    }
    const size_t end = isBeside(at, open) ? partnerOf(tokens_, at + 3) : tokens_.size();
    if (end == tokens_.size())
      return;
    blank(open, at + 2);
    additions_[offsetOf(end) + 1] = ", ::__ptovm_launch(" + configuration + ")";
  }

  llvm::StringRef text_;
  KernelBodies bodies_;
  std::vector<CxxToken> tokens_;
  std::string result_;
  std::map<size_t, std::string> additions_;
};

} // namespace

std::string rewriteForClang(llvm::StringRef text, KernelBodies bodies) {
  return Rewriter(text, bodies).run();
}

} // namespace ptovm::cxx
