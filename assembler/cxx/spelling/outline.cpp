#include "assembler/cxx/spelling/outline.h"

#include "assembler/cxx/clang/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

namespace ptovm::cxx {
namespace {

constexpr unsigned deepestStatement = 200;

/// Every brace is read as a block. What is no statement in it has no `;`, and no instruction.
class Outliner {
public:
  explicit Outliner(llvm::StringRef text) { readTokens(tokensOf(text)); }

  std::vector<SourceStatement> run() && {
    while (at_ < tokens_.size()) {
      readStatements();
      ++at_;
    }
    return std::move(statements_);
  }

private:
  using Role = SourceStatement::Role;

  /// What the preprocessor lines before a token say.
  struct Prelude {
    const char *pragma = nullptr; ///< It belongs to the statement that follows.
    bool isConditional = false;
  };

  void readTokens(llvm::ArrayRef<CxxToken> all) {
    Prelude prelude;
    while (!all.empty()) {
      const uint32_t directive = all.front().directive;
      if (directive == 0) {
        tokens_.push_back(all.front());
        preludes_.push_back(std::exchange(prelude, {}));
        all = all.drop_front();
        continue;
      }
      const llvm::ArrayRef<CxxToken> line =
          all.take_while([&](const CxxToken &token) { return token.directive == directive; });
      all = all.drop_front(line.size());
      const llvm::StringRef name = line.size() > 1 ? line[1].text : "";
      prelude.isConditional |=
          name.starts_with("if") || name.starts_with("el") || name == "endif" || name == "include";
      prelude.pragma = name != "pragma" ? nullptr
                       : prelude.pragma ? prelude.pragma
                                        : line[0].text.begin();
      if (name == "define" && line.size() > 2 && holdsStatements(line.drop_front(3)))
        openMacros_.insert(line[2].text);
    }
  }

  /// Whether braces round a use of the macro would take in more than the `if` before it does.
  bool holdsStatements(llvm::ArrayRef<CxxToken> body) const {
    int depth = 0;
    for (const CxxToken &token : body) {
      depth += token.text == "{" || token.text == "(" ? 1 : 0;
      depth -= token.text == "}" || token.text == ")" ? 1 : 0;
      if (depth == 0 && (token.text == ";" || openMacros_.contains(token.text)))
        return true;
    }
    return false;
  }

  bool is(llvm::StringRef text, size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() && tokens_[at_ + ahead].text == text;
  }
  bool isWord() const { return at_ < tokens_.size() && tokens_[at_].isWord(); }
  bool take(llvm::StringRef text) {
    const bool found = is(text);
    at_ += found ? 1U : 0U;
    return found;
  }
  bool endsBlock() const { return at_ >= tokens_.size() || is("}"); }

  void readStatements() {
    const bool wasUnsure = std::exchange(isUnsure_, false);
    while (!endsBlock())
      readStatement();
    isUnsure_ = wasUnsure;
  }

  /// Returns the statement that is its `}`.
  std::optional<size_t> readBlock() {
    ++at_;
    readStatements();
    if (at_ >= tokens_.size())
      return std::nullopt;
    statements_.push_back({.text = tokens_[at_++].text, .role = Role::BlockEnd});
    return statements_.size() - 1;
  }

  void skipLabels() {
    for (;;) {
      if (is("case")) {
        while (!endsBlock() && !take(":"))
          at_ += is(":", 1) && is(":", 2) ? 3U : 1U;
      } else if (isWord() && is(":", 1) && !is(":", 2)) {
        at_ += 2;
      } else {
        return;
      }
    }
  }

  /// Lambdas in the parentheses have statements of their own.
  void readParentheses() {
    for (int depth = 0; !endsBlock() && (depth > 0 || is("("));) {
      depth += is("(") ? 1 : is(")") ? -1 : 0;
      is("{") ? (void)readBlock() : (void)++at_;
      if (depth == 0)
        return;
    }
  }

  /// Returns the statement at which it ends: itself, or the `}` of its block.
  std::optional<size_t> readBody() {
    if (is("{") || endsBlock())
      return endsBlock() ? std::nullopt : readBlock();
    const size_t first = at_;
    const size_t body = statements_.size();
    // Which statement is the body then depends on the preprocessor.
    isUnsure_ |= preludes_[first].isConditional;
    readStatement();
    if (body == statements_.size())
      return std::nullopt;
    statements_[body].headEnd = tokens_[first - 1].text.end();
    for (size_t index = first; index < at_; ++index)
      if (preludes_[index].isConditional || openMacros_.contains(tokens_[index].text))
        statements_[body].role = Role::Opaque;
    return body;
  }

  /// Returns false if no keyword of control starts here.
  bool readControl(size_t self) {
    if (take("if")) {
      // Besides `constexpr`, the word may be a macro that holds the condition.
      while (isWord() && (is("constexpr") || is("{", 1)))
        ++at_;
      readParentheses();
      readBody();
      if (take("else"))
        readBody();
    } else if (take("for") || take("while")) {
      readParentheses();
      const std::optional<size_t> end = readBody();
      statements_[self].loopEnd = end;
    } else if (take("do")) {
      const std::optional<size_t> end = readBody();
      statements_[self].loopEnd = end;
      readPlain();
    } else if (take("switch")) {
      readParentheses();
      readBody();
    } else {
      return false;
    }
    return true;
  }

  /// Returns whether it ends in `;`. A definition ends with its block instead.
  bool readPlain() {
    while (!endsBlock() && !is(";")) {
      if (is("(")) {
        readParentheses();
      } else if (!is("{")) {
        ++at_;
      } else if (readBlock(); isWord() || is("{") || is("[") || is("~")) {
        return false;
      }
    }
    return take(";");
  }

  /// Just past a name with its scopes and template arguments, as in `AscendC::SetFlag<E>`.
  size_t endOfName(size_t token) const {
    const auto isAt = [&](size_t at, llvm::StringRef text) {
      return at < at_ && tokens_[at].text == text;
    };
    while (token < at_ && tokens_[token].isWord()) {
      ++token;
      for (int depth = 0; token < at_ && (depth > 0 || isAt(token, "<")); ++token)
        depth += isAt(token, "<") ? 1 : isAt(token, ">") ? -1 : 0;
      if (!isAt(token, ":") || !isAt(token + 1, ":"))
        break;
      token += 2;
    }
    return token;
  }

  /// Whether the tokens from `first` on are one call, whose arguments change nothing.
  bool isLoneCall(size_t first) const {
    if (at_ < first + 4 || tokens_[at_ - 2].text != ")" || !tokens_[first].isWord() ||
        openMacros_.contains(tokens_[first].text) ||
        endOfName(first) != partnerOf(tokens_, at_ - 2))
      return false;
    const llvm::StringRef call = textBetween(tokens_[first].text.begin());
    return !call.contains("++") && !call.contains("--") && !call.contains('=');
  }

  llvm::StringRef textBetween(const char *begin) const {
    return {begin, static_cast<size_t>(tokens_[at_ - 1].text.end() - begin)};
  }

  void readStatement() {
    skipLabels();
    if (endsBlock())
      return;
    if (depth_ == deepestStatement) {
      at_ = tokens_.size();
      return;
    }
    ++depth_;
    const size_t first = at_;
    const size_t self = statements_.size();
    statements_.emplace_back();
    Role role = isUnsure_ ? Role::Opaque : Role::Plain;
    if (is("{")) {
      readBlock();
    } else if (is("else") || !readControl(self)) {
      // An `else` that stands alone has its `if` in a macro, or under a condition.
      isUnsure_ |= is("else");
      if (!readPlain() || isUnsure_ || role == Role::Opaque)
        role = Role::Opaque;
      else if (isLoneCall(first))
        role = Role::Call;
    }
    const char *pragma = preludes_[first].pragma;
    statements_[self].text = textBetween(pragma ? pragma : tokens_[first].text.begin());
    statements_[self].role = role;
    --depth_;
  }

  std::vector<CxxToken> tokens_;
  std::vector<Prelude> preludes_;
  llvm::StringSet<> openMacros_;
  size_t at_ = 0;
  unsigned depth_ = 0;
  bool isUnsure_ = false; ///< About the rest of the current block.
  std::vector<SourceStatement> statements_;
};

} // namespace

std::vector<SourceStatement> outlineOf(llvm::StringRef text) { return Outliner(text).run(); }

} // namespace ptovm::cxx
