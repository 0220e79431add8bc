#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"
#include "isa/support/text.h"
#include "tools/manual/shell_support.h"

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
      writeManItem(out, replaceEvery(option.names, ",", ", "),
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

} // namespace ptovm
