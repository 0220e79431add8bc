// Chooses the command, runs it and reports what kept it from starting.
#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/report/text_report.h"
#include "tools/support/option_parser.h"
#include "tools/support/shell_words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace ptovm {
namespace {

void printOverview(llvm::raw_ostream &out) {
  out << PTOVM_DESCRIPTION "\n\nUsage: ptovm COMMAND [OPTIONS]\n\nCommands:\n";
  for (const CommandInfo &info : allCommands())
    out << "  " << llvm::left_justify(info.name, 9) << info.summary << '\n';
  out << "\n'ptovm COMMAND --help' lists a command's options; 'ptovm --version' the version.\n";
}

const CommandInfo &commandNamed(llvm::StringRef name) {
  std::vector<llvm::StringRef> names;
  for (const CommandInfo &info : allCommands()) {
    if (info.name == name)
      return info;
    names.push_back(info.name);
  }
  const bool isProgram = name.ends_with(".pto") || name.ends_with(".ptob");
  throw Fault(Code::Input,
              name.starts_with("-") ? formatText("expected a command before '{}'", name)
                                    : formatText("unknown command '{}'", name),
              isProgram ? "to run it: " + joinForShell({"ptovm", "run", name.str()})
                        : "the commands are " + llvm::join(names, ", "));
}

bool asksForHelp(llvm::StringRef word) {
  return word == "--help" || word == "-h" || word == "help";
}

Verdict dispatchCommand(llvm::ArrayRef<std::string> arguments, Console &console) {
  if (arguments.empty()) {
    printOverview(console.err);
    return Verdict::Invalid;
  }
  const std::string &first = arguments.front();
  if (first == "--version") {
    console.out << "ptovm " PTOVM_VERSION "\n";
    return Verdict::Ok;
  }
  if (asksForHelp(first)) {
    if (arguments.size() > 1 && !asksForHelp(arguments[1]))
      return dispatchCommand({arguments[1], "--help"}, console);
    printOverview(console.out);
    return Verdict::Ok;
  }

  const CommandInfo &info = commandNamed(first);
  const std::unique_ptr<Command> command = info.make();
  if (const std::optional<std::string> help = parseOptions(
          optionsOf(*command, console), command->takeForeignWords(arguments.drop_front()),
          info.name, info.summary)) {
    console.out << *help;
    return Verdict::Ok;
  }
  return command->execute(console);
}

} // namespace

Verdict runCommandLine(llvm::ArrayRef<std::string> arguments, Console &console) {
  // Known before parsing, since a usage error is reported as JSON too.
  console.json = llvm::is_contained(arguments, "--json");
  try {
    return dispatchCommand(arguments, console);
  } catch (const std::exception &) {
    return reportFailure(console, std::current_exception());
  }
}

} // namespace ptovm
