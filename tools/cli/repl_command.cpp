#include "interp/debug/retracing.h"
#include "interp/state/fault.h"
#include "tools/cli/command.h"
#include "tools/repl/input.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"
#include "tools/session/prepared_run.h"
#include "tools/session/recording.h"
#include "tools/support/bounded_stream.h"

namespace ptovm {
namespace {

class ReplSubcommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_, request_, RunScope::SingleRun);
    Option &program = options.named("PROGRAM");
    program.help = "C++, assembly, PTO IR or bytecode; without one, an empty scratch pad";
    program.isRequired = false;
  }

  Verdict execute(Console &console) override {
    if (program_.path == "-")
      throw Fault(Code::Input, "the REPL reads its commands from standard input",
                  "give the program as a file");
    const bool hasProgram = !program_.path.empty();
    const PreparedRun prepared(
        {program_, hasProgram ? readProgram(program_, console) : "", console}, request_, console);
    Recording recording(prepared);

    std::string transcript;
    llvm::raw_string_ostream transcriptStream(transcript);
    BoundedStream kept(console.json ? transcriptStream : console.out, outputLimit());
    llvm::raw_ostream &out = console.json || console.keepsOutput ? kept : console.out;
    // Scripts may run side by side in one process, so they cannot share what Ctrl-C sets.
    std::atomic<bool> scriptInterrupt = false;
    std::atomic<bool> &interrupt = console.input ? scriptInterrupt : interruptRequest();
    Repl repl({hasProgram ? prepared.program() : nullptr,
               resolvedAssemblyOptions(program_, console), prepared.options(), request_.hasSchedule,
               &interrupt},
              out, [&](const Machine &machine, Diagnostics &findings) {
                printShown(out, prepared.readShows(machine));
                findings = prepared.compare(machine);
              });
    repl.aroundEachLine = [&] { prepared.requireUnchangedFiles(); };
    std::map<std::string, SavedArrays> archives;
    repl.saveArray = [&](const std::string &path, const std::string &name,
                         const SavedArray &array) {
      if (path == "-")
        throw Fault(Code::Input, "`save` cannot write to standard output");
      OutputGuard(prepared.guard()).claim("save", path, OutputGuard::Content::Tensor);
      OutputBatch file(console);
      SavedArrays arrays = archives[path];
      arrays.insert_or_assign(name, array);
      saveArrays(file, path, arrays);
      file.commit();
      if (namesArchive(path))
        archives[path] = std::move(arrays);
    };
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
    return conclude(console, prepared, repl, recording, transcript, kept.hasOverflowed());
  }

private:
  uint64_t outputLimit() const { return program_.assembly.limits.outputBytes; }

  Diagnostic outputLimitFinding() const {
    return Diagnostic(Code::Limit,
                      formatText("the REPL has printed more than the {} bytes that are kept",
                                 outputLimit()))
        .withHelp("raise the limit with --limit output=BYTES");
  }

  /// The files and the statistics are those of the history with which the user left.
  Verdict conclude(const Console &console, const PreparedRun &prepared, Repl &repl,
                   Recording &recording, const std::string &transcript, bool wasCutShort) {
    const RunPoint &now = repl.debugger().now();
    OutputBatch files(console);
    const std::optional<Simulation> ended = now.ended();
    if (ended)
      prepared.saveOutputs(files, ended->machine());
    else if (!request_.outputs.empty())
      console.err << "note: the program had not ended, so no --out file was written\n";

    if (recording.observer() || recording.wantsCycles())
      recording.startTiming(now.machine().sharedProgram(),
                            retrace(repl.debugger().history(), recording.observer()));
    Diagnostics findings = repl.findings();
    const Recorded recorded = recording.finish(files, now.machine(), findings);
    std::vector<ShownValues> memory;
    if (console.json) {
      memory = prepared.readShows(now.machine());
      if (ended)
        llvm::append_range(findings, prepared.compare(ended->machine()));
    }
    prepared.requireUnchangedFiles();
    files.commit();

    const Verdict verdict = wasCutShort ? Verdict::Limit : Verdict::Ok;
    printRecorded(console, recorded, repl.module());
    if (!console.json) {
      if (wasCutShort)
        printFindings(console, {outputLimitFinding()}, {});
      return verdict;
    }
    if (wasCutShort)
      findings.push_back(outputLimitFinding());
    writeJsonReport(
        console, verdict, findings, repl.module().sources, [&](JsonObjectStream &report) {
          addJsonOfRun(report, now.machine(), (ended ? *ended : now.simulation()).assumptions(),
                       memory, transcript, recorded);
        });
    return verdict;
  }

  ProgramRequest program_;
  RunRequest request_;
};

} // namespace

std::unique_ptr<Command> makeReplCommand() { return std::make_unique<ReplSubcommand>(); }

} // namespace ptovm
