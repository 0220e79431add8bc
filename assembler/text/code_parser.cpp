// Instructions and labels.
#include "assembler/text/code_parser.h"

#include "isa/support/format.h"
#include "isa/support/suggest.h"

namespace ptovm {

CodeParser::CodeParser(ModuleBuilder &builder, Names &names, const Expansion &expansion,
                       InstructionParser &instructions)
    : builder_(builder), names_(names), expansion_(expansion), instructions_(instructions) {
  for (const Function &function : builder.module().functions)
    functions_[function.name] = builder.labelAt(function.begin);
}

void CodeParser::parse(const Statement &statement) {
  switch (statement.directive) {
  case Directive::Label:
    return defineLabel(statement);
  case Directive::Instruction:
    return emitInstruction(statement);
  case Directive::For:
    return beginLoop(statement);
  case Directive::Endfor:
    return endLoop(statement);
  default:
    break;
  }
  OperandParser parser(statement.operands, names_);
  switch (statement.directive) {
  case Directive::Kernel:
  case Directive::Entry:
    return parseKernel(statement, parser);
  case Directive::Arg:
    return parseArgument(statement, parser);
  case Directive::Core:
    return parseCore(statement, parser);
  case Directive::Exit:
  case Directive::Sync:
  case Directive::Subs:
    return parseKernelSetting(statement, parser);
  case Directive::Launch:
    requireTopLevel(statement);
    do {
      const Token name = parser.expect(Token::Kind::Name, "the name of a kernel");
      launches_.push_back({&statement, name.text, name.content()});
    } while (parser.accept(","));
    return parser.expectEnd();
  default:
    return parseFunction(statement, parser);
  }
}

void CodeParser::emitInstruction(const Statement &statement) {
  ParsedInstruction parsed = instructions_.parse(statement);
  const size_t body = currentBody(statement).number;
  for (size_t index = 0; index < parsed.operands.size(); ++index) {
    if (!std::holds_alternative<CodeIndex>(parsed.operands[index]))
      continue;
    const Token name = Cursor(parsed.operandTexts[index]).peek();
    name.content(); // A bad escape must fail here, where failures are caught.
    labelUses_.push_back(
        {&statement, name, body, builder_.newLabel(), parsed.opcode == Opcode::Call});
    parsed.operands[index] = ModuleBuilder::target(labelUses_.back().label);
  }
  builder_.emit(parsed.opcode, std::move(parsed.operands), statement.location,
                std::move(parsed.attributes));
}

void CodeParser::defineLabel(const Statement &statement) {
  Cursor cursor(statement.head);
  const std::string name = cursor.expect(Token::Kind::Name, "the name of a label").content();
  cursor.expectEnd();
  const ScopeId scope = statement.scopeOf(statement.head);
  const auto [entry, isNew] =
      labels_.try_emplace({currentBody(statement).number, scope, name}, builder_.newLabel());
  if (!isNew)
    throw SyntaxError{statement.head, formatText("label {} is already defined", quoteSource(name))};
  const bool isKept = scope == ScopeId{} && !statement.head.starts_with(".L");
  builder_.bind(entry->second, isKept ? name : "");
}

std::optional<LabelId> CodeParser::findLabel(const LabelUse &use) const {
  const std::string name = use.name.content();
  const auto function = functions_.find(name);
  for (ScopeId scope = use.statement->scopeOf(use.name.text);;
       scope = expansion_.enclosingScopes[scope]) {
    const bool isOutermost = scope == ScopeId{};
    if (isOutermost && use.isCall && function != functions_.end())
      break;
    if (const auto label = labels_.find({use.body, scope, name}); label != labels_.end())
      return label->second;
    if (isOutermost)
      break;
  }
  return function == functions_.end() ? std::nullopt : std::optional(function->second);
}

void CodeParser::reportUnknownLabel(const LabelUse &use) {
  const std::string name = use.name.content();
  Suggester near(name);
  std::string help;
  for (const auto &entry : labels_) {
    const auto &[body, scope, other] = entry.first;
    if (other == name)
      help = body == use.body ? "a label in a macro or a .rept is local to it"
                              : "a label is local to its section or function; shared code goes in "
                                "a .func";
    else if (body == use.body)
      near.consider(other);
  }
  for (const auto &function : functions_)
    near.consider(function.getKey());
  fail(*use.statement, {use.name.text,
                        formatText("unknown {} {}{}", use.isCall ? "function or label" : "label",
                                   quoteSource(name), help.empty() ? near.hint() : ""),
                        help});
}

void CodeParser::finish() {
  while (!bodies_.empty()) {
    if (const Statement *opening = bodies_.back().function)
      fail(*opening, {opening->head, "this .func has no .endfunc"});
    endBody();
  }
  for (const LabelUse &use : labelUses_) {
    if (const std::optional<LabelId> label = findLabel(use))
      builder_.equate(use.label, *label);
    else if (!builder_.hasTooManyErrors())
      reportUnknownLabel(use);
  }
  settleKernels();
}

} // namespace ptovm
