#include "tools/cli/command.h"

namespace ptovm {

llvm::ArrayRef<CommandInfo> allCommands() {
  static constexpr CommandInfo commands[] = {
      {"run", "Run a program under one schedule and check its synchronisation", makeRunCommand},
      {"profile", "Run a program, estimate its time on a card, and name the bottleneck",
       makeProfileCommand},
      {"explore", "List how a program can end, over every schedule or many", makeExploreCommand},
      {"fix", "Insert the synchronisation that a program lacks", makeFixCommand},
      {"trim", "Remove the synchronisation that a program does not need", makeTrimCommand},
      {"repl", "Step a program forwards and backwards, and see the hidden state", makeReplCommand},
      {"info", "List a program's entries, their parameters and their scratchpads", makeInfoCommand},
      {"test", "Run golden tests", makeTestCommand},
      {"cc", "Build a host program whose kernels run on ptovm", makeCcCommand},
      {"asm", "Write a program as bytecode", makeAsmCommand},
      {"disasm", "Print assembly that assembles to the same program", makeDisasmCommand},
      {"isa", "Show the instruction reference", makeIsaCommand},
      {"generate", "Write the man page, bash completion, editor grammar or reference",
       makeGenerateCommand},
  };
  return commands;
}

void addProgramOptions(OptionList &options, ProgramRequest &program) {
  options
      .text("PROGRAM", "FILE", "C++, assembly, PTO IR or bytecode; - is standard input",
            program.path)
      .required();
  addAssemblyOptions(options, program.assembly);
}

void addProgramOptions(OptionList &options, ProgramRequest &program, RunRequest &run,
                       RunScope scope) {
  options.recording(run.words, [&] { addProgramOptions(options, program); });
  addRunOptions(options, run, scope);
}

OptionList optionsOf(Command &command, Console &console) {
  OptionList options;
  command.declare(options);
  options.toggle("--json", "Print one JSON value on standard output, and nothing else there",
                 console.json);
  options.toggle("-q,--quiet", "Print no summary and no progress line", console.quiet);
  return options;
}

} // namespace ptovm
