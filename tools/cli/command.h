// The subcommands of `ptovm`. To add one, write a file here and name it in `allCommands`.
#pragma once

#include "isa/diag/refusal.h"
#include "tools/report/console.h"
#include "tools/session/program_request.h"
#include "tools/session/run_request.h"

#include <memory>

namespace ptovm {

class Command {
public:
  virtual ~Command() = default;
  /// `--json`, `--quiet` and `--help` are added for every command.
  virtual void declare(OptionList &options) = 0;
  /// Takes the arguments that are meant for another program, and returns those to parse.
  virtual std::vector<std::string> takeForeignWords(llvm::ArrayRef<std::string> words) {
    return words;
  }
  /// Runs once the options are parsed. If the work cannot start, it throws a `Refusal` or a `Fault`
  /// before it has written to `console.out`; the caller reports that, as JSON if need be.
  virtual Verdict execute(Console &console) = 0;
};

struct CommandInfo {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  std::unique_ptr<Command> (*make)();
};

llvm::ArrayRef<CommandInfo> allCommands();

/// The command's own options, then those that all commands have.
OptionList optionsOf(Command &command, Console &console);

/// `PROGRAM`, which is required, and the options of assembling it.
void addProgramOptions(OptionList &options, ProgramRequest &program);
/// The same, and those of running it.
void addProgramOptions(OptionList &options, ProgramRequest &program, RunRequest &run,
                       RunScope scope);

/// The whole of `ptovm`, given the arguments after its name. The result is the exit status.
Verdict runCommandLine(llvm::ArrayRef<std::string> arguments, Console &console);

std::unique_ptr<Command> makeRunCommand();
std::unique_ptr<Command> makeProfileCommand();
std::unique_ptr<Command> makeExploreCommand();
std::unique_ptr<Command> makeFixCommand();
std::unique_ptr<Command> makeTrimCommand();
std::unique_ptr<Command> makeReplCommand();
std::unique_ptr<Command> makeInfoCommand();
std::unique_ptr<Command> makeTestCommand();
std::unique_ptr<Command> makeCcCommand();
std::unique_ptr<Command> makeAsmCommand();
std::unique_ptr<Command> makeDisasmCommand();
std::unique_ptr<Command> makeIsaCommand();
std::unique_ptr<Command> makeGenerateCommand();

} // namespace ptovm
