#include "isa/module/disassembler.h"
#include "tools/cli/output_guard.h"
#include "tools/cli/program_flags.h"
#include "tools/cli/report.h"

namespace ptovm {
namespace {

class DisasmCommand final : public Command {
public:
  void declare(OptionList &options) override {
    program_.declare(options);
    options.text("-o,--output", "FILE", "Write it to a file instead", output_);
    options.flag("--no-locations", "Leave out where each line came from", bare_);
  }

  Verdict execute(Console &console) override {
    const Assembly assembly = program_.load(console);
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
      writeJsonReport(
          console, Verdict::Ok, assembly.diagnostics, sources,
          [&](llvm::json::OStream &json) { json.attribute("assembly", jsonText(text)); });
    else
      printFindings(console, assembly.diagnostics, sources);
    return Verdict::Ok;
  }

private:
  ProgramFlags program_;
  std::string output_ = "-";
  bool bare_ = false;
};

} // namespace

std::unique_ptr<Command> makeDisasmCommand() { return std::make_unique<DisasmCommand>(); }

} // namespace ptovm
