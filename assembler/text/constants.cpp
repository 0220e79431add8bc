#include "assembler/text/constants.h"

#include "assembler/text/expression_parser.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <algorithm>

namespace ptovm {
namespace {

/// Why a later definition has no value yet. Each use on the way out passes it on as its own.
struct EarlyUseError : SyntaxError {};

ConstantHistory::Kind constantKindOf(Directive directive) {
  return static_cast<ConstantHistory::Kind>(indexOf(directive) - indexOf(Directive::Equ));
}

Scalar parseWholeConstant(llvm::StringRef text, Names &names) {
  ExpressionParser parser(text, names);
  const Scalar value = parser.parseConstant();
  parser.expectEnd();
  return value;
}

} // namespace

Scalar ConstantDefiner::evaluate(Directive directive, llvm::StringRef name, llvm::StringRef text) {
  if (!text.consume_front("=") && !text.consume_front(","))
    Cursor(text).failExpecting("'='");
  // A `.set` may use its own earlier value, which is no cycle.
  pending_.emplace_back(directive == Directive::Set ? "" : name);
  const auto leave = llvm::make_scope_exit([&] { pending_.pop_back(); });
  for (const auto &[key, value] : llvm::reverse(builder_.options().defines)) {
    if (directive != Directive::Param || key != name)
      continue;
    try {
      return parseWholeConstant(value, names_);
    } catch (const SyntaxError &error) {
      throw SyntaxError{trimSpace(text),
                        formatText("-D {}={} cannot be used: {}", key, value, error.message)};
    }
  }
  return parseWholeConstant(text, names_);
}

void ConstantDefiner::define(Directive directive, llvm::StringRef text) {
  using Kind = ConstantHistory::Kind;
  Cursor cursor(text);
  const Token token = cursor.expect(Token::Kind::Name, "the name of the constant");
  const std::string name = token.content();
  const Kind kind = constantKindOf(directive);
  announced_.erase(name);
  Scalar value;
  try {
    value = evaluate(directive, name, cursor.remaining());
  } catch (const SyntaxError &) {
    names_.failed.insert(token.text);
    throw;
  }
  ConstantHistory &history = names_.constants[name];
  const bool isNew = history.values.empty() || !history.reached;
  if (!history.values.empty() &&
      (history.kind != kind || (kind != Kind::Set && history.values[0].second != value)))
    throw SyntaxError{token.text,
                      formatText("constant {} is already defined, as {}", quoteSource(name),
                                 toString(history.values.back().second)),
                      "a name that only .set defines can change"};
  history.kind = kind;
  history.reached = true;
  if (kind == Kind::Set && !isNew && history.values.back().first == names_.position)
    history.values.pop_back();
  if (kind == Kind::Set || history.values.empty())
    history.values.emplace_back(kind == Kind::Set ? names_.position : StatementId{}, value);
  if (kind != Kind::Set && isNew)
    builder_.addConstant({name, value});
}

void ConstantDefiner::announce(llvm::ArrayRef<SourceLine> lines) {
  int depth = 0;
  for (const SourceLine &line : lines) {
    depth += blockDepthChange(line.directive);
    if (depth != 0 || (line.directive != Directive::Equ && line.directive != Directive::Param))
      continue;
    llvm::StringRef code = trimSpace(line.code);
    takeHead(code);
    const llvm::StringRef name = takeHead(code);
    announced_.try_emplace(name, line.directive, code);
  }
}

void ConstantDefiner::defineEarly(const Token &use) {
  const std::string name = use.content();
  if (const auto start = std::ranges::find(pending_, name); start != pending_.end())
    throw EarlyUseError{{use.text, formatText("the definitions form a cycle: {} -> {}",
                                              llvm::join(start, pending_.end(), " -> "), name)}};
  const auto found = announced_.find(name);
  if (found == announced_.end())
    return;
  // Each level may hold a deep expression, and the stack must hold them all.
  constexpr uint64_t deepest = 16;
  if (earlyDepth_ == deepest)
    throw EarlyUseError{
        {use.text,
         formatText("this starts a chain of more than {} constants that are each "
                    "used before their definition",
                    deepest),
         formatText("define {} earlier, before the constant that uses it", quoteSource(name))}};
  const auto [directive, text] = found->second;
  announced_.erase(found);
  const llvm::SaveAndRestore depth(earlyDepth_, earlyDepth_ + 1);
  try {
    const Scalar value = evaluate(directive, name, text);
    names_.constants[name] = {constantKindOf(directive), false, {{StatementId{}, value}}};
  } catch (const EarlyUseError &error) {
    names_.failed.insert(use.text);
    throw EarlyUseError{{use.text, error.message, error.help}};
  } catch (const SyntaxError &error) {
    names_.failed.insert(use.text);
    if (error.message.empty())
      throw SyntaxError{use.text};
    throw EarlyUseError{{use.text, formatText("{} is defined later, and has no value here: {}",
                                              quoteSource(name), error.message)}};
  }
}

void ConstantDefiner::checkOverrides() {
  for (const auto &define : builder_.options().defines) {
    const std::string &name = define.first;
    const auto found = names_.constants.find(name);
    const bool exists = found != names_.constants.end();
    if (names_.failed.contains(name) ||
        (exists && found->second.kind == ConstantHistory::Kind::Param))
      continue;
    Suggester near(name);
    std::string known;
    for (const Constant &constant : builder_.module().constants) {
      if (names_.constants[constant.name].kind == ConstantHistory::Kind::Param) {
        near.consider(constant.name);
        known.append(known.empty() ? "" : ", ").append(constant.name);
      }
    }
    builder_.report(
        Diagnostic(Code::Input,
                   formatText("-D {}: the program has no .param of that name{}", name, near.hint()))
            .withHelp(exists          ? "declare it with .param to let -D override it"
                      : known.empty() ? ""
                                      : "its parameters are: " + known));
  }
}

} // namespace ptovm
