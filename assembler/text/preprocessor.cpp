#include "assembler/text/preprocessor.h"

#include "assembler/text/conditions.h"
#include "assembler/text/constants.h"
#include "assembler/text/expression_parser.h"
#include "assembler/text/include_files.h"
#include "isa/support/format.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <utility>

namespace ptovm {
namespace {

/// Thrown, after its report, to end the whole expansion.
struct ExpansionStopped {};

/// How a run of lines was reached.
struct ExpansionFrame {
  SourceLocation context; ///< Only its `parent` and `macro`.
  const MacroBindings *bindings = nullptr;
  ScopeId scope{};
  uint64_t nesting = 0;
  uint64_t includeDepth = 0;
  bool repeats = false;

  /// Whether its lines come from a macro, an include or a round, not straight from the main file.
  bool isExpanded() const { return context.parent || repeats; }
};

/// The lines of one file, macro or round that are still to come.
struct PendingLines {
  llvm::ArrayRef<SourceLine> rest;
  Conditions conditions;
};

/// `context` has the chain of macro uses and includes that led to the line.
void reportInLine(ModuleBuilder &builder, const SyntaxError &error, const SourceLine &line,
                  const SourceLocation &context) {
  if (error.message.empty())
    return;
  SourceLocation location = line.locate(error.where);
  location.parent = context.parent;
  location.macro = context.macro;
  std::string help = error.help;
  for (const Splice &splice : line.splices)
    if (!splice.missing.empty())
      help = formatText("the macro got no argument for '{}'", splice.missing);
  builder.error(builder.addLocation(std::move(location)), error.message, help);
}

class Preprocessor {
public:
  Preprocessor(ModuleBuilder &builder, Names &names, Definitions &definitions)
      : builder_(builder), names_(names), definitions_(definitions),
        limits_(builder.options().limits), constants_(builder, names),
        saver_(*definitions.arenas.emplace_back(std::make_shared<llvm::BumpPtrAllocator>())) {}

  Expansion run(std::string text, llvm::StringRef path) && {
    for (const auto &entry : definitions_.variables)
      names_.constants[entry.getKey()] = {ConstantHistory::Kind::Set, true, {{{}, entry.second}}};
    names_.lookAhead = [this](const Token &use) { constants_.defineEarly(use); };
    sourceBytes_ = text.size();
    try {
      expand(addFile(std::move(text), path, {}), {});
      constants_.checkOverrides();
    } catch (const ExpansionStopped &) {
      result_.isComplete = false;
    }
    names_.lookAhead = nullptr;
    for (const auto &entry : names_.constants)
      if (entry.second.kind == ConstantHistory::Kind::Set)
        definitions_.variables[entry.getKey()] = entry.second.values.back().second;
    return std::move(result_);
  }

private:
  LocationId locate(const SourceLine &line, llvm::StringRef where, const ExpansionFrame &frame) {
    SourceLocation location = line.locate(where);
    location.parent = frame.context.parent;
    location.macro = frame.context.macro;
    if (!frame.repeats)
      return builder_.addLocation(std::move(location));
    const auto [entry, isNew] =
        repeatedLocations_.try_emplace({line.source.data() + location.column,
                                        location.parent ? indexOf(*location.parent) + 1 : 0});
    if (isNew)
      entry->second = builder_.addLocation(std::move(location));
    return entry->second;
  }

  [[noreturn]] void stop(LimitField field, llvm::StringRef what, const SourceLine &line,
                         const ExpansionFrame &frame) {
    builder_.report(
        limitExceeded(limits_, field, what).at(locate(line, trimSpace(line.code), frame)));
    throw ExpansionStopped{};
  }

  void spend(uint64_t lines, const SourceLine &line, const ExpansionFrame &frame) {
    spent_ += lines;
    if (spent_ > limits_.expansion)
      stop(&ResourceLimits::expansion, "the program", line, frame);
  }

  /// What a repeated line counts as: a long one takes the memory and time of several.
  static uint64_t weightOf(const SourceLine &line) {
    return 1 + (line.code.size() + line.splices.size() * 16) / 128 + line.code.count(',') / 4 +
           std::min(line.source.size(), longestKeptLine) / 256;
  }

  llvm::ArrayRef<SourceLine> addFile(std::string text, llvm::StringRef path,
                                     const ExpansionFrame &frame) {
    llvm::StringRef rest = saver_.save(text);
    const FileId file = builder_.addFile(path.str(), std::move(text));
    std::vector<SourceLine> &lines = files_[path];
    for (uint32_t number = 0; std::optional<SourceLine> line = takeLine(rest, number, saver_);) {
      line->file = file;
      lines.push_back(*line);
      if (lines.size() > limits_.expansion)
        stop(&ResourceLimits::expansion, "the program", *line, frame);
    }
    constants_.announce(lines);
    return lines;
  }

  SourceLine withArguments(const SourceLine &line, const ExpansionFrame &frame) {
    if (!frame.bindings || !line.code.contains('\\'))
      return line;
    llvm::StringRef code = withoutLabels(line.code);
    const llvm::StringRef head = takeHead(code);
    const bool takesText =
        line.directive == Directive::Assert || line.directive == Directive::Error ||
        line.directive == Directive::Include || head.equals_insensitive("print") ||
        head.equals_insensitive("assert") || definitions_.macros.contains(head);
    const uint64_t room = (limits_.expansion - spent_ + 1) * 128;
    if (std::optional<SourceLine> result = substitute(line, *frame.bindings, takesText,
                                                      std::min(room, limits_.sourceBytes), saver_))
      return *result;
    stop(room < limits_.sourceBytes ? &ResourceLimits::expansion : &ResourceLimits::sourceBytes,
         "the expansion of this line", line, frame);
  }

  void expand(llvm::ArrayRef<SourceLine> lines, const ExpansionFrame &frame) {
    PendingLines pending{lines};
    while (!pending.rest.empty() && !exiting_) {
      const SourceLine &raw = pending.rest.front();
      pending.rest = pending.rest.drop_front();
      const bool isSkipped = !pending.conditions.active() && !countsWhenSkipped(raw);
      const SourceLine line = isSkipped ? raw : withArguments(raw, frame);
      spend(frame.isExpanded() ? weightOf(line) : 1, line, frame);
      if (isSkipped)
        continue;
      try {
        carryOut(line, raw, pending, frame);
      } catch (const SyntaxError &error) {
        reportInLine(builder_, error, line, frame.context);
        // Without the file's macros and declarations, every use of them would be another error.
        if (builder_.hasTooManyErrors() || line.directive == Directive::Include)
          throw ExpansionStopped{};
      }
    }
    if (pending.conditions.depth() > 0 && !exiting_) {
      const SourceLine &opening = pending.conditions.opening();
      builder_.error(locate(opening, trimSpace(opening.code), frame), "this .if has no .endif");
    }
  }

  void carryOut(const SourceLine &line, const SourceLine &raw, PendingLines &pending,
                const ExpansionFrame &frame) {
    llvm::StringRef operands = line.code;
    for (llvm::StringRef label; !(label = takeLabel(operands)).empty();) {
      spend(1, line, frame);
      if (pending.conditions.active())
        addStatement({line, label, {}, Directive::Label}, label, frame);
    }
    const llvm::StringRef whole = operands;
    const llvm::StringRef head = takeHead(operands);
    const Statement statement{line, head, operands, line.directive};
    names_.position = result_.statements.nextId();
    if (opensCondition(line.directive) && pending.conditions.depth() == limits_.nesting)
      stop(&ResourceLimits::nesting, "the nesting of .if", raw, frame);
    if (isConditional(line.directive))
      return pending.conditions.branch(statement, raw, names_);
    if (misspellsBranch(head))
      throw SyntaxError{
          head, formatText("unknown directive {}; a branch starts with '.elseif' or '.else'",
                           quoteSource(head))};
    switch (line.directive) {
    case Directive::Macro:
      return defineMacro(statement, pending, frame);
    case Directive::Rept:
    case Directive::Irp:
      return repeat(statement, takeBlock(statement, pending, frame), frame);
    case Directive::Exitm:
      exiting_ = frame.bindings && frame.bindings->serial;
      if (!exiting_)
        throw SyntaxError{head, ".exitm stands outside any macro"};
      return;
    case Directive::Endm:
    case Directive::Endr:
      throw SyntaxError{head, formatText("{} has no {} before it", nameOf(line.directive),
                                         line.directive == Directive::Endm ? ".macro" : ".rept")};
    case Directive::Include:
      return include(statement, whole, frame);
    case Directive::Equ:
    case Directive::Param:
    case Directive::Set:
      return constants_.define(line.directive, operands);
    case Directive::Error:
      throw SyntaxError{whole,
                        operands.size() <= 2
                            ? ".error was reached"
                            : Cursor(operands).expect(Token::Kind::String, "a text").content()};
    default:
      if (const auto macro = definitions_.macros.find(head); macro != definitions_.macros.end())
        useMacro(*macro->second, statement, whole, frame);
      else if (!whole.empty())
        addStatement(statement, whole, frame);
    }
  }

  void addStatement(Statement statement, llvm::StringRef whole, const ExpansionFrame &frame) {
    statement.scope = frame.scope;
    statement.location = locate(statement.line, whole, frame);
    result_.statements.add(statement);
  }

  /// Takes the lines of a `.macro` or `.rept`, and its end, off `pending`.
  llvm::ArrayRef<SourceLine> takeBlock(const Statement &opening, PendingLines &pending,
                                       const ExpansionFrame &frame) {
    using enum Directive;
    const Directive end = opening.directive == Macro ? Endm : Endr;
    const llvm::ArrayRef<SourceLine> lines = std::exchange(pending.rest, {});
    size_t depth = 1;
    for (size_t index = 0; index < lines.size(); ++index) {
      const Directive directive = lines[index].directive;
      if (end == Endm ? directive == Macro : directive == Rept || directive == Irp)
        ++depth;
      if (directive != end || --depth > 0)
        continue;
      spend(index / 16, opening.line, frame);
      pending.rest = lines.drop_front(index + 1);
      if (llvm::StringRef code = lines[index].code; !takeLabel(code).empty())
        reportInLine(builder_, {lines[index].code, "a label here needs a line of its own"},
                     lines[index], frame.context);
      return lines.take_front(index);
    }
    builder_.error(locate(opening.line, opening.head, frame),
                   formatText("this {} has no {}", nameOf(opening.directive), nameOf(end)));
    throw ExpansionStopped{};
  }

  void defineMacro(const Statement &statement, PendingLines &pending, const ExpansionFrame &frame) {
    const llvm::ArrayRef<SourceLine> body = takeBlock(statement, pending, frame);
    Macro macro = parseMacroHeader(statement.operands);
    for (const SourceLine &line : body) {
      macro.body.push_back(withArguments(line, frame));
      spend(frame.isExpanded() ? weightOf(macro.body.back()) : 0, line, frame);
    }
    const llvm::StringRef name = macro.name;
    if (!definitions_.macros.try_emplace(name, std::make_shared<Macro>(std::move(macro))).second)
      throw SyntaxError{name, formatText("macro {} is already defined", quoteSource(name))};
  }

  ExpansionFrame nestedIn(const ExpansionFrame &frame, const SourceLine &line,
                          llvm::StringRef what) {
    if (frame.nesting == limits_.nesting)
      stop(&ResourceLimits::nesting, what, line, frame);
    ExpansionFrame inner = frame;
    ++inner.nesting;
    inner.scope = result_.enclosingScopes.add(frame.scope);
    return inner;
  }

  void useMacro(const Macro &macro, const Statement &statement, llvm::StringRef whole,
                const ExpansionFrame &frame) {
    spend(macro.parameters.size() / 8 + macro.name.size() / 64 * macro.body.size(), statement.line,
          frame);
    const MacroBindings bindings{
        bindArguments(macro, statement.operands, statement.line, frame.scope),
        definitions_.macroUses++};
    ExpansionFrame inner =
        nestedIn(frame, statement.line, formatText("the recursion of macro '{}'", macro.name));
    inner.context = {.parent = locate(statement.line, whole, frame), .macro = macro.name.str()};
    inner.bindings = &bindings;
    expand(macro.body, inner);
    exiting_ = false;
  }

  void repeat(const Statement &statement, llvm::ArrayRef<SourceLine> body,
              const ExpansionFrame &frame) {
    MacroBindings bindings = frame.bindings ? *frame.bindings : MacroBindings();
    std::vector<llvm::StringRef> values;
    uint64_t rounds = 0;
    if (statement.directive == Directive::Irp) {
      values = splitArguments(statement.operands);
      const Token name = Cursor(values.empty() ? statement.operands : values[0])
                             .expect(Token::Kind::Name, "the name of a parameter");
      bindings.arguments.insert(bindings.arguments.begin(), {name.text, {}, frame.scope});
      rounds = values.size() - 1;
    } else {
      ExpressionParser parser(statement.operands, names_);
      const int64_t count = parser.parseInteger();
      parser.expectEnd();
      if (count < 0)
        throw SyntaxError{statement.operands,
                          formatText("the count of .rept is negative: {}", count)};
      rounds = static_cast<uint64_t>(count);
    }
    if (rounds > limits_.expansion)
      spend(rounds, statement.line, frame);
    for (uint64_t round = 0; round < rounds && !exiting_; ++round) {
      spend(body.empty() ? 1 : 0, statement.line, frame);
      ExpansionFrame inner = nestedIn(frame, statement.line, "the nesting of .rept");
      inner.repeats = true;
      if (!values.empty()) {
        bindings.arguments[0].text = values[round + 1];
        inner.bindings = &bindings;
      }
      expand(body, inner);
    }
  }

  void include(const Statement &statement, llvm::StringRef whole, const ExpansionFrame &frame) {
    if (frame.includeDepth == limits_.includeDepth)
      stop(&ResourceLimits::includeDepth, "the recursion of .include", statement.line, frame);
    spend(8, statement.line, frame); // Looking for a file is slow.
    const IncludeFile file =
        findInclude(statement.operands, builder_.module().sources.files[statement.line.file].path,
                    builder_.options());
    if (!definitions_.libraries.insert(file.path).second && file.isLibrary)
      return;
    ExpansionFrame inner = frame;
    inner.context = {.parent = locate(statement.line, whole, frame)};
    inner.bindings = nullptr;
    ++inner.includeDepth;
    if (const auto known = files_.find(file.path); known != files_.end())
      return expand(known->second, inner);
    sourceBytes_ += file.bytes;
    if (sourceBytes_ > limits_.sourceBytes)
      stop(&ResourceLimits::sourceBytes, "the program", statement.line, frame);
    expand(addFile(readInclude(statement.operands, file), file.path, inner), inner);
  }

  ModuleBuilder &builder_;
  Names &names_;
  Definitions &definitions_;
  const ResourceLimits &limits_;
  ConstantDefiner constants_;
  llvm::StringSaver saver_;
  Expansion result_;
  llvm::StringMap<std::vector<SourceLine>> files_;
  llvm::DenseMap<std::pair<const char *, size_t>, LocationId> repeatedLocations_;
  uint64_t sourceBytes_ = 0;
  uint64_t spent_ = 0;
  bool exiting_ = false; ///< From an `.exitm` to the end of its macro.
};

} // namespace

Expansion preprocess(std::string text, llvm::StringRef path, ModuleBuilder &builder, Names &names,
                     Definitions &definitions) {
  return Preprocessor(builder, names, definitions).run(std::move(text), path);
}

void reportSyntaxError(ModuleBuilder &builder, const SyntaxError &error,
                       const Statement &statement) {
  reportInLine(builder, error, statement.line,
               builder.module().sources.locations[statement.location]);
}

} // namespace ptovm
