#include "interp/state/fault.h"
#include "tools/cli/prepared_run.h"
#include "tools/cli/run_recording.h"
#include "tools/repl/input.h"

namespace ptovm {
namespace {

class ReplSubcommand final : public Command {
public:
  void declare(OptionList &options) override {
    flags_.declare(options, ProgramFlags::Presence::Optional);
    flags_.declareSingleRun(options);
    recording_.declare(options);
  }

  Verdict execute(Console &console) override {
    if (flags_.program.path == "-")
      throw Fault(Code::Input, "the REPL reads its commands from standard input",
                  "give the program as a file");
    const bool hasProgram = !flags_.program.path.empty();
    const PreparedRun prepared(flags_, console,
                               hasProgram ? flags_.program.load(console)
                                          : flags_.program.load(console, ""));
    recording_.checkFiles(prepared.guard());

    std::string transcript;
    llvm::raw_string_ostream transcriptStream(transcript);
    llvm::raw_ostream &out = console.json ? transcriptStream : console.out;
    Repl repl({hasProgram ? prepared.program() : nullptr, flags_.program.assemblyOptions(console),
               prepared.options(), flags_.hasSchedule, console.input ? nullptr : &interruptFlag()},
              out, [&](const Machine &machine, Diagnostics &findings) {
                for (const ShownValues &shown : prepared.readShows(machine)) {
                  printShown(out, shown);
                  out << '\n';
                }
                findings = prepared.compare(machine);
              });
    if (!console.json && !prepared.options().assemblyWarnings.empty())
      printFindings(console, repl.findings(), repl.module().sources);
    if (console.input)
      readScript(repl, *console.input);
    else
      readStandardInput(repl);
    conclude(console, prepared, repl, transcript);
    return Verdict::Ok;
  }

private:
  /// The files and the statistics are those of the history with which the user left.
  void conclude(const Console &console, const PreparedRun &prepared, Repl &repl,
                const std::string &transcript) {
    const RunPoint &now = repl.debugger().now();
    OutputBatch files(console);
    if (const std::optional<Simulation> ended = now.ended())
      prepared.saveOutputs(files, ended->machine());
    else if (!flags_.outputs.empty())
      console.err << "note: the program had not ended, so no --out file was written\n";

    if (recording_.observer())
      repl.debugger().history().replay(recording_);
    recording_.follow(now.simulation());
    const Diagnostics findings = repl.findings();
    recording_.saveFiles(console, files, now.machine(), findings);
    files.commit();
    if (!console.json)
      return recording_.printStatistics(console, now.machine());
    writeJsonReport(console, Verdict::Ok, findings, repl.module().sources,
                    [&](llvm::json::OStream &json) {
                      json.attribute("instructions", now.machine().instructionCount());
                      writeJsonMemory(json, prepared.readShows(now.machine()));
                      json.attribute("output", jsonText(transcript));
                      recording_.writeJsonStatistics(json, now.machine());
                    });
  }

  RunFlags flags_;
  RunRecording recording_;
};

} // namespace

std::unique_ptr<Command> makeReplCommand() { return std::make_unique<ReplSubcommand>(); }

} // namespace ptovm
