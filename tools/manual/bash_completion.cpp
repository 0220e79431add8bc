#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"
#include "isa/support/text.h"
#include "isa/table/opcode.h"
#include "tools/manual/shell_support.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

/// The values that an option can take, with a space between them; empty if they cannot be listed.
std::string completionWords(llvm::StringRef valueName) {
  std::vector<llvm::StringRef> words;
  if (valueName == "PROFILE")
    for (const Profile &profile : allProfiles())
      words.push_back(profile.name);
  else if (valueName == "CODE")
    for (const CodeInfo &info : allCodes())
      words.push_back(info.name);
  else if (valueName == "MNEMONIC")
    for (const OpcodeInfo &info : allOpcodes())
      words.push_back(info.mnemonic);
  else if (valueName.contains('|'))
    llvm::append_range(words, llvm::split(valueName, '|'));
  return llvm::join(words, " ");
}

void writeCommandCompletion(llvm::raw_ostream &out, const CommandSynopsis &command) {
  std::string names = "--help";
  std::string positional;
  out << formatText("    {})\n      case $previous in\n", command.name);
  for (const Option &option : command.options) {
    const std::string values = completionWords(option.valueName);
    if (option.isPositional()) {
      positional = values;
      continue;
    }
    names += " " + replaceEvery(option.names, ",", " ");
    if (!option.valueName.empty())
      out << formatText("        {}) words='{}' ;;\n", replaceEvery(option.names, ",", " | "),
                        values);
  }
  out << formatText("        *) if [[ $word == -* ]]; then words='{}'; else words='{}'; fi ;;\n"
                    "      esac\n      ;;\n",
                    names, positional);
}

} // namespace

void writeBashCompletion(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands) {
  out << R"(# shellcheck shell=bash
# Bash completion for ptovm. Where it offers nothing, bash offers file names.
_ptovm() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=''
  case ${COMP_WORDS[1]} in
)";
  std::string names = "--help --version";
  for (const CommandSynopsis &command : commands) {
    writeCommandCompletion(out, command);
    names += " " + command.name.str();
  }
  out << "  esac\n  if ((COMP_CWORD == 1)); then words='" << names << R"('; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _ptovm ptovm
)";
}

} // namespace ptovm
