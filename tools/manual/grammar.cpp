#include "tools/manual/grammar.h"

#include "isa/module/instruction.h"
#include "isa/support/format.h"
#include "isa/support/json.h"
#include "isa/support/text.h"

namespace ptovm {
namespace {

std::string anyOfWords(llvm::StringRef words) {
  return formatText("(?:{})", replaceEvery(words, " ", "|"));
}

/// A mnemonic at the start of a statement, with its prefixes and suffixes.
std::string mnemonicPattern() {
  std::string words;
  for (const OpcodeInfo &info : allOpcodes()) {
    if (!words.empty())
      words += ' ';
    for (const char c : info.mnemonic)
      words += c == '.' || c == '_' ? "[._]" : std::string(1, c);
  }
  return formatText(R"((?i)(?:^|(?<=:))\s*(?:pto[._])?(?:comm[._])?{}(?:[._]\w+)*(?![\w:\]]))",
                    anyOfWords(words));
}

} // namespace

void writeTextMateGrammar(llvm::raw_ostream &out) {
  const std::pair<const char *, std::string> rules[] = {
      {"comment.line.pto", "(?:;|//).*$"},
      {"string.quoted.double.pto", R"("(?:[^"\\]|\\.)*")"},
      {"entity.name.label.pto", R"(^\s*[A-Za-z_.][\w.]*(?=:))"},
      {"keyword.control.directive.pto", R"((?<![\w\]])\.[A-Za-z]\w*)"},
      {"support.function.mnemonic.pto", mnemonicPattern()},
      {"variable.language.pto", formatText(R"(%{}\b)", anyOfWords(specialRegisterWords))},
      {"variable.other.pto", R"(%[A-Za-z_]\w*)"},
      {"variable.parameter.pto", R"(\\\w+|\b[A-Za-z_]\w*(?==[^=]))"},
      {"storage.type.pto", formatText(R"((?i)\b{}\b)", anyOfWords(elementTypeWords))},
      {"support.constant.pto", formatText(R"(\b(?:{}|{}|{})\b)", anyOfWords(pipeWords),
                                          anyOfWords(spaceWords), anyOfWords(coreKindWords))},
      {"constant.numeric.pto",
       R"(\b(?:0[xX][0-9A-Fa-f]+|0[bB][01]+|\d+\.?\d*(?:[eE][-+]?\d+)?)\b)"},
  };
  Json grammar{{"name", "PTO assembly"}, {"scopeName", "source.pto"}, {"fileTypes", {"pto"}}};
  for (const auto &[name, pattern] : rules)
    grammar["patterns"].push_back({{"name", name}, {"match", pattern}});
  out << grammar.dump(2) << '\n';
}

} // namespace ptovm
