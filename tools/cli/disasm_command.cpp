#include "isa/module/disassembler.h"
#include "tools/cli/command.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"
#include "tools/support/output_guard.h"

namespace ptovm {
namespace {

class DisasmCommand final : public Command {
public:
  void declare(OptionList &options) override {
    addProgramOptions(options, program_);
    options.text("-o,--output", "FILE", "Write it to a file instead", output_);
    options.toggle("--no-locations", "Leave out where each line came from", bare_);
  }

  Verdict execute(Console &console) override {
    const Assembly assembly = assembleProgram(program_, console);
    const SourceMap &sources = assembly.module.sources;
    const std::string text =
        disassemble(assembly.module, bare_ ? Locations::Omit : Locations::Keep);
    if (!console.json || output_ != "-") {
      OutputGuard guard(console);
      guard.protectProgram(program_.path, sources);
      guard.claim("-o", output_, OutputGuard::Content::Program);
      console.save(output_, [&](llvm::raw_ostream &out) { out << text; });
    }
    if (console.json)
      writeJsonReport(console, Verdict::Ok, assembly.diagnostics, sources,
                      [&](JsonObjectStream &report) { report.add("assembly", text); });
    else
      printFindings(console, assembly.diagnostics, sources);
    return Verdict::Ok;
  }

private:
  ProgramRequest program_;
  std::string output_ = "-";
  bool bare_ = false;
};

} // namespace

std::unique_ptr<Command> makeDisasmCommand() { return std::make_unique<DisasmCommand>(); }

} // namespace ptovm
