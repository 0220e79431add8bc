#include "assembler/text/macro.h"

#include "assembler/text/lexer.h"
#include "isa/support/format.h"
#include "isa/support/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace ptovm {
namespace {

constexpr size_t maxMacroParameters = 256;

/// Takes one parameter off `text`. Spaces may separate parameters, as commas do.
MacroParameter takeParameter(llvm::StringRef &text) {
  MacroParameter parameter{text.take_while(isIdentifierCharacter)};
  if (parameter.name.empty())
    Cursor(text).failExpecting("the name of a parameter");
  text = trimSpace(text.drop_front(parameter.name.size()));
  parameter.required = text.consume_front_insensitive(":req");
  parameter.takesRest = text.consume_front_insensitive(":vararg");
  text = trimSpace(text);
  if (text.consume_front("="))
    parameter.fallback = trimSpace(std::exchange(text, {}));
  return parameter;
}

/// The parameter that a `name=value` argument sets, if it is one; then `piece` becomes the value.
const MacroParameter *takeKeyword(const Macro &macro, llvm::StringRef &piece) {
  const llvm::StringRef name = piece.take_while(isIdentifierCharacter);
  llvm::StringRef rest = trimSpace(piece.drop_front(name.size()));
  const auto found = std::ranges::find(macro.parameters, name, &MacroParameter::name);
  if (found == macro.parameters.end() || !rest.consume_front("=") || rest.starts_with("="))
    return nullptr;
  piece = trimSpace(rest);
  return &*found;
}

/// `name a b c` is three arguments if the macro has three parameters and nothing else can be meant.
void splitAtSpaces(const Macro &macro, std::vector<llvm::StringRef> &pieces) {
  if (pieces.size() != 1 || macro.parameters.size() < 2 ||
      pieces[0].find_first_of("\"[({+*/<>&|^?=") != llvm::StringRef::npos)
    return;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(pieces[0], words);
  if (words.size() == macro.parameters.size() && !llvm::is_contained(words, "-") &&
      !llvm::is_contained(words, "%"))
    pieces.assign(words.begin(), words.end());
}

} // namespace

std::vector<llvm::StringRef> splitArguments(llvm::StringRef text) {
  std::vector<llvm::StringRef> pieces;
  size_t start = 0;
  size_t depth = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const char c = text[index];
    if (c == '"' || c == '`' || c == '\'') {
      const size_t bytes = quotedBytes(text.substr(index));
      index += bytes != 0 ? bytes - 1 : c == '\'' ? 0 : text.size();
    } else if (c == '(' || c == '[' || c == '{') {
      ++depth;
    } else if ((c == ')' || c == ']' || c == '}') && depth > 0) {
      --depth;
    } else if (c == ',' && depth == 0) {
      pieces.push_back(trimSpace(text.slice(std::exchange(start, index + 1), index)));
    }
  }
  if (!text.empty())
    pieces.push_back(trimSpace(text.substr(start)));
  return pieces;
}

Macro parseMacroHeader(llvm::StringRef text) {
  if (text.empty() || !isNameCharacter(text[0]) || llvm::isDigit(text[0]))
    Cursor(text).failExpecting("the name of the macro");
  Macro macro{takeHead(text)};
  text.consume_front(",");
  for (llvm::StringRef piece : splitArguments(trimSpace(text))) {
    do {
      const MacroParameter parameter = takeParameter(piece);
      if (std::ranges::count(macro.parameters, parameter.name, &MacroParameter::name) != 0)
        throw SyntaxError{parameter.name, formatText("{} has two parameters named {}", macro.name,
                                                     quoteSource(parameter.name))};
      if (macro.parameters.size() == maxMacroParameters)
        throw SyntaxError{parameter.name,
                          formatText("a macro has at most {} parameters", maxMacroParameters)};
      macro.parameters.push_back(parameter);
    } while (!piece.empty());
  }
  return macro;
}

std::vector<MacroArgument> bindArguments(const Macro &macro, llvm::StringRef text,
                                         const SourceLine &line, ScopeId scope) {
  std::vector<MacroArgument> arguments;
  arguments.reserve(macro.parameters.size());
  for (const MacroParameter &parameter : macro.parameters)
    arguments.push_back({parameter.name, parameter.fallback, scope, parameter.fallback.empty()});
  std::vector<llvm::StringRef> pieces = splitArguments(text);
  splitAtSpaces(macro, pieces);
  size_t position = 0;
  for (llvm::StringRef piece : pieces) {
    const MacroParameter *parameter = takeKeyword(macro, piece);
    if (!parameter && position == macro.parameters.size())
      throw SyntaxError{piece, formatText("too many arguments: macro '{}' takes {}, not {}",
                                          macro.name, macro.parameters.size(), pieces.size())};
    if (!parameter)
      parameter = &macro.parameters[position++];
    if (parameter->takesRest)
      piece = text.substr(static_cast<size_t>(piece.data() - text.data()));
    const Splice *origin = line.spliceAt(piece);
    if (!piece.empty())
      arguments[static_cast<size_t>(parameter - macro.parameters.data())] = {
          parameter->name, piece, origin ? origin->scope : scope};
    if (parameter->takesRest)
      break;
  }
  for (size_t index = 0; index < arguments.size(); ++index)
    if (arguments[index].missing && macro.parameters[index].required)
      throw SyntaxError{trimSpace(line.code), formatText("macro '{}' needs an argument for '{}'",
                                                         macro.name, arguments[index].name)};
  return arguments;
}

std::optional<SourceLine> substitute(const SourceLine &line, const MacroBindings &bindings,
                                     bool keepQuotes, uint64_t mostBytes,
                                     llvm::StringSaver &saver) {
  std::string code;
  llvm::SmallVector<Splice> splices;
  bool inString = false;
  for (llvm::StringRef rest = line.code; !rest.empty();) {
    Splice splice{.begin = code.size(), .sourceBegin = line.code.size() - rest.size()};
    if (!rest.consume_front("\\")) {
      inString ^= rest[0] == '"';
      code += rest[0];
      rest = rest.drop_front();
      continue;
    }
    const llvm::StringRef name = rest.take_while(isIdentifierCharacter);
    const auto argument = std::ranges::find(bindings.arguments, name, &MacroArgument::name);
    if (argument != bindings.arguments.end()) {
      const llvm::StringRef text = argument->text;
      const bool isQuoted = text.starts_with("\"") && quotedBytes(text) == text.size();
      code += isQuoted && (inString || !keepQuotes) ? text.drop_front().drop_back() : text;
      rest = rest.drop_front(name.size());
      splice.scope = argument->scope;
      splice.missing = argument->missing ? name : "";
    } else if (bindings.serial && rest.consume_front("@")) {
      code += std::to_string(*bindings.serial);
    } else if (!rest.consume_front("()")) {
      code.append("\\").append(rest.take_front());
      rest = rest.substr(1);
      continue;
    }
    splice.end = code.size();
    splice.sourceEnd = line.code.size() - rest.size();
    splices.push_back(splice);
    if (code.size() + splices.size() * sizeof(Splice) > mostBytes)
      return std::nullopt;
  }
  SourceLine result = line;
  if (splices.empty())
    return result;
  result.code = saver.save(code);
  result.directive = directiveOf(result.code);
  result.splices = llvm::ArrayRef(splices).copy(saver.getAllocator());
  return result;
}

} // namespace ptovm
