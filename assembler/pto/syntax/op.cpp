#include "assembler/pto/syntax/op.h"

#include "assembler/builder/literals.h"
#include "assembler/pto/syntax/error.h"
#include "assembler/pto/syntax/lexer.h"
#include "assembler/pto/syntax/literal.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm::ir {
namespace {

const Attr &required(const Op &op, const Attr *found, llvm::StringRef attribute) {
  if (!found)
    throw Error(op.name, formatText("{} needs its '{}'", op.name, attribute));
  return *found;
}

} // namespace

llvm::StringRef Attr::word() const {
  if (text.starts_with("\"") || text.starts_with("@"))
    return text.ltrim('@').trim('"');
  if (!text.ends_with(">"))
    return text;
  const llvm::StringRef inner = text.drop_back().rtrim();
  return inner.substr(inner.find_last_of("< \t\r\n") + 1);
}

int64_t Attr::integer() const {
  if (text == "true" || text == "false")
    return text == "true" ? 1 : 0;
  if (const std::optional<int64_t> number = parseIntegerOfWidth(text, 64))
    return *number;
  throw Error(text, formatText("expected an integer of at most 64 bits, not '{}'", text));
}

std::vector<llvm::StringRef> Attr::items() const {
  llvm::StringRef list = text;
  llvm::StringRef typeName;
  if (list.consume_front("array<"))
    std::tie(typeName, list) = list.split(':');
  std::vector<llvm::StringRef> found;
  for (list = list.trim("[]> \t\r\n"); !list.empty(); list = list.split(',').second)
    checkTypedLiteral(found.emplace_back(list.split(',').first.split(':').first.trim()),
                      typeName.trim());
  return found;
}

std::vector<int64_t> Attr::integers() const {
  std::vector<int64_t> numbers;
  for (const llvm::StringRef item : items())
    numbers.push_back(Attr{name, item}.integer());
  return numbers;
}

Attr Attr::field(llvm::StringRef key) const {
  for (const llvm::StringRef entry : llvm::split(text.drop_back().split('<').second, ','))
    if (const auto [left, right] = entry.split('='); left.trim() == key) {
      const auto [value, typeName] = right.split(':');
      checkTypedLiteral(value.trim(), typeName.trim());
      return {key, value.trim()};
    }
  throw Error(text, formatText("this attribute needs its '{}'", key));
}

size_t Attr::choice(llvm::StringRef words) const {
  size_t position = 0;
  if (word().getAsInteger(10, position))
    position = findWord(words, word()).value_or(words.size());
  if (position >= words.size() || wordAt(words, position).empty())
    throw Error(text, formatText("'{}' is not one of: {}", word(), words));
  return position;
}

const Attr *Op::find(llvm::StringRef attribute) const {
  for (const Attr &candidate : attributes)
    if (candidate.name == attribute)
      return &candidate;
  return nullptr;
}

const Attr *Op::find(llvm::StringRef attribute, size_t position) const {
  if (const Attr *named = find(attribute))
    return named;
  for (const Attr &candidate : attributes)
    if (candidate.name.empty() && position-- == 0)
      return &candidate;
  return nullptr;
}

const Attr &Op::get(llvm::StringRef attribute) const {
  return required(*this, find(attribute), attribute);
}

const Attr &Op::get(llvm::StringRef attribute, size_t position) const {
  return required(*this, find(attribute, position), attribute);
}

const Use &Op::operand(size_t position) const {
  if (position >= operands.size())
    throw Error(name, formatText("{} has too few operands", name));
  return operands[position];
}

const Block &Op::body(size_t region) const {
  if (region >= regions.size() || regions[region].empty())
    throw Error(name, formatText("{} needs a body", name));
  return regions[region].front();
}

const Type &Op::resultType() const {
  if (resultTypes.empty() && types.empty())
    throw Error(name, formatText("{} needs the type of its result", name));
  return resultTypes.empty() ? *types.back() : *resultTypes.front();
}

int64_t Op::integerOr(llvm::StringRef attribute, int64_t fallback) const {
  const Attr *found = find(attribute);
  return found ? found->integer() : fallback;
}

std::vector<int64_t> Op::integers(llvm::StringRef attribute) const {
  std::vector<int64_t> numbers;
  for (const Attr &candidate : attributes)
    if (candidate.name == attribute)
      llvm::append_range(numbers, candidate.integers());
  return numbers;
}

Uses Op::operandsIn(llvm::StringRef clause) const {
  Uses uses;
  for (const Use &use : operands)
    if (use.clause == clause)
      uses.push_back(use);
  return uses;
}

std::string File::describeLocation(llvm::StringRef location) const {
  // A place in a file says more than a name, wherever it stands in a fused or named location.
  std::string firstName;
  std::vector<llvm::StringRef> pending{location};
  for (size_t next = 0; next < pending.size() && next < maxNesting; ++next) {
    const std::vector<Token> tokens = tokenize(pending[next]);
    for (size_t at = 0; at < tokens.size(); ++at) {
      const Token &token = tokens[at];
      if (token.kind == TokenKind::Attribute)
        pending.push_back(locationAliases.lookup(token.text));
      if (token.kind != TokenKind::String)
        continue;
      std::string place = unquote(token.text);
      if (tokens[at + 1].is(":")) {
        for (; tokens[at + 1].is(":") && tokens[at + 2].kind == TokenKind::Number; at += 2)
          place += formatText(":{}", tokens[at + 2].text);
        return place;
      }
      if (firstName.empty())
        firstName = place;
    }
  }
  return firstName;
}

std::string unquote(llvm::StringRef token) {
  std::string text;
  for (llvm::StringRef rest = token.drop_front().drop_back(); !rest.empty();) {
    const char first = rest[0];
    rest = rest.drop_front();
    if (first != '\\' || rest.empty()) {
      text += first;
    } else if (rest.size() > 1 && llvm::isHexDigit(rest[0]) && llvm::isHexDigit(rest[1])) {
      text += static_cast<char>(llvm::hexFromNibbles(rest[0], rest[1]));
      rest = rest.drop_front(2);
    } else {
      text += rest[0] == 'n' ? '\n' : rest[0] == 't' ? '\t' : rest[0];
      rest = rest.drop_front();
    }
  }
  // An escape can spell any byte, and bytecode holds only UTF-8.
  return validText(std::move(text));
}

} // namespace ptovm::ir
