// Kernels, sections and functions.
#include "assembler/text/code_parser.h"
#include "isa/support/format.h"
#include "isa/support/suggest.h"

#include <utility>

namespace ptovm {

void CodeParser::beginTypedInput(const std::string &name) {
  isTypedInput_ = true;
  builder_.beginFunction(name, builder_.newLabel());
  bodies_.push_back({.number = bodyCount_++});
}

void CodeParser::requireTopLevel(const Statement &statement) const {
  const llvm::StringRef name = nameOf(statement.directive);
  if (isTypedInput_)
    throw SyntaxError{statement.head, formatText("{} can stand only in a program's file", name)};
  if (!bodies_.empty() && bodies_.back().function)
    throw SyntaxError{statement.head, formatText("{} cannot stand inside a .func", name)};
}

KernelId CodeParser::currentKernel(const Statement &statement) {
  if (!kernel_) {
    kernel_ = kernels_["main"] =
        builder_.addKernel({.name = "main", .location = statement.location});
    settings_[*kernel_] = leadingSettings_;
  }
  return *kernel_;
}

CodeParser::OpenBody &CodeParser::currentBody(const Statement &statement) {
  if (bodies_.empty()) {
    builder_.beginSection(currentKernel(statement), {});
    bodies_.push_back({.number = bodyCount_++});
  }
  bodies_.back().last = &statement;
  return bodies_.back();
}

void CodeParser::endBody(std::optional<LocationId> location) {
  const OpenBody &body = bodies_.back();
  for (const Loop &loop : body.loops)
    fail(*loop.opening, {loop.opening->head, "this .for has no .endfor"});
  if (!location && body.last) {
    // The `halt` that nobody wrote stands just past the last statement, and underlines nothing.
    const SourceMap &sources = builder_.module().sources;
    SourceLocation end = sources.locations[sources.outermost(body.last->location)];
    end.column += std::exchange(end.length, 0);
    location = builder_.addLocation(std::move(end));
  }
  builder_.endBody(location.value_or(LocationId{}));
  bodies_.pop_back();
}

void CodeParser::parseKernel(const Statement &statement, OperandParser &parser) {
  requireTopLevel(statement);
  if (!bodies_.empty())
    endBody();
  const Token token = parser.expect(Token::Kind::Name, "the name of the kernel");
  const std::string name = token.content();
  const bool isEntry = statement.directive == Directive::Entry;
  bool isPaired = false;
  if (isEntry)
    parser.parseOptions(".entry", "paired", [&](llvm::StringRef) {
      isPaired = parser.parseWord<bool>("off on", "value of paired=");
    });
  parser.expectEnd();
  if (kernels_.contains(name))
    throw SyntaxError{token.text, formatText("kernel {} is already defined", token.text),
                      name == "main" ? "code before the first .kernel makes a kernel named main"
                                     : ""};
  kernel_ = kernels_[name] = builder_.addKernel(
      {.name = name, .isEntry = isEntry, .location = statement.location, .isPaired = isPaired});
}

void CodeParser::parseArgument(const Statement &statement, OperandParser &parser) {
  requireTopLevel(statement);
  if (!kernel_ || !builder_.kernel(*kernel_).isEntry)
    throw SyntaxError{statement.head, ".arg needs an .entry before it"};
  Parameter parameter{.reg = parser.parseDestination()};
  parameter.name = builder_.module().registers[parameter.reg];
  parser.expect(",");
  parameter.takesAnyType = parser.acceptKeyword("void");
  parameter.type = parameter.takesAnyType ? ElementType::U8 : parser.parseType(types::scalars);
  parameter.isPointer = parser.accept("*");
  if (parameter.takesAnyType && !parameter.isPointer)
    parser.expect("*");
  parser.parseOptions(".arg", "name role", [&](llvm::StringRef key) {
    if (key == "name")
      parameter.name = parser.parseText();
    else
      parameter.role = parser.parseWord<ParameterRole>(parameterRoleWords, "role");
  });
  builder_.kernel(*kernel_).parameters.push_back(std::move(parameter));
}

void CodeParser::parseCore(const Statement &statement, OperandParser &parser) {
  requireTopLevel(statement);
  if (!bodies_.empty())
    endBody();
  Section section;
  auto begin = [&] {
    builder_.beginSection(currentKernel(statement), section);
    bodies_.push_back({.number = bodyCount_++, .last = &statement});
  };
  try {
    section.kind = parser.parseWord<CoreKind>(coreKindWords, "kind of core");
    parser.parseOptions(".core", "block sub rank", [&](llvm::StringRef key) {
      const auto value = static_cast<uint32_t>(parser.parseInteger(key.str() + "=", 0, UINT32_MAX));
      if (key == "rank")
        section.rank = RankId{value};
      else
        (key == "block" ? section.block : section.sub) = value;
    });
  } catch (const SyntaxError &) {
    begin();
    throw;
  }
  begin();
}

void CodeParser::parseKernelSetting(const Statement &statement, OperandParser &parser) {
  KernelSettings &settings = kernel_ ? settings_[*kernel_] : leadingSettings_;
  auto set = [&](auto &own, auto &first, auto value) {
    parser.expectEnd();
    if (own && own != value)
      throw SyntaxError{
          statement.operands,
          formatText("an earlier {} of this kernel says otherwise", nameOf(statement.directive))};
    own = value;
    first = first.value_or(value);
  };
  if (statement.directive == Directive::Exit)
    set(settings.exit, firstSettings_.exit,
        parser.parseWord<ExitPolicy>(exitPolicyWords, "exit policy"));
  else if (statement.directive == Directive::Subs)
    set(settings.subs, firstSettings_.subs,
        static_cast<uint32_t>(parser.parseInteger("the count of vector cores", 1, 2)));
  else
    set(settings.sync, firstSettings_.sync, parser.parseWord<SyncMode>(syncModeWords, "sync mode"));
}

void CodeParser::parseFunction(const Statement &statement, OperandParser &parser) {
  const bool isInside = !bodies_.empty() && bodies_.back().function;
  if (statement.directive == Directive::Endfunc) {
    if (!isInside)
      throw SyntaxError{statement.head, ".endfunc has no .func before it"};
    endBody(statement.location);
    return parser.expectEnd();
  }
  if (isInside)
    throw SyntaxError{statement.head, "a .func cannot stand inside another"};
  const std::string name = parser.expect(Token::Kind::Name, "the name of the function").content();
  const LabelId entry = builder_.newLabel();
  const bool isNew = functions_.try_emplace(name, entry).second;
  builder_.beginFunction(isNew ? name : formatText("{} {}", name, bodyCount_), entry);
  bodies_.push_back({.number = bodyCount_++, .function = &statement, .last = &statement});
  if (!isNew)
    throw SyntaxError{statement.operands, formatText("function {} is already defined", name)};
  parser.expectEnd();
}

void CodeParser::settleKernels() {
  if (builder_.module().kernels.empty())
    kernels_["main"] = builder_.addKernel({.name = "main"});
  for (KernelId id : IdRange(builder_.module().kernels.nextId())) {
    Kernel &kernel = builder_.kernel(id);
    kernel.exit = settings_[id].exit.value_or(firstSettings_.exit.value_or(kernel.exit));
    kernel.sync = settings_[id].sync.value_or(firstSettings_.sync.value_or(kernel.sync));
    kernel.subs = settings_[id].subs.value_or(leadingSettings_.subs.value_or(kernel.subs));
  }
  for (const auto &[statement, spelling, name] : launches_) {
    if (const auto found = kernels_.find(name); found == kernels_.end()) {
      Suggester near(name);
      for (const Kernel &kernel : builder_.module().kernels)
        near.consider(kernel.name);
      fail(*statement,
           {spelling, formatText("unknown kernel {}{}", quoteSource(name), near.hint())});
    } else {
      builder_.addLaunch(found->second);
    }
    if (builder_.hasTooManyErrors())
      return;
  }
}

} // namespace ptovm
