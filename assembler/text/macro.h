// Macros in the manner of the GNU assembler: arguments are text, put in place of each `\name`.
#pragma once

#include "assembler/text/source_line.h"

namespace ptovm {

struct MacroParameter {
  llvm::StringRef name;
  llvm::StringRef fallback;
  bool required = false;
  bool takesRest = false;
};

struct Macro {
  llvm::StringRef name;
  std::vector<MacroParameter> parameters;
  std::vector<SourceLine> body;
};

struct MacroArgument {
  llvm::StringRef name;
  llvm::StringRef text;
  ScopeId scope{};
  bool missing = false;
};

struct MacroBindings {
  std::vector<MacroArgument> arguments;
  std::optional<uint64_t> serial; ///< `\@`, inside a macro.
};

/// Splits at the commas that are outside brackets and strings. Empty text has no pieces.
std::vector<llvm::StringRef> splitArguments(llvm::StringRef text);

/// `name a, b=1, c:req, d:vararg`.
Macro parseMacroHeader(llvm::StringRef text);

/// `text` follows the macro's name on `line`, which lies in `scope`.
std::vector<MacroArgument> bindArguments(const Macro &macro, llvm::StringRef text,
                                         const SourceLine &line, ScopeId scope);

/// Empty if the line would grow beyond `mostBytes`. An argument in quotes loses them, unless
/// `keepQuotes` is set and it is put outside a string.
std::optional<SourceLine> substitute(const SourceLine &line, const MacroBindings &bindings,
                                     bool keepQuotes, uint64_t mostBytes, llvm::StringSaver &saver);

} // namespace ptovm
