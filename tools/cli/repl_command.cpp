#include "interp/state/fault.h"
#include "tools/cli/assumption_report.h"
#include "tools/cli/prepared_run.h"
#include "tools/cli/run_recording.h"
#include "tools/repl/input.h"
#include "tools/support/bounded_stream.h"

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
    BoundedStream kept(console.json ? transcriptStream : console.out, outputLimit());
    llvm::raw_ostream &out = console.json || console.keepsOutput ? kept : console.out;
    // Scripts may run side by side in one process, so they cannot share the flag of Ctrl-C.
    std::atomic<bool> scriptInterrupt = false;
    std::atomic<bool> &interrupt = console.input ? scriptInterrupt : interruptFlag();
    Repl repl({hasProgram ? prepared.program() : nullptr, flags_.program.assemblyOptions(console),
               prepared.options(), flags_.hasSchedule, &interrupt},
              out, [&](const Machine &machine, Diagnostics &findings) {
                for (const ShownValues &shown : prepared.readShows(machine)) {
                  printShown(out, shown);
                  out << '\n';
                }
                findings = prepared.compare(machine);
              });
    repl.aroundEachLine = [&] { prepared.requireUnchangedFiles(); };
    kept.onOverflow = [&] {
      interrupt = true;
      repl.quit();
    };
    if (const Diagnostics atStart = repl.findings(); !console.json && !atStart.empty())
      printFindings(console, atStart, repl.module().sources);
    if (console.input)
      readScript(repl, *console.input);
    else
      readStandardInput(repl);
    return conclude(console, prepared, repl, transcript, kept.hasOverflowed());
  }

private:
  uint64_t outputLimit() const { return flags_.program.assembly.limits.outputBytes; }

  Diagnostic outputLimitFinding() const {
    return Diagnostic(Code::Limit,
                      formatText("the REPL has printed more than the {} bytes that are kept",
                                 outputLimit()))
        .withHelp("raise the limit with --limit output=BYTES");
  }

  /// The files and the statistics are those of the history with which the user left.
  Verdict conclude(const Console &console, const PreparedRun &prepared, Repl &repl,
                   const std::string &transcript, bool wasCutShort) {
    const RunPoint &now = repl.debugger().now();
    OutputBatch files(console);
    const std::optional<Simulation> ended = now.ended();
    if (ended)
      prepared.saveOutputs(files, ended->machine());
    else if (!flags_.outputs.empty())
      console.err << "note: the program had not ended, so no --out file was written\n";

    if (recording_.observer())
      repl.debugger().history().replay(recording_);
    recording_.follow(now.simulation());
    Diagnostics findings = repl.findings();
    recording_.saveFiles(console, files, now.machine(), findings);
    std::vector<ShownValues> memory;
    if (console.json) {
      memory = prepared.readShows(now.machine());
      if (ended)
        llvm::append_range(findings, prepared.compare(ended->machine()));
    }
    prepared.requireUnchangedFiles();
    files.commit();

    const Verdict verdict = wasCutShort ? Verdict::Limit : Verdict::Ok;
    if (!console.json) {
      recording_.printStatistics(console, now.machine());
      if (wasCutShort)
        printFindings(console, {outputLimitFinding()}, {});
      return verdict;
    }
    if (wasCutShort)
      findings.push_back(outputLimitFinding());
    writeJsonReport(console, verdict, findings, repl.module().sources,
                    [&](llvm::json::OStream &json) {
                      json.attribute("instructions", now.machine().instructionCount());
                      writeJsonAssumptions(json, (ended ? *ended : now.simulation()).assumptions());
                      writeJsonMemory(json, memory);
                      json.attribute("output", jsonText(transcript));
                      recording_.writeJsonStatistics(json, now.machine());
                    });
    return verdict;
  }

  RunFlags flags_;
  RunRecording recording_;
};

} // namespace

std::unique_ptr<Command> makeReplCommand() { return std::make_unique<ReplSubcommand>(); }

} // namespace ptovm
