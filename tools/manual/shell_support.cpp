#include "tools/manual/shell_support.h"

#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"
#include "isa/table/opcode.h"

#include <llvm/ADT/StringExtras.h>

namespace ptovm {
namespace {

std::string escapeRoff(llvm::StringRef text) {
  std::string escaped = text.starts_with(".") ? "\\&" : "";
  for (const char c : text) {
    if (c == '\\')
      escaped += "\\e";
    else if (c == '-')
      escaped += "\\-";
    else if (c == '\'')
      escaped += "\\(aq";
    else
      escaped += c;
  }
  return escaped;
}

void writeManItem(llvm::raw_ostream &out, llvm::StringRef term, llvm::StringRef value,
                  llvm::StringRef text) {
  out << formatText(".TP\n\\fB{}\\fR", escapeRoff(term));
  if (!value.empty())
    out << formatText(" \\fI{}\\fR", escapeRoff(value));
  out << '\n' << escapeRoff(text) << '\n';
}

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
    names += " " + llvm::join(llvm::split(option.names, ','), " ");
    if (!option.valueName.empty())
      out << formatText("        {}) words='{}' ;;\n",
                        llvm::join(llvm::split(option.names, ','), " | "), values);
  }
  out << formatText("        *) if [[ $word == -* ]]; then words='{}'; else words='{}'; fi ;;\n"
                    "      esac\n      ;;\n",
                    names, positional);
}

} // namespace

void writeManPage(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands) {
  out << R"(.TH PTOVM 1 "" ptovm "User Commands"
.SH NAME
ptovm \- run PTO/Ascend\-like programs and find their synchronisation bugs
.SH SYNOPSIS
.B ptovm
.I COMMAND
.RI [ OPTIONS ]
.br
.B ptovm
.BR \-\-help " | " \-\-version
.SH DESCRIPTION
ptovm assembles a program and runs it on a simulated machine with many cores, incoherent data
caches, posted writes and independent pipes.
Its checker reports accesses that nothing orders, and the instruction that would order them.
A program is assembly, PTO IR or bytecode, told apart by content.
.SH COMMANDS
)";
  for (const CommandSynopsis &command : commands) {
    out << formatText(".SS \"ptovm {}\"\n{}.\n", command.name, escapeRoff(command.summary));
    for (const Option &option : command.options)
      writeManItem(out, llvm::join(llvm::split(option.names, ','), ", "),
                   option.isPositional() ? "" : option.valueName, option.help + ".");
  }
  out << ".SH FINDINGS\n";
  for (const CodeInfo &info : allCodes())
    writeManItem(out, info.name, "", info.summary);
  out << ".SH \"EXIT STATUS\"\n";
  writeManItem(out, "0", "", "Clean, or warnings only.");
  writeManItem(out, "1", "", "The program ran and has an error, or a test failed.");
  writeManItem(out, "2", "", "The work could not start: usage, assembly or input.");
  writeManItem(out, "3", "", "A limit cut the work short, and no error was found.");
  out << ".SH ENVIRONMENT\n";
  writeManItem(out, "NO_COLOR", "", "If it is set and not empty, a terminal gets no colour.");
  out << ".SH \"SEE ALSO\"\nThe manual in \\fIshare/doc/ptovm\\fR, under the prefix of the "
         "installation.\n";
}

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
