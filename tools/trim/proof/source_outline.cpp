#include "tools/trim/proof/source_outline.h"

#include "assembler/cxx/clang/tokens.h"
#include "assembler/cxx/spelling/outline.h"
#include "assembler/text/text_spelling.h"
#include "isa/support/text.h"
#include "isa/support/words.h"
#include "tools/trim/proof/hidden_effects.h"

#include <map>

namespace ptovm::trim {
namespace {

using Span = SourceOutline::Span;

Span spanOf(llvm::StringRef part, llvm::StringRef text) {
  return {static_cast<size_t>(part.begin() - text.begin()),
          static_cast<size_t>(part.end() - text.begin())};
}

/// Follows the directives that open, divide and close conditions.
class ArmStack {
public:
  explicit ArmStack(SourceOutline &outline) : outline_(outline) {}

  void read(llvm::StringRef directive, size_t offset) {
    const bool divides = directive.starts_with_insensitive("el");
    if (!open_.empty() && (divides || findWord("endif endr", directive))) {
      outline_.arms.push_back({{open_.back(), offset}});
      open_.pop_back();
    }
    if (divides || directive.starts_with_insensitive("if") || findWord("rept irp", directive))
      open_.push_back(offset);
  }

private:
  SourceOutline &outline_;
  std::vector<size_t> open_;
};

void outlineAssembly(llvm::StringRef text, SourceOutline &outline) {
  outline.bodies.push_back({{0, text.size()}});
  ArmStack arms(outline);
  std::vector<size_t> macros;
  for (const SourceStatement &statement : assemblySpelling().statementsIn(text)) {
    const Span span = spanOf(statement.text, text);
    const llvm::StringRef word = statement.text.take_while(isNameCharacter);
    if (!statement.isDirective || word.equals_insensitive(".include")) {
      outline.leaves.push_back({span, {word}, !isHarmlessCall(word), false, true});
    } else if (word.equals_insensitive(".macro")) {
      macros.push_back(outline.bodies.size());
      outline.bodies.push_back(
          {{span.begin, text.size()},
           statement.text.drop_front(word.size()).ltrim().take_while(isNameCharacter)});
    } else if (word.equals_insensitive(".endm") && !macros.empty()) {
      outline.bodies[macros.back()].span.end = span.end;
      macros.pop_back();
    } else if (word.equals_insensitive(".exitm")) {
      outline.leaves.push_back({.span = span, .jumps = true});
    } else {
      arms.read(word.drop_front(), span.begin);
    }
  }
  // A macro that only declares does no work.
  for (const SourceOutline::Body &macro : outline.bodies)
    if (llvm::none_of(outline.leaves,
                      [&](const auto &leaf) { return macro.span.holds(leaf.span.begin); }))
      for (SourceOutline::Leaf &leaf : outline.leaves)
        leaf.mayWork &= !llvm::is_contained(leaf.callees, macro.name);
}

class CxxOutliner {
public:
  CxxOutliner(llvm::StringRef text, SourceOutline &outline) : text_(text), outline_(outline) {
    ArmStack arms(outline);
    const std::vector<cxx::CxxToken> all = cxx::tokensOf(text);
    for (const auto &[position, token] : llvm::enumerate(all))
      if (token.directive == 0)
        tokens_.push_back(token);
      else if (position > 0 && all[position - 1].text == "#")
        arms.read(token.text, spanOf(token.text, text).begin);
    const std::vector<SourceStatement> statements = cxx::outlineOf(text);
    for (const SourceStatement &statement : statements)
      ends_.try_emplace(tokenAt(statement.text.begin()), tokenAt(statement.text.end()));
    for (const auto &[position, statement] : llvm::enumerate(statements))
      if (statement.role != SourceStatement::Role::BlockEnd)
        read(statement, position + 1 < statements.size() &&
                            statements[position + 1].text.begin() < statement.text.end());
  }

private:
  size_t tokenAt(const char *place) const {
    return static_cast<size_t>(
        llvm::partition_point(
            tokens_, [&](const cxx::CxxToken &token) { return token.text.begin() < place; }) -
        tokens_.begin());
  }
  llvm::StringRef word(size_t token) const {
    return token < tokens_.size() ? tokens_[token].text : llvm::StringRef(text_.end(), 0);
  }
  size_t find(llvm::StringRef wanted, size_t token, size_t end) const {
    while (token < end && word(token) != wanted)
      ++token;
    return token;
  }
  Span between(size_t first, size_t end) const {
    return {spanOf(word(first), text_).begin, spanOf(word(end - 1), text_).end};
  }
  /// Just past the block or the statement that starts at a token.
  size_t endOf(size_t token) const {
    if (word(token) == "{")
      return cxx::partnerOf(tokens_, token) + 1;
    const auto found = ends_.find(token);
    return found == ends_.end() ? token + 1 : found->second;
  }

  void readControl(size_t first, size_t end) {
    const size_t open = find("(", first, end);
    if (open == end)
      return;
    const size_t body = cxx::partnerOf(tokens_, open) + 1;
    const SourceOutline::Arm arm{between(body, endOf(body)), between(first, body),
                                 word(first) == "switch"};
    outline_.arms.push_back(arm);
    if (word(first) == "for" || word(first) == "while")
      outline_.loops.push_back(arm);
    else if (word(first) == "if" && endOf(body) < end)
      outline_.arms.push_back({between(endOf(body), end), arm.head});
  }

  void readLeaf(const SourceStatement &statement, size_t first, size_t end) {
    SourceOutline::Leaf leaf{.span = spanOf(statement.text, text_),
                             .jumps =
                                 findWord("return break continue goto", word(first)).has_value(),
                             .isLoneCall = statement.role == SourceStatement::Role::Call};
    for (size_t token = first; token + 1 < end; ++token)
      if (tokens_[token].isWord() && llvm::is_contained({"(", "<"}, word(token + 1)))
        leaf.callees.push_back(word(token));
    leaf.mayWork = leaf.callees.empty() ? statement.text.contains('[') || word(first) == "*"
                                        : !isHarmlessCall(leaf.callees.front());
    outline_.leaves.push_back(std::move(leaf));
  }

  void read(const SourceStatement &statement, bool holdsOthers) {
    const size_t first = tokenAt(statement.text.begin());
    const size_t end = tokenAt(statement.text.end());
    if (findWord("if for while switch", word(first)))
      return readControl(first, end);
    const size_t brace = find("{", first, end);
    const size_t open = find("(", first, brace);
    if (holdsOthers && word(end - 1) == "}" && open > first && open < brace) {
      // The name stands before the last list of parameters, after any attributes.
      size_t name = open - 1;
      for (size_t next = open; next < brace && word(next) != ":"; ++next)
        if (word(next) == "(")
          name = std::exchange(next, cxx::partnerOf(tokens_, next)) - 1;
      outline_.bodies.push_back({between(first, end), word(name)});
    } else if (!holdsOthers || open < brace) {
      readLeaf(statement, first, brace);
    }
  }

  llvm::StringRef text_;
  SourceOutline &outline_;
  std::vector<cxx::CxxToken> tokens_; ///< Without the preprocessor's lines.
  std::map<size_t, size_t> ends_;
};

} // namespace

bool SourceOutline::Leaf::isFlag() const {
  return !callees.empty() &&
         findWord("set_flag wait_flag handover SetFlag WaitFlag PtoSetWaitFlag", callees.front());
}

SourceOutline::SourceOutline(const SourceFile &file) {
  for (const auto &[offset, character] : llvm::enumerate(file.text))
    if (character == '\n')
      lineStarts.push_back(offset + 1);
  if (file.language == Language::Assembly)
    outlineAssembly(file.text, *this);
  else if (file.language == Language::Cxx)
    const CxxOutliner outliner(file.text, *this);
  for (Leaf &leaf : leaves)
    leaf.body = bodyAt(leaf.span.begin);
  for (Arm &arm : llvm::concat<Arm>(arms, loops))
    arm.body = bodyAt(arm.span.begin);
}

size_t SourceOutline::offsetOf(const SourceLocation &location) const {
  return lineStarts[std::clamp<size_t>(location.line, 1, lineStarts.size()) - 1] +
         std::max(location.column, 1U) - 1;
}

const SourceOutline::Body *SourceOutline::bodyAt(size_t offset) const {
  for (const Body &body : llvm::reverse(bodies))
    if (body.span.holds(offset))
      return &body;
  return nullptr;
}

} // namespace ptovm::trim
