#include "tools/api/wording.h"

#include <llvm/Support/Regex.h>

namespace ptovm {
namespace {

struct Rewording {
  llvm::StringLiteral pattern;
  llvm::StringLiteral replacement;
};

/// Tried in order. No replacement may match a pattern.
constexpr Rewording rewordings[] = {
    {"\n(complete this command|for example): ptovm run[^\n]*", ""},
    {"no --arg gives", "RunSettings::arguments lacks"},
    {"--out NAME=FILE saves", "Result::tensor reads"},
    {"--limit ([-a-z]+)=[A-Z]+", R"(AssemblySettings::limits["\1"])"},
    {"(^| )--arg ([^ ]+):", R"(\1RunSettings::arguments["\2"]:)"},
    {"(^| )--(arch|ranks|blocks)($| )", R"(\1AssemblySettings::\2\3)"},
    {" --arg ", " RunSettings::arguments "},
    {" --in( [^ ]+=FILE|( ))", R"( RunSettings::setInput\2)"},
    {"(^| )--entry", R"(\1RunSettings::entry)"},
    {" --max-steps", " RunSettings::maxSteps"},
    {"(^| )-D (NAME=VALUE )?", R"(\1AssemblySettings::defines )"},
    {"^-I FOLDER", "AssemblySettings::includeFolders"},
};

void reword(std::string &text) {
  if (!llvm::StringRef(text).contains('-'))
    return;
  for (const Rewording &rewording : rewordings)
    for (const llvm::Regex pattern(rewording.pattern); pattern.match(text);)
      text = pattern.sub(rewording.replacement, text);
}

} // namespace

Diagnostics wordedForApi(Diagnostics diagnostics) {
  for (Diagnostic &diagnostic : diagnostics) {
    // The other codes name no option, and an `assert` has the program's own words.
    if (diagnostic.code != Code::Assembly && diagnostic.code != Code::Input &&
        diagnostic.code != Code::Limit)
      continue;
    reword(diagnostic.message);
    reword(diagnostic.help);
  }
  return diagnostics;
}

} // namespace ptovm
