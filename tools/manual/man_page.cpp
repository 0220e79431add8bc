#include "isa/diag/diagnostic.h"
#include "isa/support/format.h"
#include "isa/support/text.h"
#include "tools/manual/shell_support.h"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <tuple>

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

void writeManOption(llvm::raw_ostream &out, const Option &option) {
  writeManItem(out, replaceEvery(option.names, ",", ", "),
               option.isPositional() ? "" : option.valueName, option.help + ".");
}

using CommandNames = std::vector<llvm::StringRef>;

/// The commands in which the option has the same name and meaning.
CommandNames commandsWith(const Option &option, llvm::ArrayRef<CommandSynopsis> commands) {
  auto wording = [](const Option &of) { return std::tie(of.names, of.valueName, of.help); };
  CommandNames names;
  for (const CommandSynopsis &command : commands)
    if (llvm::any_of(command.options,
                     [&](const Option &own) { return wording(own) == wording(option); }))
      names.push_back(command.name);
  return names;
}

void writeManCommands(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands) {
  for (const CommandSynopsis &command : commands) {
    out << ".SS \"ptovm " << command.name;
    for (const Option &option : command.options)
      if (option.isPositional())
        out << formatText(option.isRequired ? " {}{}" : " [{}{}]", option.names,
                          option.isRepeatable ? "..." : "");
    out << formatText("\"\n{}.\n", escapeRoff(command.summary));
    for (const Option &option : command.options)
      if (commandsWith(option, commands).size() == 1)
        writeManOption(out, option);
  }
}

/// Each option of several commands once, under the list of those commands; the longest lists first.
void writeManSharedOptions(llvm::raw_ostream &out, llvm::ArrayRef<CommandSynopsis> commands) {
  const auto longerFirst = [](const CommandNames &a, const CommandNames &b) {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  };
  std::map<CommandNames, std::vector<const Option *>, decltype(longerFirst)> groups;
  for (const CommandSynopsis &command : commands) {
    for (const Option &option : command.options) {
      const CommandNames names = commandsWith(option, commands);
      if (names.size() > 1 && names.front() == command.name)
        groups[names].push_back(&option);
    }
  }
  for (const auto &[names, options] : groups) {
    out << formatText(".SS \"For {}\"\n",
                      names.size() == commands.size() ? "every command" : llvm::join(names, ", "));
    for (const Option *option : options)
      writeManOption(out, *option);
  }
}

void writeManExample(llvm::raw_ostream &out, llvm::StringRef purpose, llvm::StringRef command) {
  out << formatText(".PP\n{}:\n.IP\n.EX\n{}\n.EE\n", escapeRoff(purpose), escapeRoff(command));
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
.SH EXAMPLES
The folder \fIprograms\fR is in \fIshare/ptovm\fR, under the prefix of the installation.
)";
  writeManExample(out, "Run a kernel, and show a part of its result",
                  "ptovm run programs/first/add.pto --show 'z[0, 0:4]'");
  writeManExample(out, "Print the flags that it lacks when its own are left out, as a diff",
                  "ptovm fix programs/first/add.pto -D SYNC=0");
  writeManExample(out, "List every value that a word can end with",
                  "ptovm explore programs/tutorial/lost_write.pto --show 'x[0]'");
  writeManExample(out, "Look up an instruction by its name in Ascend C",
                  "ptovm isa DataSyncBarrier");
  out << ".SH COMMANDS\n";
  writeManCommands(out, commands);
  out << ".SH \"SHARED OPTIONS\"\n";
  writeManSharedOptions(out, commands);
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
  writeManItem(out, "PTOVM_OPTIONS", "",
               "Options of run, for the launches of a program that cc has built.");
  out << ".SH \"SEE ALSO\"\nThe manual in \\fIshare/doc/ptovm\\fR, under the prefix of the "
         "installation.\n";
}

} // namespace ptovm
