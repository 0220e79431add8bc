// Parses the arguments, runs the command and reports what kept it from starting. No other file
// includes CLI11, which is slow to compile.
#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/cli/report.h"
#include "tools/support/shell_words.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <map>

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

CLI::Option *addToParser(CLI::App &parser, const Option &option) {
  CLI::Option *added = option.valueName.empty()
                           ? parser.add_flag(option.names, option.help)->disable_flag_override()
                           : parser.add_option(option.names, CLI::callback_t(), option.help);
  if (option.isPositional() && option.isRepeatable)
    added->expected(1, -1)->allow_extra_args();
  else if (!option.isPositional() && !option.valueName.empty())
    added->type_name(option.valueName)
        ->option_text(option.valueName + (option.isRepeatable ? " ..." : ""));
  return added->take_all()->required(option.isRequired);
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
  if (!parseOptions(info, optionsOf(*command, console), arguments.drop_front(), console))
    return Verdict::Ok;
  return command->execute(console);
}

} // namespace

bool parseOptions(const CommandInfo &info, const OptionList &options,
                  llvm::ArrayRef<std::string> arguments, Console &console) {
  CLI::App parser(info.summary.str(), formatText("ptovm {}", info.name));
  std::map<const CLI::Option *, const Option *> declared;
  for (const Option &option : options.all())
    declared[addToParser(parser, option)] = &option;

  try {
    parser.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp &) {
    console.out << parser.help();
    return false;
  } catch (const CLI::ParseError &error) {
    const auto [name, complaint] = llvm::StringRef(error.what()).split(": 1 required");
    throw Fault(Code::Input,
                complaint.empty() ? error.what() : formatText("{} needs a value", name),
                formatText("see 'ptovm {} --help'", info.name));
  }

  std::map<const CLI::Option *, size_t> taken;
  for (const CLI::Option *given : parser.parse_order()) {
    const Option &option = *declared.at(given);
    try {
      if (const size_t next = taken[given]++; next < given->results().size())
        option.handle(given->results()[next]);
    } catch (const Fault &fault) {
      throw Fault(fault.code, formatText("{}: {}", option.mainName(), fault.message), fault.help);
    }
  }
  return true;
}

Verdict runCommandLine(llvm::ArrayRef<std::string> arguments, Console &console) {
  // Known before parsing, since a usage error is reported as JSON too.
  console.json = llvm::is_contained(arguments, "--json");
  try {
    return dispatchCommand(arguments, console);
  } catch (const Refusal &refusal) {
    reportOutcome(console, Verdict::Invalid, refusal.diagnostics, refusal.sources);
  } catch (const Fault &fault) {
    reportOutcome(console, Verdict::Invalid,
                  {Diagnostic(Code::Input, fault.message).withHelp(fault.help)}, {});
  } catch (const std::bad_alloc &) {
    reportOutcome(console, Verdict::Limit,
                  {Diagnostic(Code::Limit, "the host is out of memory")
                       .withHelp("'--limit memory=BYTES' stops a run before this happens")},
                  {});
    return Verdict::Limit;
  } catch (const std::system_error &error) { // Such as a thread that cannot be made.
    reportOutcome(console, Verdict::Invalid, {Diagnostic(Code::Input, error.what())}, {});
  }
  return Verdict::Invalid;
}

} // namespace ptovm
