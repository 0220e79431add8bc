#include "assembler/text/conditions.h"

#include "assembler/text/expression_parser.h"
#include "isa/support/format.h"

#include <utility>

namespace ptovm {
namespace {

bool conditionHolds(const Statement &statement, Names &names) {
  using enum Directive;
  const Directive directive = statement.directive;
  if (directive == Ifb || directive == Ifnb)
    return statement.operands.empty() == (directive == Ifb);
  if (directive == Ifc || directive == Ifnc) {
    const std::vector<llvm::StringRef> texts = splitArguments(statement.operands);
    if (texts.size() != 2)
      throw SyntaxError{statement.head, "expected two texts to compare, with a comma between"};
    return (texts[0] == texts[1]) == (directive == Ifc);
  }
  ExpressionParser parser(statement.operands, names);
  bool holds = false;
  if (directive == Ifdef || directive == Ifndef) {
    const auto found = names.constants.find(parser.expect(Token::Kind::Name, "a name").content());
    holds = found != names.constants.end() && found->second.reached;
  } else {
    holds = parser.parseConstant().toDouble() != 0;
  }
  parser.expectEnd();
  return holds != (directive == Ifndef || directive == Ifeq);
}

} // namespace

bool misspellsBranch(llvm::StringRef head) {
  if (!head.starts_with("."))
    return false;
  const bool branches = head.consume_front_insensitive(".elif") ||
                        head.consume_front_insensitive(".elsif") ||
                        head.consume_front_insensitive(".elseif");
  return branches && opensCondition(directiveOf(".if" + head.str()));
}

bool countsWhenSkipped(const SourceLine &line) {
  llvm::StringRef code = withoutLabels(line.code);
  return isConditional(line.directive) || misspellsBranch(takeHead(code));
}

void Conditions::branch(const Statement &statement, const SourceLine &raw, Names &names) {
  const Directive directive = statement.directive;
  if (opensCondition(directive)) {
    open_.push_back({.opening = &raw, .settled = !active()});
  } else if (open_.empty()) {
    throw SyntaxError{statement.head, formatText("{} has no .if before it", nameOf(directive))};
  } else if (directive == Directive::Endif) {
    open_.pop_back();
    return Cursor(statement.operands).expectEnd();
  } else if (open_.back().sawElse) {
    throw SyntaxError{statement.head, formatText("{} comes after .else", nameOf(directive))};
  }
  OpenCondition &condition = open_.back();
  condition.sawElse = directive == Directive::Else;
  condition.active = false;
  // A condition that cannot be evaluated takes no branch at all.
  if (!std::exchange(condition.settled, true))
    condition.settled = condition.active = condition.sawElse || conditionHolds(statement, names);
  if (condition.sawElse)
    Cursor(statement.operands).expectEnd();
}

} // namespace ptovm
